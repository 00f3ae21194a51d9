"""Which arcs have a direction that the data can tell, and the graphs that agree with such arcs."""

from collections.abc import Collection, Iterable, Sequence
from graphlib import TopologicalSorter

from bnstudio.model.graph import reach

Graph = list[list[int]]  # the parents of each node
Arc = tuple[int, int]  # parent, child


def arcs_of(graph: Graph) -> list[Arc]:
    return [(parent, child) for child, parents in enumerate(graph) for parent in parents]


def graph_of(arcs: Iterable[Arc], nodes: int) -> Graph:
    graph: Graph = [[] for _ in range(nodes)]
    for parent, child in sorted(arcs):
        graph[child].append(parent)
    return graph


def parents_first(graph: Graph) -> list[int]:
    return list(TopologicalSorter(dict(enumerate(graph))).static_order())


class Pattern:
    """A graph in which some links have a direction."""

    def __init__(self, nodes: int, links: Iterable[Arc]) -> None:
        self.neighbours: list[set[int]] = [set() for _ in range(nodes)]
        self.parents: list[set[int]] = [set() for _ in range(nodes)]
        for a, b in links:
            self.neighbours[a].add(b)
            self.neighbours[b].add(a)

    def is_open(self, a: int, b: int) -> bool:
        return a not in self.parents[b] and b not in self.parents[a]

    def open_links(self) -> list[Arc]:
        """Each in both directions."""
        return [(a, b) for a, near in enumerate(self.neighbours) for b in sorted(near) if self.is_open(a, b)]

    def direct(self, parent: int, child: int) -> bool:
        """Give an open link this direction, unless that closes a cycle."""
        if not self.is_open(parent, child) or child in reach([parent], self.parents.__getitem__):
            return False
        self.parents[child].add(parent)
        return True

    def _is_implied(self, a: int, b: int) -> bool:
        """Meek's four rules: whether b → a would make a cycle or a new collider, at once or in the end."""
        near, parents = self.neighbours, self.parents
        if parents[a] - near[b] or any(a in parents[c] for c in parents[b]):
            return True
        beside = {c for c in parents[b] & near[a] if self.is_open(a, c)}
        if any(beside - near[c] - {c} for c in beside):
            return True
        return any((parents[c] & near[a]) - near[b] for c in parents[b] & near[a])

    def propagate(self, around: Iterable[int] | None = None) -> None:
        """Direct what is implied, which for a new arc lies among its child and the child's neighbours.

        `around` has the children of the arcs that are new since the last time; by default, every node.
        """
        waiting = dict.fromkeys(range(len(self.parents)) if around is None else around)
        while waiting:
            node, _ = waiting.popitem()
            zone = {node, *self.neighbours[node]} if self.parents[node] else set()
            for a, b in sorted((v, w) for v in zone for w in self.neighbours[v] & zone):
                if self.is_open(a, b) and self._is_implied(a, b) and self.direct(a, b):
                    waiting[b] = None

    def completed(self, first: Sequence[int] = (), like: Collection[Arc] = ()) -> Graph:
        """Direct the open links too, adding no collider where that can be avoided.

        They go as in `like` where they can, and otherwise away from `first`.
        """
        self.propagate()
        rank = {node: place for place, node in enumerate(first)}
        for a, b in sorted(
            self.open_links(), key=lambda link: (link not in like, rank.get(link[0], len(rank)))
        ):
            if self.direct(a, b) or self.direct(b, a):
                self.propagate([b if a in self.parents[b] else a])
        return [sorted(parents) for parents in self.parents]


def pattern_of(graph: Graph, known: Iterable[Arc] = ()) -> Pattern:
    """What all graphs with the same independences share, given that the `known` arcs keep their direction."""
    pattern = Pattern(len(graph), arcs_of(graph))
    for child, parents in enumerate(graph):
        pattern.parents[child] = {p for p in parents if set(parents) - pattern.neighbours[p] - {p}}
    for parent, child in known:
        pattern.parents[child].add(parent)
    pattern.propagate()
    return pattern
