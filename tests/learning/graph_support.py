"""Tables for the tests of structure, and scores and equivalence worked out from their definitions."""

import math
from collections import Counter
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product

import numpy as np

from bnstudio import NetworkBuilder
from bnstudio.data.cases import Cases
from bnstudio.kernels.marks import MISSING
from bnstudio.learning.structure.options import SearchOptions
from bnstudio.learning.structure.rules import rules_for
from bnstudio.learning.structure.scores import Score
from bnstudio.learning.structure.search import find_graph
from bnstudio.learning.structure.searcher import Task, Watch
from bnstudio.model.node import Node
from bnstudio.progress import Progress
from tests.learning.case_support import drawn_cases


def table_of(codes, sizes, set_in=()):
    """Its columns are called N0000, N0001 and so on, which is also the order of their names."""
    nodes = tuple(Node(v, f"N{v:04}", tuple(f"s{k}" for k in range(size))) for v, size in enumerate(sizes))
    return Cases(nodes, np.ascontiguousarray(codes, np.uint8), np.array(set_in, np.int16))


def related_table(seed, nodes, rows, missing=0.0, interventions=False):
    rng = np.random.default_rng(seed)
    builder, sizes = NetworkBuilder(), rng.integers(2, 4, nodes)
    order = rng.permutation(nodes)
    for v, size in enumerate(sizes):
        earlier = order[: order.tolist().index(v)]
        parents = rng.permutation(earlier)[: rng.integers(1, 3)]
        table = rng.dirichlet(np.full(size, 0.6), sizes[parents].prod())
        builder.add(f"V{v}", [f"s{k}" for k in range(size)], table, parents=[f"V{p}" for p in parents])
    cases = drawn_cases(rng, builder.build(), rows, missing, interventions)
    return table_of(cases.codes, cases.sizes, cases.set_in)


def noisy_copy(rng, column, flips):
    return column ^ (rng.random(len(column)) < flips)


def found_on(cases, score="bic", progress=None, **choices):
    return find_graph(cases, SearchOptions(score=Score(score), **choices), Watch(progress or Progress()))


def task_for(cases, score="bic", **choices):
    options = SearchOptions(score=Score(score), **choices)
    return Task(cases, options.score, rules_for(cases, options), 0, Watch())


def arcs_in(graph):
    return {(parent, child) for child, parents in enumerate(graph) for parent in parents}


def links_in(arcs):
    return set(map(frozenset, arcs))


def usable_rows(cases, child, others):
    usable = (cases.codes[[*others, child]] != MISSING).all(axis=0)
    return usable & (cases.set_in != child) if len(cases.set_in) else usable


def plain_score(cases, child, parents, name, rows=None, prior=1.0):
    """Of one family, on the rows in which it is known and its child was not set."""
    rows = usable_rows(cases, child, parents) if rows is None else rows
    cells = Counter(map(tuple, cases.codes[[*parents, child]][:, rows].T.tolist()))
    totals = Counter()
    for cell, number in cells.items():
        totals[cell[:-1]] += number
    states, settings = int(cases.sizes[child]), math.prod(cases.sizes[list(parents)].tolist())
    if name in ("bdeu", "k2"):
        each = prior / states / settings if name == "bdeu" else 1
        above = sum(math.lgamma(each + n) - math.lgamma(each) for n in cells.values())
        return above - sum(
            math.lgamma(each * states + n) - math.lgamma(each * states) for n in totals.values()
        )
    price = {"bic": math.log(cases.rows) / 2, "aic": 1, "log-likelihood": 0}[name]
    return sum(n * math.log(n / totals[cell[:-1]]) for cell, n in cells.items()) - price * settings * (
        states - 1
    )


def graph_scorer(cases, name):
    """A function from a set of arcs to their score."""
    family = cache(lambda child, parents: plain_score(cases, child, parents, name))
    return lambda arcs: sum(
        family(v, tuple(sorted(a for a, b in arcs if b == v))) for v in range(len(cases.nodes))
    )


def is_acyclic(arcs):
    sorter = TopologicalSorter()
    for parent, child in arcs:
        sorter.add(child, parent)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


@cache
def all_graphs(nodes):
    ways = ([[], [(a, b)], [(b, a)]] for a, b in combinations(range(nodes), 2))
    graphs = (frozenset(arc for way in chosen for arc in way) for chosen in product(*ways))
    return list(filter(is_acyclic, graphs))


def colliders_in(arcs):
    links = links_in(arcs)
    return {(a, c, b) for a, c in arcs for b, d in arcs if c == d and a < b and {a, b} not in links}


def equivalents_of(arcs):
    """The graphs with the same links and colliders (Verma and Pearl 1990)."""
    colliders, graphs = colliders_in(arcs), map(set, product(*([arc, arc[::-1]] for arc in arcs)))
    return [graph for graph in graphs if colliders_in(graph) == colliders and is_acyclic(graph)]
