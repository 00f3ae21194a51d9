"""What each search finds, against trying every graph."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

import bnstudio as bn
from bnstudio.kernels.marks import MISSING
from bnstudio.learning.structure import scored
from bnstudio.learning.structure.branching import best_branching
from bnstudio.learning.structure.scores import TITLES
from bnstudio.model.knowledge import Knowledge
from tests.learning.case_support import drawn_cases
from tests.learning.graph_support import (
    all_graphs,
    arcs_in,
    found_on,
    graph_scorer,
    is_acyclic,
    links_in,
    noisy_copy,
    plain_score,
    related_table,
    table_of,
)
from tests.support import SHARED, each_seed, needs_shared


@each_seed(15)
def test_the_default_search_finds_the_best_of_all_graphs(seed):
    cases, name = related_table(seed, 4, 400, interventions=seed % 2), list(TITLES)[seed % 5]
    value = graph_scorer(cases, name)
    assert value(arcs_in(found_on(cases, name).graph)) == pytest.approx(max(map(value, all_graphs(4))))


@each_seed(4)
def test_the_default_search_finds_the_best_graph_that_obeys_the_rules(seed):
    cases = related_table(seed, 4, 400)
    knowledge = Knowledge((("N0002", "N0000"),), (("N0001", "N0003"),), (("N0003",), ("N0000",)))
    value = graph_scorer(cases, "bic")
    allowed = [arcs for arcs in all_graphs(4) if (2, 0) in arcs and not arcs & {(1, 3), (0, 3)}]
    assert value(arcs_in(found_on(cases, knowledge=knowledge).graph)) == pytest.approx(
        max(map(value, allowed))
    )


@each_seed(6)
@pytest.mark.parametrize("method", ["hill-climbing", "tabu", "annealing"])
def test_no_single_move_improves_on_a_climb(seed, method):
    cases, name = related_table(seed, 8, 300, interventions=seed % 2), ["bic", "bdeu", "k2"][seed % 3]
    arcs, value = arcs_in(found_on(cases, name, method=method).graph), graph_scorer(cases, name)
    moves = [arcs ^ {arc} for arc in permutations(range(8), 2)] + [arcs ^ {arc, arc[::-1]} for arc in arcs]
    assert max(map(value, filter(is_acyclic, moves))) <= value(arcs) + 1e-6


def test_a_draft_on_a_sample_leads_to_the_same_score(monkeypatch):
    cases = related_table(0, 6, 900)
    value, direct = graph_scorer(cases, "bic"), found_on(cases).graph
    monkeypatch.setattr(scored, "_ROWS_FOR_A_DRAFT", 100)
    assert value(arcs_in(found_on(cases).graph)) == pytest.approx(value(arcs_in(direct)))


@each_seed(3)
def test_k2_adds_the_best_earlier_parent_while_that_gains(seed):
    cases, order = related_table(seed, 6, 300), np.random.default_rng(seed).permutation(6).tolist()
    graph = found_on(cases, "k2", method="k2", order=[cases.nodes[v].name for v in order]).graph
    for place, child in enumerate(order):
        parents = set()
        while True:
            families = [parents, *(parents | {v} for v in order[:place])]
            if (
                best := max(families, key=lambda f, c=child: plain_score(cases, c, sorted(f), "k2"))
            ) == parents:
                break
            parents = best
        assert graph[child] == sorted(parents)


@each_seed(4)
@pytest.mark.parametrize("method", ["chow-liu", "tan"])
def test_trees_are_maximum_spanning_trees_that_lead_away_from_the_target(seed, method):
    cases, given = related_table(seed, 9, 400), [4] if method == "tan" else []
    members = [v for v in range(9) if v not in given]
    information = np.zeros((9, 9))
    for a, b in permutations(members, 2):
        alone, joined = (plain_score(cases, b, ps, "log-likelihood") for ps in (given, [*given, a]))
        information[a, b] = joined - alone
    graph = found_on(cases, method=method, target="N0004").graph
    assert sum(information[arc] for arc in arcs_in(graph)) == pytest.approx(
        -minimum_spanning_tree(-information).sum()
    )
    assert graph[4] == []
    assert all(set(given) <= set(graph[v]) and len(graph[v]) <= 1 + len(given) for v in members)


@each_seed(40)
def test_a_branching_is_the_best_choice_of_at_most_one_parent_each(seed):
    rng = np.random.default_rng(seed)
    gains = rng.integers(-2, 9, (5, 5)).astype(float)
    gains = np.where(rng.random((5, 5)) < 0.2, -np.inf, gains + gains.T * (seed % 2))
    arcs = best_branching(gains.copy())
    worth = np.where(np.eye(5, dtype=bool), 0, gains)
    choices = np.array(list(product(range(5), repeat=5)))
    ranked = choices[np.argsort(-worth[range(5), choices].sum(axis=1))]
    best = next(c for c in ranked if is_acyclic([(a, b) for b, a in enumerate(c) if a != b]))
    assert is_acyclic(arcs) and len({child for _, child in arcs}) == len(arcs)
    assert sum(gains[child, parent] for parent, child in arcs) == worth[range(5), best].sum()


def chain(rng, length, rows):
    columns = [rng.integers(2, size=rows)]
    for _ in range(length - 1):
        columns.append(noisy_copy(rng, columns[-1], 0.25))
    return np.array(columns)


def test_a_required_arc_costs_a_tree_only_one_link():
    cases = table_of(chain(np.random.default_rng(0), 5, 2000), [2] * 5)
    arcs = arcs_in(found_on(cases, method="chow-liu", knowledge=Knowledge((("N0001", "N0004"),))).graph)
    assert (1, 4) in arcs and len(links_in(arcs) & links_in((v, v + 1) for v in range(4))) == 3


@pytest.mark.parametrize("choices", [{"method": "chow-liu"}, *({"score": s} for s in ("bic", "aic", "bdeu"))])
def test_columns_with_a_handful_of_cells_displace_no_arc(choices):
    rng = np.random.default_rng(1)
    codes = np.vstack([chain(rng, 8, 1500), np.full((3, 1500), MISSING)])
    for column, known in zip(codes[8:], (2, 4, 8), strict=True):
        column[rng.choice(1500, known, replace=False)] = np.arange(known) % 2
    arcs = arcs_in(found_on(table_of(codes, [2] * 11), **choices).graph)
    assert links_in(arcs) >= links_in((v, v + 1) for v in range(7))


def test_arc_priors_tip_the_balance_either_way():
    rng = np.random.default_rng(0)
    cases = table_of([*chain(rng, 2, 100), rng.integers(2, size=100)], [2] * 3)
    assert links_in(arcs_in(found_on(cases).graph)) == {frozenset({0, 1})}
    assert found_on(cases, arc_prior=1e-12).graph == [[], [], []]
    knowledge = Knowledge(priors=(("N0001", "N0000", 0.6), ("N0001", "N0002", 0.999)))
    found = found_on(cases, knowledge=knowledge)
    assert (found.graph, found.undirected) == ([[1], [], [1]], [])


def test_structural_em_scores_no_worse_on_the_known_cells_than_the_default():
    cases = related_table(5, 7, 300, missing=0.35)
    default, refined = found_on(cases), found_on(cases, method="structural-em")
    assert refined.score_of(refined.graph, bn.Progress()) >= default.score_of(default.graph, bn.Progress())


def test_the_blanket_among_thousands_of_columns_has_the_spouse():
    rng = np.random.default_rng(0)
    codes = rng.integers(2, size=(5100, 300))
    target, parent, child, spouse, grandchild = 2500, 17, 5090, 3100, 40
    codes[target] = noisy_copy(rng, codes[parent], 0.15)
    codes[child] = noisy_copy(rng, codes[target] & codes[spouse], 0.04)
    codes[grandchild] = noisy_copy(rng, codes[child], 0.2)
    cases = table_of(codes, [2] * 5100)
    names = found_on(cases, target=f"N{target}", blanket=True).names
    assert {int(name[1:]) for name in names} >= {target, parent, child, spouse} and len(names) <= 8
    with pytest.raises(bn.Error, match="learn its Markov blanket"):
        found_on(cases)


@needs_shared
@pytest.mark.parametrize("name", ["alarm", "insurance"])
def test_the_default_search_reaches_the_score_of_the_true_graph(name):
    truth = bn.load(SHARED / f"networks/{name}.bif.gz")
    found = found_on(drawn_cases(np.random.default_rng(0), truth, 5000))
    true_graph = [[found.names.index(parent) for parent in truth.parents(node)] for node in found.names]
    assert found.score_of(found.graph, bn.Progress()) >= found.score_of(true_graph, bn.Progress())


@needs_shared
def test_interventions_and_resampling_recover_the_pathway_of_sachs():
    data, truth = (
        SHARED / "data/sachs_interventional.txt",
        set(bn.load(SHARED / "networks/sachs.bif.gz").arcs),
    )
    arcs = set(bn.learn(data, score="bdeu", interventions="INT", bootstrap=30).arcs)
    assert len(arcs & truth) >= 16 and len(arcs - truth) <= 10
