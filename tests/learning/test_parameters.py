import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.data.reading import read_table
from bnstudio.learning.parameters.fitting import FitOptions, fit_cases
from bnstudio.learning.parameters.from_data import FitWarning, fit
from bnstudio.model.row_edits import counts, observed_counts
from tests.learning.case_support import _, cases_of, drawn_cases, log_likelihood, pair
from tests.support import each_seed, seeded_network


def fitted(network, rows, set_in=(), **options):
    return fit_cases(network, cases_of(network, rows, set_in), FitOptions(**options))


def table(result, name):
    return result.network.node(name).definition


@pytest.mark.parametrize(("prior", "heads"), [(0, 4 / 5), (2, 5 / 7)])
def test_heads_four_times_in_five(prior, heads):
    coin = table(fitted(pair(), [[0, 0]] * 4 + [[1, 0]], prior=prior), "A")
    assert coin.probabilities[0] == pytest.approx(heads)
    assert counts(coin)[0] == pytest.approx([4 + prior / 2, 1 + prior / 2])
    assert observed_counts(coin, 0) == pytest.approx([4, 1])


def test_a_row_that_no_case_reached():
    bare, smoothed = (fitted(pair(), [[0, 0]] * 3, prior=prior) for prior in (0, 1))
    assert table(bare, "B").rows.tolist() == [[1, 0], [0.5, 0.5]]
    assert table(bare, "B").needs_checking and not table(bare, "A").needs_checking
    assert "“B”" in bare.notes[0]
    np.testing.assert_allclose(counts(table(smoothed, "B")), [[3.25, 0.25], [0.25, 0.25]])
    assert not table(smoothed, "B").needs_checking and not smoothed.notes


def test_learned_tables_are_as_their_constructor_would_leave_them():
    for node in fitted(pair(), [[0, 0], [1, 0]]).network.nodes:
        learned, checked = node.definition, replace(node.definition)
        assert learned == checked
        for part in ("probabilities", "cases", "prior"):
            got, expected = getattr(learned, part), getattr(checked, part)
            assert (got.shape, got.strides, got.flags.writeable) == (expected.shape, expected.strides, False)


def test_the_present_tables_as_the_prior():
    result = fitted(pair(), [[0, 1]], prior=10, prior_from="tables")
    np.testing.assert_allclose(counts(table(result, "A")), [[4, 7]])
    np.testing.assert_allclose(counts(table(result, "B")), [[4.5, 1.5], [1, 4]])
    assert "no counts to add to" in fitted(pair(), [[0, 1]], prior_from="counts").notes[0]


@each_seed(10)
def test_two_halves_in_turn_equal_the_whole(seed):
    rng, network = seeded_network(seed)
    cases, options = drawn_cases(rng, network, 40, interventions=True), FitOptions(prior=seed % 3)
    first = fit_cases(network, cases.of_rows(np.arange(20)), options).network
    both = fit_cases(first, cases.of_rows(np.arange(20, 40)), replace(options, prior_from="counts")).network
    whole = fit_cases(network, cases, options)
    for got, expected in zip(both.nodes, whole.network.nodes, strict=True):
        for part in ("rows", "row_cases", "row_prior", "needs_checking"):
            np.testing.assert_allclose(getattr(got.definition, part), getattr(expected.definition, part))
    assert whole.log_likelihood == pytest.approx(log_likelihood(whole.network, cases))


def test_nodes_need_no_table_and_keep_all_else():
    bare = bn.Network(replace(node, definition=None, title="Title") for node in pair().nodes)
    result = fitted(bare, [[0, 0], [1, _]], prior_from="tables")
    assert [replace(node, definition=None) for node in result.network.nodes] == list(bare.nodes)
    assert [n.state_keys for n in result.network.nodes] == [n.state_keys for n in bare.nodes]
    assert "no finished table" in result.notes[0]
    with pytest.raises(bn.ModelError, match="“A” cannot be locked, because it has no table"):
        fitted(bare, [[0, 0]], locked=["A"])


def test_a_row_says_nothing_about_the_node_that_was_set():
    result = fitted(pair(), [[0, 0], [1, 1], [1, 1]], set_in=[-1, 0, 1], prior=0)
    assert counts(table(result, "A")).tolist() == [[1, 1]]
    assert counts(table(result, "B")).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("first_cell", [0, _])
def test_rows_that_locked_tables_rule_out_are_reported(first_cell):
    network = pair(b=[[1, 0], [1, 0]])
    result = fitted(network, [[1, 0], [first_cell, 1], [1, 0]], locked="B", prior=0)
    assert result.impossible.tolist() == [1]
    assert "case 2" in result.notes[0]
    assert result.network.node("B") is network.node("B")
    assert counts(table(result, "A")).tolist() == [[0, 2]]
    with pytest.raises(bn.ImpossibleFindings, match="every case"):
        fitted(network, [[first_cell, 1]], locked="B")


@pytest.mark.parametrize(("rows", "kept"), [([[0, _]], ["B"]), ([], ["A", "B"])])
def test_a_table_that_no_case_bears_on_is_kept(rows, kept):
    network = pair()
    result = fitted(network, rows)
    assert [name for name in "AB" if result.network.node(name) is network.node(name)] == kept
    assert "were not learned" in result.notes[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prior": -1}, "equivalent sample size"),
        ({"prior": float("nan")}, "equivalent sample size"),
        ({"prior": "1"}, "equivalent sample size"),
        ({"prior": 1e308}, "equivalent sample size"),
        ({"prior_from": "table"}, "Did you mean “tables”"),
        ({"max_iterations": 0}, "iterations"),
        ({"tolerance": -1}, "tolerance"),
        ({"restarts": 1.5}, "restarts"),
        ({"seed": -1}, "seed"),
        ({"locked": 3}, "list of names"),
        ({"locked": ["C"]}, "no node called “C”"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(bn.QueryError, match=words):
        fitted(pair(), [[0, 0]], **options)


def test_complete_data_does_not_load_the_row_kernel():
    program = (
        "import numpy as np, bnstudio as bn; from bnstudio.kernels.loader import CASES;"
        "from bnstudio.learning.parameters.fitting import *; from bnstudio.data.cases import Cases;"
        "net = bn.load('asia'); cases = Cases(net.nodes, np.zeros((8, 3), np.uint8));"
        "fit_cases(net, cases, FitOptions(locked=['either'])); print(CASES.is_loaded)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_fit_takes_a_table_and_warns_of_what_a_network_cannot_show(tmp_path):
    (path := tmp_path / "gaps.csv").write_text("B,A\nyes,yes\nno,no\nno,no\nyes,?\nyes,\n")
    assert fit(pair(), path, prior=0).table("A")[0] == pytest.approx(0.6, abs=1e-4)
    with pytest.warns(FitWarning, match="not converged"):
        fit(pair(), read_table(path), max_iterations=2)
    with pytest.warns(FitWarning, match="cases 2 and 3"):
        fit(pair(b=[[1, 0], [1, 0]]), path, locked=["B"])
