"""Places nodes that are drawn as their names alone."""

import contextlib
from collections.abc import Iterable, Sequence

from bnstudio.layout.layered import arrange
from bnstudio.layout.sizes import pill_size
from bnstudio.model.knowledge import NamedArc
from bnstudio.model.network import Cycle, Network
from bnstudio.model.node import Node
from bnstudio.model.project import Point, Project
from bnstudio.progress import Progress

# A pill is this much smaller than a node with its bars, at least.
_ACROSS, _DOWN = 0.78, 0.6


def pills_as_drawn(project: Project, names: Sequence[str]) -> dict[str, Point] | None:
    """Where the project's drawing has these nodes, so that they are found again; None if it lacks one."""
    network, positions = project.network, project.diagram.positions
    if not network.arcs or not network.positions.keys() >= set(names):
        return None
    points = (positions[network.node(name).id] for name in names)
    return {name: (x * _ACROSS, y * _DOWN) for name, (x, y) in zip(names, points, strict=True)}


def arrange_pills(names: Sequence[str], arcs: Iterable[NamedArc], progress: Progress) -> dict[str, Point]:
    """Arcs that form a cycle, as half of a proposal may, are taken in the order of the names."""
    places = {name: v for v, name in enumerate(names)}
    pairs = [(places[a], places[b]) for a, b in arcs if a in places and b in places]

    def network_with(links: Iterable[Sequence[int]]) -> Network:
        parents: list[set[int]] = [set() for _ in names]
        for parent, child in links:
            parents[child].add(parent)
        return Network(Node(v, name, ("any",), tuple(sorted(parents[v]))) for v, name in enumerate(names))

    network = network_with(map(sorted, pairs))
    with contextlib.suppress(Cycle):
        network = network_with(pairs)
    positions = arrange(network, list(network.by_id), lambda node: pill_size(node.name), progress)
    return {name: positions[v] for v, name in enumerate(names)}
