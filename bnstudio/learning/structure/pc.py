"""PC-stable (Colombo and Maathuis 2014): drop each link that some set of neighbours explains, then direct."""

from itertools import combinations, count, islice

import numpy as np
from numpy.typing import NDArray

from bnstudio.kernels.marks import Floats, Ints
from bnstudio.kernels.structure.families import FORBIDDEN, REQUIRED
from bnstudio.learning.structure.equivalence import Arc, Graph, Pattern, arcs_of, graph_of
from bnstudio.learning.structure.g_squared import NOBODY, Tester
from bnstudio.learning.structure.searcher import Task

# Around a hub the sets of one size run to millions. So many are tried at each end of a link.
MOST_SETS = 128
_LINKS_AT_ONCE = 500


def _choices(size: int) -> Ints:
    """Sets of places in a list. All that lie within its first few places come before any other."""
    sets = ((*rest, last) for last in count(size - 1) for rest in combinations(range(last), size - 1))
    return np.array(list(islice(sets, MOST_SETS)))


class _Skeleton:
    def __init__(self, task: Task, alpha: float) -> None:
        self._task, self._alpha, self._tester = task, alpha, Tester(task.cases, task.watch.progress)
        allowed = task.rules.arcs != FORBIDDEN
        self.linked = allowed | allowed.T
        self.closeness: Floats = np.zeros(self.linked.shape)
        # Of the pairs that a test separated: those that needed no nodes given, which are most, and the rest.
        self._unrelated = np.zeros_like(self.linked)
        self._separators: dict[Arc, list[int]] = {}
        self._kept = (task.rules.arcs == REQUIRED) | (task.rules.arcs.T == REQUIRED)

    def links(self, most: int | None = None) -> list[Arc]:
        """The closest first."""
        links = np.argwhere(np.triu(self.linked))
        order = np.argsort(-self.closeness[links[:, 0], links[:, 1]], kind="stable")
        return [(a, b) for a, b in links[order[:most]].tolist()]

    def thin_by_pairs(self) -> None:
        """A pair with too few rows to test shows no dependence, and so has no link."""
        for a in range(len(self.linked)):
            others = a + np.flatnonzero(self.linked[a, a:])
            tests = self._tester.test(np.column_stack([np.full_like(others, a), others]))
            stays = (tests.p <= self._alpha) | self._kept[a, others]
            self.linked[a, others] = self.linked[others, a] = stays
            self.closeness[a, others] = self.closeness[others, a] = tests.statistic - tests.freedom
            self._unrelated[a, others] = ~stays & (tests.p > self._alpha)
            if not self._task.watch.report(0.2 * a / len(self.linked)):
                self.linked[a + 1 :, a + 1 :] = False
                return

    def _sides(self, links: Ints, linked: NDArray[np.bool_], length: int) -> Ints:
        """For each end of each link, its other neighbours, the closest to both ends first; then NOBODY."""
        link, end, near = np.nonzero(linked[links])
        a, b = links[link].T
        link, end, near, a, b = (part[(near != a) & (near != b)] for part in (link, end, near, a, b))
        side = 2 * link + end
        order = np.lexsort((-np.minimum(self.closeness[a, near], self.closeness[b, near]), side))
        place = np.arange(len(side)) - np.searchsorted(side, side)
        sides, is_early = np.full((len(links), 2, length), NOBODY), place < length
        sides[link[is_early], end[is_early], place[is_early]] = near[order][is_early]
        return sides

    def _separate(self, links: Ints, sides: Ints, choices: Ints) -> bool:
        """Drop the links that a set explains, trying more sets at a time. Returns whether any was tested."""
        could_test, first = False, 0
        while len(links) and first < len(choices) and not self._task.watch.progress.cancelled:
            sets = sides[:, :, choices[first : 2 * first + 1]].reshape(len(links), -1, choices.shape[1])
            exists = sets[:, :, -1] != NOBODY
            p = np.full(exists.shape, -1.0)
            scopes = np.hstack([sets[exists], links[np.nonzero(exists)[0]]])
            p[exists] = np.nan_to_num(self._tester.test(scopes).p, nan=-1.0)
            could_test |= bool(p.max() >= 0)
            goes = p.max(axis=1) > self._alpha
            best = sets[goes, p[goes].argmax(axis=1)]
            for (a, b), given in zip(links[goes].tolist(), best.tolist(), strict=True):
                self.linked[a, b] = self.linked[b, a] = False
                self._separators[a, b] = given
            waits = ~goes & exists.any(axis=1)
            links, sides, first = links[waits], sides[waits], 2 * first + 1
        return could_test

    def thin(self, size: int) -> bool:
        """Try sets of this size, from the neighbours as they are now. Returns whether any could be tested."""
        linked, links = self.linked.copy(), np.argwhere(np.triu(self.linked & ~self._kept))
        choices, could_test = _choices(size), False
        for start in range(0, len(links), _LINKS_AT_ONCE):
            level = size + start / len(links)
            if not self._task.watch.report(level / (level + 4)):
                return False
            part = links[start : start + _LINKS_AT_ONCE]
            could_test |= self._separate(part, self._sides(part, linked, choices.max() + 1), choices)
        return could_test

    def colliders(self, pattern: Pattern) -> list[tuple[int, int, int]]:
        """Each as (a, collider, b), the surest first."""
        found = []
        for middle, near in enumerate(pattern.neighbours):
            if self._task.watch.progress.cancelled:
                return []
            for a, b in combinations(sorted(near), 2):
                given = [] if self._unrelated[a, b] else self._separators.get((a, b))
                if given is not None and middle not in given:
                    strength = min(self.closeness[a, middle], self.closeness[b, middle])
                    found.append((len(given), -strength, a, middle, b))
        return [(a, middle, b) for _, _, a, middle, b in sorted(found)]


def pc(task: Task, alpha: float) -> Graph:
    rules, skeleton, nodes = task.rules, _Skeleton(task, alpha), len(task.cases.nodes)
    skeleton.thin_by_pairs()
    task.watch.graph = lambda: graph_of(skeleton.links(3 * nodes), nodes)
    for size in count(1):
        if not skeleton.thin(size):
            break
    if task.watch.progress.cancelled:
        return rules.graph_from(skeleton.links(3 * nodes), or_reversed=True)
    links = skeleton.links()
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
