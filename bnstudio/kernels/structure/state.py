"""What every search has: its graph, the best so far, and a source of chance."""

import math
from typing import NamedTuple

import numpy as np

from bnstudio.kernels.marks import Floats, Ints, loop
from bnstudio.kernels.structure.families import copy_family
from bnstudio.kernels.structure.packing import Words

Families = np.ndarray[tuple[int, int], np.dtype[np.int64]]  # a family in each row

_STEP, _MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD1342543DE82EF95)
_HALF, _ELEVEN = np.uint64(32), np.uint64(11)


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
def uniform(chance: Words) -> float:
    """Above 0 and below 1, from a counter that is mixed by multiplying and shifting."""
    chance[0] += _STEP
    bits = (chance[0] ^ chance[0] >> _HALF) * _MIX
    bits = (bits ^ bits >> _HALF) * _MIX
    return (float(bits >> _ELEVEN) + 0.5) / (2.0**53 + 2)


@loop
def below(chance: Words, limit: int) -> int:
    return int(uniform(chance) * limit)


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
