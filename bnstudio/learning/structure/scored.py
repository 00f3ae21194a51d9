"""The searches that follow a score. Work is counted and not timed, so a result depends on the seed alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bnstudio.errors import ModelError
from bnstudio.learning.structure.equivalence import Graph, arcs_of, parents_first
from bnstudio.learning.structure.searcher import Searcher, Task

# In processor cycles, roughly: three or four seconds.
_MOST_WORK = 6e9
_SHAKES_FOR_AN_ARC, _LEAST_SHAKES = 20, 1000
_ROWS_FOR_A_DRAFT = 40_000
_ANNEALING_STEPS_FOR_A_NODE = 1500


def climb(task: Task) -> Graph:
    searcher = Searcher(task)
    searcher.climb()
    return searcher.graph()


def tabu(task: Task) -> Graph:
    searcher = Searcher(task)
    searcher.climb()
    searcher.climb(patience=200 + 2 * searcher.nodes, tenure=2 + searcher.nodes // 3)
    searcher.climb()
    return searcher.graph()


def anneal(task: Task) -> Graph:
    searcher = Searcher(task)
    searcher.climb()
    searcher.anneal(_ANNEALING_STEPS_FOR_A_NODE * searcher.nodes, _MOST_WORK)
    searcher.climb()
    return searcher.graph()


def search_orders(task: Task, effort: float = 1.0, start: Graph | None = None) -> Graph:
    """With very many rows, the graph is first drafted on a sample, where a step costs far less."""
    if start is None and task.cases.rows > 2 * _ROWS_FOR_A_DRAFT:
        sample = np.random.default_rng(task.seed).choice(task.cases.rows, _ROWS_FOR_A_DRAFT, replace=False)
        start = search_orders(replace(task, cases=task.cases.of_rows(np.sort(sample))), effort / 2)
    searcher = Searcher(task, start)
    searcher.climb()
    shakes = max(_SHAKES_FOR_AN_ARC * len(arcs_of(searcher.graph())), _LEAST_SHAKES)
    searcher.search_orders(max(int(effort * shakes), 1), effort * _MOST_WORK)
    return searcher.graph()


def k2(task: Task, order: Sequence[int]) -> Graph:
    """Each node takes the best parent before it while that gains. With no order, hill climbing gives one."""
    graph = [list(parents) for parents in task.rules.required] if order else climb(task)
    places = np.argsort(order or parents_first(graph))
    for parent, child in arcs_of(task.rules.required):
        if places[parent] > places[child]:
            names = task.cases.nodes[parent].name, task.cases.nodes[child].name
            raise ModelError(f"{' → '.join(names)} is required, but goes against the order.")
    searcher = Searcher(replace(task, rules=task.rules.forbidding(places[:, None] < places)))
    task.watch.graph = lambda: graph
    for child, required in enumerate(task.rules.required):
        parents = list(required)
        while (gains := searcher.gains(child, parents)).max() > searcher.noise:
            parents.append(int(np.argmax(gains > gains.max() - searcher.noise)))
        if not task.watch.report(child / len(graph)):
            break
        graph[child] = sorted(parents)
    return graph
