"""Graphs of a fixed shape: Chow and Liu's tree, naive Bayes, and naive Bayes with a tree."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bnstudio.kernels.marks import Floats
from bnstudio.learning.structure.equivalence import Arc, Graph
from bnstudio.learning.structure.rules import MOST_GROWN_CELLS
from bnstudio.learning.structure.scores import Score
from bnstudio.learning.structure.searcher import Searcher, Task


def _information(task: Task, given: Graph, target: int | None = None) -> tuple[Floats, float]:
    """By child and parent, the rows times their mutual information given the child's parents; and its noise.

    A required parent, other than the class, is its child's parent in the tree.
    """
    rules = replace(task.rules, most_cells=MOST_GROWN_CELLS)
    searcher = Searcher(replace(task, score=Score("log-likelihood"), rules=rules))
    gains = np.full((len(given), len(given)), -np.inf)
    for child, parents in enumerate(given):
        if set(task.rules.required[child]) <= {target} and task.watch.report(child / len(given)):
            gains[child] = searcher.gains(child, parents)
    return gains, searcher.noise


def _spanning_tree(gains: Floats, noise: float, root: int | None) -> Iterator[Arc]:
    """Prim's way. A new tree starts at the node that can have the fewest parents."""
    choices, outside = np.isfinite(gains).sum(axis=1), np.ones(len(gains), bool)
    best, parents = np.zeros(len(gains)), np.zeros(len(gains), np.int64)
    while outside.any():
        if best.max() > noise:
            node = int(np.argmax(best > best.max() - noise))
            yield int(parents[node]), node
        elif root is not None and outside[root]:
            node = root
        else:
            node = int(np.argmin(np.where(outside, choices, len(gains))))
        outside[node], best[node] = False, 0.0
        better = outside & (gains[:, node] > best + noise)
        best[better], parents[better] = gains[better, node], node


def chow_liu(task: Task, root: int | None) -> Graph:
    return task.rules.graph_from(_spanning_tree(*_information(task, task.rules.required), root))


def _from_the_class(task: Task, target: int) -> list[Arc]:
    return [(target, child) for child in range(len(task.cases.nodes))]


def naive_bayes(task: Task, target: int) -> Graph:
    return task.rules.graph_from(_from_the_class(task, target))


def tan(task: Task, target: int) -> Graph:
    gains, noise = _information(task, naive_bayes(task, target), target)
    gains[target] = gains[:, target] = -np.inf
    return task.rules.graph_from([*_from_the_class(task, target), *_spanning_tree(gains, noise, None)])
