"""Confidence in arcs, from learning again on resamples of the rows (Friedman, Goldszmidt and Wyner 1999)."""

import os
from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from bnstudio.errors import Cancelled
from bnstudio.learning.structure.equivalence import Arc, Graph, arcs_of
from bnstudio.learning.structure.rules import Rules
from bnstudio.learning.structure.searcher import Task

_MOST_BYTES_AT_ONCE = 600e6


@dataclass(frozen=True)
class Strengths:
    """`votes` has one for each resample's arc, or half each way where it cannot tell the direction."""

    resamples: int
    votes: dict[Arc, float]

    def joined(self, a: int, b: int) -> float:
        """The share of resamples that link the two, either way."""
        return (self.votes.get((a, b), 0.0) + self.votes.get((b, a), 0.0)) / self.resamples

    def direction(self, parent: int, child: int) -> float:
        """Of those that link the two, the share that point this way."""
        return self.votes.get((parent, child), 0.0) / (self.joined(parent, child) * self.resamples or 1)

    @cached_property
    def arcs(self) -> list[Arc]:
        """Each pair in its usual direction, the strongest first."""
        usual = [(a, b) for a, b in self.votes if (self.direction(a, b), b) > (self.direction(b, a), a)]
        return sorted(usual, key=lambda arc: (-self.joined(*arc), -self.direction(*arc), arc))

    def averaged(self, threshold: float, rules: Rules, like: Graph) -> Graph:
        """A direction that the votes leave open is that of `like`, so no collider comes by chance."""
        strong = [(a, b) for a, b in self.arcs if self.joined(a, b) >= threshold - 1e-12]
        arcs = [(b, a) if b in like[a] and is_open(self.direction(a, b)) else (a, b) for a, b in strong]
        return rules.graph_from(arcs, or_reversed=True)


def is_open(direction: float) -> bool:
    return 1 / 3 < direction < 2 / 3


def bootstrap(
    task: Task,
    resamples: int,
    search: Callable[[Task], Graph],
    undirected: Callable[[Graph], Collection[Arc]],
    like: Graph,
) -> Strengths | None:
    """If it is stopped, the resamples that were finished count; None if there are none."""
    cases, watch = task.cases, task.watch

    def learn_on(seed: np.random.SeedSequence) -> Graph | None:
        if watch.progress.cancelled:
            return None
        random = np.random.default_rng(seed)
        rows = np.sort(random.integers(cases.rows, size=cases.rows))
        part = replace(
            task, cases=cases.of_rows(rows), seed=int(random.integers(2**32)), watch=watch.for_a_part()
        )
        try:
            graph = search(part)
        except Cancelled:
            return None
        return None if watch.progress.cancelled else graph

    votes: Counter[Arc] = Counter()
    strengths = None
    # Each thread holds a resample, and half a byte for each state in each row.
    each = cases.codes.size + cases.rows * cases.sizes.sum() / 2
    threads = min(os.cpu_count() or 1, max(int(_MOST_BYTES_AT_ONCE // each), 1))
    watch.progress.stage = "Resampling"
    with ThreadPoolExecutor(threads) as pool:
        graphs = pool.map(learn_on, np.random.SeedSequence(task.seed).spawn(resamples))
        for done, graph in enumerate((graph for graph in graphs if graph is not None), 1):
            either_way = undirected(graph)
            votes.update(arcs_of(graph))
            votes.update((b, a) if (a, b) in either_way else (a, b) for a, b in arcs_of(graph))
            strengths = Strengths(done, {arc: halves / 2 for arc, halves in votes.items()})
            watch.graph = partial(strengths.averaged, 0.5, task.rules, like)
            watch.report(done / resamples)
    return strengths
