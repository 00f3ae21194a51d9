"""Places nodes that are drawn as their names alone."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from bnstudio.layout.layered import arrange
from bnstudio.layout.sizes import pill_size
from bnstudio.model.knowledge import NamedArc
from bnstudio.model.network import Cycle, Network
from bnstudio.model.node import Node
from bnstudio.model.project import Point, Project
from bnstudio.progress import Progress

_GAP_ACROSS, _GAP_DOWN, _MOST_TO_SQUEEZE = 18.0, 28.0, 400


def pills_as_drawn(project: Project, names: Sequence[str]) -> dict[str, Point] | None:
    """Where the project's drawing has these nodes, so that they are found again; None if it lacks one."""
    network, positions = project.network, project.diagram.positions
    if not network.arcs or not network.positions.keys() >= set(names):
        return None
    return {name: positions[network.node(name).id] for name in names}


def squeezed(positions: Mapping[str, Point], room: Point) -> Mapping[str, Point]:
    """Closer together, each way as far as it takes to fit the room or until pills would touch.

    A deep graph would otherwise be shown so small that nobody could read it.
    """
    if not 1 < len(positions) <= _MOST_TO_SQUEEZE:
        return positions
    points, sizes = np.array(list(positions.values())), np.array([pill_size(name) for name in positions])
    first, second = np.triu_indices(len(points), 1)
    apart = np.maximum(np.abs(points[first] - points[second]), 1e-9)
    # For each pair, the scale across or down that would keep it apart.
    enough = ((sizes[first] + sizes[second]) / 2 + (_GAP_ACROSS, _GAP_DOWN)) / apart
    scale = np.clip((room - sizes.max(axis=0)) / np.maximum(np.ptp(points, axis=0), 1), 0.01, 1)
    # Pairs in a row can only be kept apart across, and the rest go the way that costs less.
    for axis in (0, 1):
        clashing = enough[(enough > scale).all(axis=1)]
        this_way = clashing[:, axis] <= np.maximum(clashing[:, 1 - axis], axis)
        scale[axis] = min(clashing[this_way, axis].max(initial=scale[axis]), 1)
    return {name: (x, y) for name, (x, y) in zip(positions, (points * scale).tolist(), strict=True)}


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
