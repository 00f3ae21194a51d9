"""What every search has: its graph, the best so far, and a source of chance."""

import math
from typing import Annotated, NamedTuple

from bnstudio.kernels.chance import uniform
from bnstudio.kernels.marks import Floats, Ints, Words, loop
from bnstudio.kernels.structure.families import copy_family

Families = Annotated[Ints, 2]  # a family in each row


class Search(NamedTuple):
    """Another thread may look at `best`, `best_score` and `done` while the search runs."""

    families: Families
    scores: Floats
    best: Families
    best_score: Floats  # one number
    done: Floats  # one number: about what share of the search is over
    noise: float  # differences of scores below this are rounding
    most_work: float
    chance: Words


@loop
def tolerated_loss(chance: Words, temperature: float) -> float:
    return -temperature * math.log(uniform(chance))


@loop
def copy_graph(source: Families, families: Families) -> None:
    for child in range(len(source)):
        copy_family(source[child], families[child])


@loop
def total_score(search: Search) -> float:
    total = 0.0
    for score in search.scores:
        total += score
    return total


@loop
def keep_if_best(search: Search) -> bool:
    total = total_score(search)
    if not total > search.best_score[0] + search.noise:
        return False
    search.best_score[0] = total
    copy_graph(search.families, search.best)
    return True


@loop
def sort_parents_first(families: Families, order: Ints, places: Ints, path: Ints) -> None:
    """Fill `order`, and each node's place in it. `path` is room to work in."""
    for node in range(len(order)):
        places[node] = -1
    placed = 0
    for root in range(len(order)):
        path[0], depth = root, 1 if places[root] < 0 else 0
        while depth:
            node, waiting = path[depth - 1], -1
            for parent in families[node, 1 : families[node, 0] + 1]:
                waiting = parent if places[parent] < 0 else waiting
            if waiting >= 0:
                path[depth] = waiting
                depth += 1
            else:
                order[placed], places[node] = node, placed
                placed, depth = placed + 1, depth - 1
