"""Monte Carlo EM and its chains, beside exact EM and the full joint table."""

import threading
import time
from dataclasses import replace

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.inference import memory
from bnstudio.learning.parameters import chains, density, possibility, solver
from bnstudio.learning.parameters.chains import Chains
from bnstudio.learning.parameters.density import rows_to_sample
from bnstudio.learning.parameters.expectation import completed, expected_counts
from bnstudio.learning.parameters.families import Families
from bnstudio.learning.parameters.fitting import FitOptions, fit_cases
from bnstudio.learning.parameters.monte_carlo import SampledMaximiser
from bnstudio.learning.parameters.solver import RowSolver
from bnstudio.progress import UNWATCHED, Progress
from tests.learning.case_support import _, cases_of, drawn_cases, pair, row_joint
from tests.support import each_seed, grid, seeded_network

ALWAYS = FitOptions(monte_carlo="always")


def gap_between(one, other, cases):
    """The mean difference in a probability, over the cases."""
    families = Families.of(one, cases)
    counts = families.counted(drawn_cases(np.random.default_rng(0), one, 2000), UNWATCHED)
    differences = abs(families.present_tables() - Families.of(other, cases).present_tables())
    return np.average(differences, weights=families.row_sums(counts))


def dense_rows(network, cases):
    return rows_to_sample(Families.of(network, cases), cases, "auto", UNWATCHED).tolist()


def knot():
    """B and C copy A, and D says that they agree. No tree of nodes can change without the others."""
    builder, copy = bn.NetworkBuilder(), [[1, 0], [0, 1]]
    builder.add("A", ["yes", "no"], [[0.8, 0.2]])
    builder.add("B", ["yes", "no"], copy, parents=["A"])
    builder.add("C", ["yes", "no"], copy, parents=["A"])
    builder.add("D", ["same", "not"], [[1, 0], [0, 1], [0, 1], [1, 0]], parents=["B", "C"])
    builder.add("E", ["yes", "no"], [[0.9, 0.1], [0.2, 0.8]], parents=["C"])
    return builder.build()


def knot_cases():
    return cases_of(knot(), [[_, _, _, 0, 0]] * 152 + [[_, _, _, 0, 1]] * 48)


@each_seed(12)
def test_chains_count_what_exact_inference_does(seed):
    rng, network = seeded_network(seed, nodes=8, most_states=3, density=0.6)
    few, copies = drawn_cases(rng, network, 5, 0.7, seed % 2), 100
    families, many = Families.of(network, few), few.of_rows(np.tile(np.arange(5), copies))
    tables, exact = families.present_tables(), families.counted(few, UNWATCHED)
    with RowSolver(families, few, UNWATCHED) as rows, Chains(families, many, rng, UNWATCHED) as sampler:
        rows.add_counts(tables, exact, barren_too=False)
        sampler.start(tables)
        np.testing.assert_allclose(sampler.mean_counts(tables, 64) / copies, exact, atol=0.04)
        assert not len(sampler.unfilled(tables))


@each_seed(8)
def test_tables_match_exact_em(seed):
    rng, network = seeded_network(seed, nodes=7, most_states=3, density=0.5)
    cases = drawn_cases(rng, network, 400, 0.4, seed % 2)
    options = FitOptions(prior=seed // 4, locked=network.names[::2] if seed & 2 else ())
    exact = fit_cases(network, cases, options)
    sampled = fit_cases(network, cases, replace(options, monte_carlo="always"))
    assert sampled.converged and sampled.log_likelihood is None
    assert gap_between(exact.network, sampled.network, cases) < 0.003
    assert all(sampled.network.node(name) is network.node(name) for name in options.locked)
    assert expected_counts(sampled.network, cases)[1] == pytest.approx(exact.log_likelihood, abs=1)


def test_locked_zeros_do_not_trap_the_chains_or_else_it_is_said(monkeypatch):
    options = replace(ALWAYS, prior=0, locked=list("BCDE"), restarts=0, max_iterations=60)
    fitted = fit_cases(knot(), knot_cases(), options)
    assert fitted.converged
    assert fitted.network.table("A")[0] == pytest.approx((0.76 - 0.2) / 0.7, abs=0.01)
    monkeypatch.setattr(chains, "_MOST_WIDTH", 1)
    trapped = fit_cases(knot(), knot_cases(), options)
    assert not trapped.converged and "disagree, most of all on the table of “A”" in trapped.notes[-1]


def test_a_case_that_cannot_be_checked_or_filled_is_named(monkeypatch):
    monkeypatch.setattr(possibility, "most_exact_cells", lambda: 1)
    cases = cases_of(knot(), [[0, 1, 0, 0, 0], [_, _, _, 0, 0], [_, _, _, 1, 0], [0, 0, 0, 0, 1]])
    fitted = fit_cases(knot(), cases, replace(ALWAYS, locked=list("BCD"), max_iterations=30))
    assert fitted.impossible.tolist() == [0]
    assert not fitted.converged and "no way to fill case 3 " in fitted.notes[-1]


def test_restarts_are_compared_by_a_good_estimate(monkeypatch):
    network = grid(3)
    cases = drawn_cases(np.random.default_rng(1), network, 300, 0.3)
    cases.codes[[1, 4]] = _
    estimate, errors = SampledMaximiser._advantage, []

    def checked(self, rows, run, best):
        def exact(counts):
            tables, all_counts = self._tables(counts + self._prior), self._problem.counts + self._prior
            with RowSolver(self._families, cases, UNWATCHED) as whole:
                in_gaps = whole.add_counts(tables, counts * 0, barren_too=False).log_likelihood
            return all_counts @ np.log(tables) + in_gaps

        found = estimate(self, rows, run, best)
        errors.append((found, exact(run.counts) - exact(best.counts)))
        return found

    monkeypatch.setattr(SampledMaximiser, "_advantage", checked)
    fitted = fit_cases(network, cases, replace(ALWAYS, max_iterations=10, samples=8))
    found, true = np.transpose(errors)
    assert abs(true).max() > 3 and found == pytest.approx(true, abs=0.7)
    assert fitted.curves.best == np.argmax([0, true[0], true[1] + max(true[0], 0)])
    assert "best of 3 runs was chosen by an estimate" in " ".join(fitted.notes)


def test_a_hidden_node_gets_as_good_a_fit():
    network = grid(3)
    cases = drawn_cases(np.random.default_rng(2), network, 300, 0.2)
    cases.codes[4] = _
    exact, sampled = (fit_cases(network, cases, replace(o, restarts=0)) for o in (FitOptions(), ALWAYS))
    assert expected_counts(sampled.network, cases)[1] == pytest.approx(exact.log_likelihood, abs=1)


def test_a_dense_grid_is_learned_better_than_by_counting():
    network = grid(30)
    cases = drawn_cases(np.random.default_rng(0), network, 60, 0.8)
    fitted, families = (
        fit_cases(network, cases, FitOptions(8, max_iterations=30)),
        Families.of(network, cases),
    )
    assert fitted.monte_carlo.rows == 60 and "too densely for exact EM" in fitted.notes[0]
    counted = families.normalised(families.counted(cases, UNWATCHED) + 1)
    truth, learned = families.present_tables(), Families.of(fitted.network, cases).present_tables()
    assert abs(learned - truth).mean() < 0.9 * abs(counted - truth).mean()


def test_only_dense_rows_are_sampled_and_the_rest_stay_exact(monkeypatch):
    network = grid(5)
    cases = drawn_cases(np.random.default_rng(0), network, 300, 0.1)
    cases.codes[:-1, 7::10] = _
    cases.codes[-1, 7::10] = 0
    exact = fit_cases(network, cases)
    assert exact.monte_carlo is None
    monkeypatch.setattr(memory, "_SETTING", "6e-6")
    assert dense_rows(network, cases) == list(range(7, 300, 10))
    mixed = fit_cases(network, cases)
    assert mixed.converged and mixed.monte_carlo.rows == 30
    assert gap_between(exact.network, mixed.network, cases) < 0.001
    with pytest.raises(bn.TooLarge, match="case 8"):
        fit_cases(network, cases, FitOptions(monte_carlo="never"))


def test_rows_that_fit_in_memory_are_sampled_once_they_are_too_slow_together():
    network, row = grid(13), [_] * 168 + [0]
    assert dense_rows(network, cases_of(network, [row] * 3)) == []
    assert dense_rows(network, cases_of(network, [[0] * 169, *[row] * 150])) == list(range(1, 151))


def test_results_depend_on_the_seed_and_not_on_the_threads(monkeypatch):
    network, options = grid(4), replace(ALWAYS, max_iterations=3)
    cases, results = drawn_cases(np.random.default_rng(0), network, 5000, 0.7), []
    for threads, seed in ((1, 5), (3, 5), (3, 6)):
        monkeypatch.setattr(solver, "THREADS", threads)
        results.append(fit_cases(network, cases, replace(options, seed=seed)))
    assert results[0].network == results[1].network != results[2].network
    assert not results[0].converged and "not converged after 3 iterations" in results[0].notes[-1]


def test_more_samples_leave_less_noise():
    network = grid(4)
    cases = drawn_cases(np.random.default_rng(0), network, 100, 0.7)
    few, many = (fit_cases(network, cases, replace(ALWAYS, samples=n, max_iterations=10)) for n in (2, 64))
    assert (few.monte_carlo.samples, many.monte_carlo.samples) == (20, 640)
    assert many.monte_carlo.error < few.monte_carlo.error / 2


def test_cancelling_is_prompt():
    network, progress = grid(4), Progress()
    cases = drawn_cases(np.random.default_rng(0), network, 5000, 0.7)
    fit_cases(pair(), cases_of(pair(), [[_, 0]]))  # loads the kernels
    threading.Timer(0.2, progress.cancel).start()
    start = time.perf_counter()
    with pytest.raises(bn.Cancelled):
        fit_cases(network, cases, replace(ALWAYS, samples=10**6), progress)
    assert time.perf_counter() - start < 1.2


def test_dense_rows_are_completed_from_their_posterior(monkeypatch):
    network, copies = grid(3), 400
    cases = cases_of(network, [[_] * 8 + [0], [_, 1, *[0] * 6, _], [_] * 7 + [1, _]])
    monkeypatch.setattr(density, "most_exact_cells", lambda: 20)
    assert dense_rows(network, cases) == [0, 2]
    drawn = completed(network, cases, copies, 0)
    for row in range(cases.rows):
        joint = row_joint(network, cases, row)
        expected = [joint.take(1, v).sum() / joint.sum() for v in range(9)]
        assert drawn.codes[:, row :: cases.rows].mean(axis=1) == pytest.approx(expected, abs=0.08)
    with pytest.raises(bn.ImpossibleFindings, match="case 2"):
        completed(knot(), cases_of(knot(), [[0] * 5, [_, _, _, 1, 0]]), 1, 0)


def test_python_warns_of_estimates_and_checks_the_options(tmp_path):
    (path := tmp_path / "gaps.csv").write_text("A,B\nyes,yes\nno,no\nno,no\n?,yes\n,yes\n")
    with pytest.warns(bn.FitWarning, match="estimates: Monte Carlo EM sampled the empty cells of 2 cases"):
        fitted = bn.fit(pair(), path, prior=0, monte_carlo="always", samples=4)
    assert fitted.table("A")[0] == pytest.approx(0.6, abs=0.01)
    for wrong, words in (({"monte_carlo": True}, "auto, always and never"), ({"samples": 1}, "2 or more")):
        with pytest.raises(bn.QueryError, match=words):
            bn.fit(pair(), path, **wrong)
