"""PC-stable (Colombo and Maathuis 2014): drop each link that some set of neighbours explains, then direct."""

from collections.abc import Iterator
from itertools import chain, combinations, count, islice, zip_longest

import numpy as np

from bnstudio.kernels.marks import Floats
from bnstudio.kernels.structure.families import FORBIDDEN, REQUIRED
from bnstudio.learning.structure.equivalence import Arc, Graph, Pattern, arcs_of, graph_of
from bnstudio.learning.structure.g_test import Tester
from bnstudio.learning.structure.searcher import Task

# Around a hub the sets of one size run to millions. Those of the closest neighbours are tried first.
MOST_SETS = 255
_TESTS_AT_ONCE = 20_000
Separator = tuple[float, tuple[int, ...]]  # the p-value, and the nodes given


class _Skeleton:
    def __init__(self, task: Task, alpha: float) -> None:
        self._task, self._alpha, self._tester = task, alpha, Tester(task.cases, task.watch.progress)
        allowed = task.rules.arcs != FORBIDDEN
        self.linked = allowed | allowed.T
        self.closeness: Floats = np.zeros(self.linked.shape)
        self.separators: dict[Arc, Separator] = {}
        # For separated pairs whose set was empty, which are most: the p-value.
        self.unconditional: Floats = np.full(self.linked.shape, np.nan)
        self._kept = (task.rules.arcs == REQUIRED) | (task.rules.arcs.T == REQUIRED)

    def links(self) -> list[Arc]:
        return [(a, b) for a, b in np.argwhere(np.triu(self.linked)).tolist()]

    def thin_by_pairs(self) -> None:
        """A pair with too few rows to test shows no dependence, and so has no link."""
        for a in range(len(self.linked)):
            others = a + np.flatnonzero(self.linked[a, a:])
            tests = self._tester.test([(a, b) for b in others.tolist()])
            stays = (tests.p <= self._alpha) | self._kept[a, others]
            if not self._task.watch.report(0.2 * a / len(self.linked)):
                stays = self._kept[a, others]
            self.linked[a, others] = self.linked[others, a] = stays
            self.closeness[a, others] = self.closeness[others, a] = tests.statistic - tests.freedom
            self.unconditional[a, others] = np.where(stays, np.nan, tests.p)

    def _sets(self, a: int, b: int, size: int, neighbours: list[list[int]]) -> Iterator[tuple[int, ...]]:
        nearness = np.minimum(self.closeness[a], self.closeness[b])
        sides = (sorted(set(neighbours[v]) - {a, b}, key=lambda c: (-nearness[c], c)) for v in (a, b))
        in_turn = chain.from_iterable(zip_longest(*(combinations(side, size) for side in sides)))
        return islice(filter(None, in_turn), MOST_SETS)

    def thin(self, size: int) -> bool:
        """Try sets of this size, from the neighbours as they are now. Returns whether any could be tested."""
        neighbours = [np.flatnonzero(row).tolist() for row in self.linked]
        waiting = [
            (a, b, self._sets(a, b, size, neighbours)) for a, b in self.links() if not self._kept[a, b]
        ]
        batch, could_test = 4, False
        while waiting and self._task.watch.report(size / (size + 2)):
            later, step = [], _TESTS_AT_ONCE // batch + 1
            for part in (waiting[start : start + step] for start in range(0, len(waiting), step)):
                sets = [list(islice(candidates, batch)) for _, _, candidates in part]
                scopes = [
                    (*given, a, b) for (a, b, _), some in zip(part, sets, strict=True) for given in some
                ]
                p_values = iter(np.nan_to_num(self._tester.test(scopes).p, nan=-1.0).tolist())
                for (a, b, candidates), some in zip(part, sets, strict=True):
                    best = max(zip(islice(p_values, len(some)), some, strict=True), default=(-1.0, ()))
                    could_test |= best[0] >= 0
                    if best[0] > self._alpha:
                        self.linked[a, b] = self.linked[b, a] = False
                        self.separators[a, b] = best
                    elif len(some) == batch:
                        later.append((a, b, candidates))
                if self._task.watch.progress.cancelled:
                    break
            waiting, batch = later, 2 * batch
        return could_test

    def colliders(self, pattern: Pattern) -> list[tuple[int, int, int]]:
        """Each as (a, collider, b), the surest first."""
        found = []
        for middle, near in enumerate(pattern.neighbours):
            for a, b in combinations(sorted(near), 2):
                p, given = self.separators.get((a, b), (self.unconditional[a, b], ()))
                if p > self._alpha and middle not in given:
                    strength = min(self.closeness[a, middle], self.closeness[b, middle])
                    found.append((len(given), -strength, a, middle, b))
        return [(a, middle, b) for _, _, a, middle, b in sorted(found)]


def pc(task: Task, alpha: float) -> Graph:
    rules, skeleton, nodes = task.rules, _Skeleton(task, alpha), len(task.cases.nodes)
    skeleton.thin_by_pairs()
    task.watch.graph = lambda: graph_of(skeleton.links(), nodes)
    for size in count(1):
        if not skeleton.thin(size):
            break
    links = sorted(skeleton.links(), key=lambda link: -skeleton.closeness[link])
    if task.watch.progress.cancelled:
        return rules.graph_from(links[: 3 * nodes], or_reversed=True)
    pattern = Pattern(nodes, links)
    one_way = [arc for a, b in links for arc in ((a, b), (b, a)) if rules.arcs[arc] == FORBIDDEN]
    for parent, child in [*arcs_of(rules.required), *one_way]:
        pattern.direct(parent, child)
    for a, middle, b in skeleton.colliders(pattern):
        if middle not in pattern.parents[a] | pattern.parents[b]:
            pattern.direct(a, middle)
            pattern.direct(b, middle)
    graph = pattern.completed()
    return rules.graph_from(((a, b) if a in graph[b] else (b, a) for a, b in links), or_reversed=True)
