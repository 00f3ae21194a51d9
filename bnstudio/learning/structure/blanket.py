"""Narrows a table of very many columns to the outcome's Markov blanket."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.learning.structure.equivalence import Arc, Graph
from bnstudio.learning.structure.options import SearchOptions
from bnstudio.learning.structure.rules import rules_for
from bnstudio.learning.structure.scored import search_orders
from bnstudio.learning.structure.searcher import Searcher, Task, Watch

_COLUMNS_AT_ONCE = 1000
# Among so many columns of noise, BIC takes hardly one for a neighbour.
_HARMLESS_COLUMNS = 20
_FIRST_CANDIDATES, _LATER_CANDIDATES, _MOST_ROUNDS = 60, 5, 4


def task_on(cases: Cases, places: list[int], options: SearchOptions, watch: Watch) -> Task:
    """The task on some of the columns, with the knowledge that concerns them."""
    part = cases.of_nodes(places)
    watch.graph, watch.names = list, [node.name for node in part.nodes]
    knowledge = options.knowledge.renamed({name: name for name in watch.names})
    return Task(
        part, options.score, rules_for(part, replace(options, knowledge=knowledge)), options.seed, watch
    )


def _best_additions(
    on: Callable[[list[int]], Task], columns: int, families: list[list[int]], most: int
) -> set[int]:
    """For each family, child last, the columns that would gain most as one more parent."""
    members, gains = (
        sorted({v for family in families for v in family}),
        np.full((len(families), columns), -np.inf),
    )
    for start in range(0, columns, _COLUMNS_AT_ONCE):
        places = sorted({*members, *range(start, min(start + _COLUMNS_AT_ONCE, columns))})
        task = on(places)
        # An arc that may only point the other way still puts its node in the blanket.
        searcher = Searcher(replace(task, rules=replace(task.rules, arcs=np.zeros_like(task.rules.arcs))))
        for row, family in zip(gains, families, strict=True):
            *parents, child = map(places.index, family)
            row[places] = searcher.gains(child, parents)
            row[family] = -np.inf
        if task.watch.progress.cancelled:
            break
    return {v for row in gains for v in np.argsort(-row, kind="stable")[:most].tolist() if row[v] > -np.inf}


def _blanket_in(graph: Graph, target: int) -> list[list[int]]:
    """The families that hold the target."""
    return [[*parents, child] for child, parents in enumerate(graph) if target in (*parents, child)]


def find_blanket(
    cases: Cases, target: int, options: SearchOptions, watch: Watch
) -> tuple[list[int], list[Arc]]:
    """The places of the target and its blanket, and a draft of the arcs, by places among those.

    A graph is learned on the columns closest to the target. Those that would best join the target's family
    or a child's are then let in too, and so on, which finds a partner that says nothing on its own.

    Among thousands of columns some look related by chance, so an arc's prior odds fall as their number grows.
    """
    odds = options.arc_prior / (1 - options.arc_prior) * min(_HARMLESS_COLUMNS / len(cases.nodes), 1)
    options = replace(options, arc_prior=odds / (1 + odds))

    def unwatched(places: list[int]) -> Task:
        return task_on(cases, places, options, watch.for_a_part())

    columns, required = len(cases.nodes), {name for arc in options.knowledge.required for name in arc}
    candidates = {target, *(v for v, node in enumerate(cases.nodes) if node.name in required)}
    joining, families = _best_additions(unwatched, columns, [[target]], _FIRST_CANDIDATES), [[target]]
    for _ in range(_MOST_ROUNDS):
        places = sorted(candidates := candidates | joining)
        graph = search_orders(task_on(cases, places, options, watch), effort=0.5)
        families = [[places[v] for v in family] for family in _blanket_in(graph, places.index(target))]
        neighbours = [v for family in families for v in family if v != target and family[-1] == target]
        asked = [*families, *([target, v] for v in neighbours)]
        joining = _best_additions(unwatched, columns, asked, _LATER_CANDIDATES)
        if joining <= candidates or watch.progress.cancelled:
            break
    blanket = sorted({v for family in families for v in family})
    return blanket, [(blanket.index(v), blanket.index(f[-1])) for f in families for v in f[:-1]]
