"""Graphs of a fixed shape: Chow and Liu's tree, naive Bayes, and naive Bayes with a tree."""

from dataclasses import replace

import numpy as np

from bnstudio.learning.structure.branching import best_branching
from bnstudio.learning.structure.equivalence import Arc, Graph
from bnstudio.learning.structure.rules import MOST_GROWN_CELLS
from bnstudio.learning.structure.scores import Score
from bnstudio.learning.structure.searcher import Searcher, Task


def _best_tree(task: Task, given: Graph, target: int | None = None) -> list[Arc]:
    """By the mutual information of each child and parent, given the child's parents in `given`.

    A required parent, other than the class, is its child's parent in the tree.
    """
    rules = replace(task.rules, most_cells=MOST_GROWN_CELLS)
    searcher = Searcher(replace(task, score=Score("log-likelihood"), rules=rules))
    gains, beyond_all = np.full((len(given), len(given)), -np.inf), 100.0 * (task.cases.rows + len(given))
    for child, parents in enumerate(given):
        if required := [parent for parent in rules.required[child] if parent != target]:
            gains[child, required] = beyond_all
        elif child != target and task.watch.report(child / len(given)):
            gains[child] = searcher.gains(child, parents) - searcher.noise
    if target is not None:
        gains[:, target] = -np.inf
    return best_branching(gains)


def chow_liu(task: Task) -> Graph:
    return task.rules.graph_from(_best_tree(task, task.rules.required))


def _from_the_class(task: Task, target: int) -> list[Arc]:
    return [(target, child) for child in range(len(task.cases.nodes))]


def naive_bayes(task: Task, target: int) -> Graph:
    return task.rules.graph_from(_from_the_class(task, target))


def tan(task: Task, target: int) -> Graph:
    tree = _best_tree(task, naive_bayes(task, target), target)
    return task.rules.graph_from([*_from_the_class(task, target), *tree])
