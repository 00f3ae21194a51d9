"""Patterns, against listing every equivalent graph."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.learning.structure.equivalence import graph_of, pattern_of
from bnstudio.learning.structure.scoring import graph_in
from tests.learning.graph_support import arcs_in, equivalents_of, found_on, graph_scorer, related_table
from tests.support import SHARED, each_seed, needs_shared


def assert_pattern_is_what_all_share(arcs, known, nodes):
    equals = [graph for graph in equivalents_of(arcs) if graph >= known]
    pattern = pattern_of(graph_of(arcs, nodes), sorted(known))
    assert arcs_in(pattern.parents) == set.intersection(*equals)
    for first in range(nodes):
        graph = pattern_of(graph_of(arcs, nodes), sorted(known)).completed([first])
        assert arcs_in(graph) in equals
        assert len(graph[first]) == min(sum(child == first for _, child in other) for other in equals)


@each_seed(10)
def test_a_pattern_has_the_directions_that_all_equivalent_graphs_share(seed):
    rng = np.random.default_rng(seed)
    for _ in range(12):
        pairs = list(combinations(rng.permutation(int(rng.integers(4, 7))).tolist(), 2))
        arcs = {pairs[i] for i in rng.permutation(len(pairs))[: rng.integers(3, 9)]}
        assert_pattern_is_what_all_share(arcs, {a for a in sorted(arcs) if rng.random() < seed % 3 / 5}, 6)


@pytest.mark.parametrize("known", [{(3, 2), (2, 1)}, {(3, 2)}, {(2, 1)}])
def test_meeks_fourth_rule(known):
    assert_pattern_is_what_all_share({(0, 1), (0, 2), (0, 3), (3, 2), (2, 1)}, known, 4)


@needs_shared
@pytest.mark.parametrize(
    ("name", "undirected"),
    {
        "asia": 3,
        "child": 12,
        "alarm": 4,
        "insurance": 18,
        "hailfinder": 17,
        "win95pts": 12,
        "andes": 10,
    }.items(),
)
def test_as_many_arcs_are_undirected_as_in_bnlearn(name, undirected):
    """The figures are from `cpdag` of bnlearn 5.1, by Marco Scutari."""
    assert (
        len(pattern_of(graph_in(bn.load(SHARED / f"networks/{name}.bif.gz"))).open_links()) == 2 * undirected
    )


@each_seed(6)
def test_turning_the_graph_to_the_target_keeps_its_score(seed):
    cases, name = related_table(seed, 7, 500), ["bic", "bdeu", "k2"][seed % 3]
    if seed % 2:
        cases = replace(cases, set_in=np.resize(np.int16([-1, -1, 3]), 500))
    value, plain = graph_scorer(cases, name), arcs_in(found_on(cases, name).graph)
    for node in cases.nodes:
        assert value(arcs_in(found_on(cases, name, target=node.name).graph)) == pytest.approx(value(plain))


@each_seed(4)
def test_an_arc_is_undirected_unless_colliders_or_interventions_settle_it(seed):
    cases = related_table(seed, 6, 500)
    found = found_on(replace(cases, set_in=np.resize(np.int16([-1, -1, 0]), 500)))
    arcs = arcs_in(found.graph)
    equals = [graph for graph in equivalents_of(arcs) if all(arc in graph for arc in arcs if 0 in arc)]
    assert set(found.undirected) == set(found.named(arcs - set.intersection(*equals)))
