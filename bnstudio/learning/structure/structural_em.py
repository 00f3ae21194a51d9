"""Structural EM (Friedman 1998): fill the gaps from the present network, search on that, and repeat."""

import contextlib
import math
from dataclasses import replace

from bnstudio.errors import Cancelled
from bnstudio.learning.parameters.expectation import completed
from bnstudio.learning.parameters.fitting import FitOptions, fit_cases
from bnstudio.learning.structure.equivalence import Graph
from bnstudio.learning.structure.scored import search_orders
from bnstudio.learning.structure.scoring import is_too_dense_to_score, network_of, score_graph
from bnstudio.learning.structure.searcher import Task

_MOST_ROUNDS = 10
# The expected counts are averages over several completions of each row, as many as make about this many.
_COMPLETED_ROWS, _MOST_COPIES = 60_000, 50


def structural_em(task: Task, effort: float) -> Graph:
    """A round's graph is kept only if it scores better on the known cells, so chance cannot lead astray.

    Where a graph is too dense for that score, the one on the filled cells has to do.
    """
    cases, progress = task.cases, task.watch.progress
    graph = search_orders(task, effort)
    if not cases.has_gaps.any():
        return graph

    def value(candidate: Graph) -> float:
        if is_too_dense_to_score(candidate, cases, progress):
            return math.nan  # which loses no comparison
        odds = sum(task.rules.log_odds[child, parents].sum() for child, parents in enumerate(candidate))
        return score_graph(candidate, cases, task.score, progress) + float(odds)

    copies = min(_COMPLETED_ROWS // cases.rows + 1, _MOST_COPIES)
    with contextlib.suppress(Cancelled):
        best = value(graph)
        for round_ in range(_MOST_ROUNDS):
            options = FitOptions(tolerance=1e-4, seed=task.seed)
            network = fit_cases(network_of(cases.nodes, graph), cases, options, progress).network
            filled = completed(network, cases, copies, task.seed + round_, progress)
            candidate = search_orders(replace(task, cases=filled, weight=1 / copies), effort / 4, graph)
            if candidate == graph or (score := value(candidate)) <= best + 1e-5 * cases.rows:
                break
            graph, best = candidate, score
    return graph
