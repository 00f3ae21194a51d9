"""G², and what is built on it: PC, and the check of a drawn graph."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import chi2, chi2_contingency
from scipy.stats.contingency import crosstab

import bnstudio as bn
from bnstudio.data.dataset import dataset_of
from bnstudio.data.encoding import encode
from bnstudio.kernels.marks import MISSING
from bnstudio.learning.structure import g_squared as testing
from bnstudio.learning.structure.claims import check_claims
from bnstudio.learning.structure.scoring import graph_in, network_of
from tests.learning.case_support import drawn_cases
from tests.learning.graph_support import (
    arcs_in,
    found_on,
    links_in,
    noisy_copy,
    related_table,
    table_of,
)
from tests.support import SHARED, each_seed, needs_shared

ASIA = bn.load("asia")


def g_squared(cases, *scope):
    return [part[0] for part in testing.Tester(cases, bn.Progress()).test(np.array([scope]))]


@each_seed(8)
def test_g_squared_is_the_sum_of_scipys_over_the_strata(seed):
    cases = related_table(seed, 5, 3000, missing=0.1 * (seed % 2), interventions=seed > 5)
    scope = list(range(2 + seed % 3))
    rows = (cases.codes[scope] != MISSING).all(axis=0)
    *given, first, second = cases.codes[scope][:, rows]
    strata = np.array([*given, cases.set_in[rows] if len(cases.set_in) else 0 * first]).T
    tables = (
        crosstab(first[s], second[s]).count for s in (strata == np.unique(strata, axis=0)[:, None]).all(2)
    )
    tests = [chi2_contingency(table, correction=False, lambda_=0) for table in tables]
    statistic, freedom, used, p = g_squared(cases, testing.NOBODY, *scope)
    assert statistic == pytest.approx(sum(test.statistic for test in tests))
    assert (freedom, used) == (sum(test.dof for test in tests), rows.sum())
    assert chi2.sf(statistic, freedom) * 0.999 <= p <= chi2.sf(statistic / 1.3, freedom)


@needs_shared
@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([], [1320.056160724, 4]),
        (["PKA"], [386.186147181, 10]),
        (["PKA", "PKC", "Mek"], [347.1729369271, 37]),
    ],
)
def test_g_squared_is_that_of_bnlearn(given, expected):
    """The figures are from `ci.test` with mi-adf, of bnlearn 5.1, by Marco Scutari."""
    data = bn.read_table(SHARED / "data/sachs_interventional.txt")
    assert g_squared(encode(data), *map(data.find, [*given, "Raf", "Akt"]))[:2] == pytest.approx(expected)


def test_small_strata_do_not_make_noise_significant():
    sizes = np.array([20, 15, *[3] * 20])
    cases = table_of(np.random.default_rng(0).integers(sizes[:, None], size=(22, 7000)), sizes)
    scopes = np.array([(0, 1, *pair) for pair in combinations(range(2, 22), 2)])
    p = testing.Tester(cases, bn.Progress()).test(scopes).p
    assert (p < 0.05).mean() < 0.1 and 0.35 < np.median(p) < 0.65


def test_strata_of_one_row_are_no_evidence_of_independence():
    rows = np.arange(200)
    assert np.isnan(g_squared(table_of([rows, rows % 2, rows % 2], [200, 2, 2]), 0, 1, 2)[-1])


@each_seed(6)
def test_pc_keeps_the_links_that_no_set_of_neighbours_explains(seed):
    cases = related_table(seed, 7, 1500, missing=0.1 * (seed % 2))
    near = [set(range(7)) - {v} for v in range(7)]
    for size in range(6):
        before = [sorted(others) for others in near]
        for a, b in permutations(range(7), 2):
            sets = combinations([v for v in before[a] if v != b], size)
            if b in near[a] and any(g_squared(cases, *given, a, b)[-1] > 0.01 for given in sets):
                near[a].remove(b)
                near[b].remove(a)
    assert links_in(arcs_in(found_on(cases, method="pc").graph)) == links_in(arcs_in(near))


def test_pc_finds_a_collider_and_what_follows_from_it():
    rng = np.random.default_rng(0)
    a, b = rng.integers(2, size=(2, 3000))
    both = noisy_copy(rng, a | b, 0.1)
    found = found_on(table_of([noisy_copy(rng, both, 0.2), both, a, b], [2] * 4), method="pc")
    assert (found.graph, found.undirected) == ([[1], [2, 3], [], []], [])


@needs_shared
def test_pc_finds_the_class_that_bnlearns_sample_was_drawn_from():
    learned = bn.learn_in_full(SHARED / "data/learning_test.csv", method="pc", target="A")
    assert {a + b for a, b in learned.network.arcs} == {"AB", "AD", "CD", "BE", "FE"}
    assert learned.undirected == [("A", "B")]


@pytest.mark.parametrize("choices", [{}, {"missing": 0.2}, {"interventions": True}])
def test_the_true_graph_is_rejected_about_as_often_as_the_level_says(choices):
    rng = np.random.default_rng(0)
    verdicts = [
        check_claims(ASIA, drawn_cases(rng, ASIA, 2000, **choices), 0.1, bn.Progress()) for _ in range(50)
    ]
    assert sum(bool(verdict.failed) for verdict in verdicts) <= 9
    assert {verdict.tested + verdict.untested for verdict in verdicts} == {28 - 8}


@needs_shared
def test_a_true_graph_with_large_tables_passes():
    truth = bn.load(SHARED / "networks/hailfinder.bif.gz")
    verdict = bn.check_graph(truth, dataset_of(drawn_cases(np.random.default_rng(0), truth, 20_000)))
    assert not verdict.failed and verdict.tested > 1000


def test_a_missing_arc_is_the_worst_failure():
    graph, (smoke, bronc) = graph_in(ASIA), map(ASIA.position, ("smoke", "bronc"))
    graph[bronc].remove(smoke)
    cases = drawn_cases(np.random.default_rng(0), ASIA, 3000)
    worst = bn.check_graph(network_of(ASIA.nodes, graph), dataset_of(cases)).failed[0]
    assert ({worst.first, worst.second}, worst.given, worst.p_text) == ({"smoke", "bronc"}, (), "<0.001")


def test_claims_about_a_node_with_no_data_are_left_untested():
    cases = drawn_cases(np.random.default_rng(0), ASIA, 3000)
    hidden = np.arange(8)[:, None] == ASIA.position("smoke")
    verdict = check_claims(
        ASIA, replace(cases, codes=np.where(hidden, np.uint8(MISSING), cases.codes)), 0.05, bn.Progress()
    )
    assert not verdict.failed and verdict.untested >= 5
