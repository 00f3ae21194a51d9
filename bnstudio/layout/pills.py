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
_MOST_TO_BEND = 5000
_BENDS = np.array([0, 16, -16, 32, -32, 48, -48, 64, -64, 84, -84, 110, -110])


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


def bends(centres: Mapping[str, Point], arcs: Sequence[NamedArc], least: Sequence[float]) -> list[float]:
    """How far the middle of each arc stands to the left of the straight line, to pass behind no other pill.

    `least` is the bend to start from.
    """
    if len(centres) * len(arcs) > _MOST_TO_BEND:
        return list(least)
    names = list(centres)
    points, halves = np.array(list(centres.values())), np.array([pill_size(name) for name in names]) / 2 + 6
    along, chosen = np.linspace(0.04, 0.96, 30)[:, None], []
    for (parent, child), first in zip(arcs, least, strict=True):
        start, way = np.array(centres[parent]), np.subtract(centres[child], centres[parent])
        left, tried = np.array([way[1], -way[0]]) / (np.hypot(*way) or 1), first + _BENDS
        curves = start + along * way + tried[:, None, None] * (4 * along * (1 - along) * left)
        hits = (np.abs(curves[:, :, None] - points) < halves).all(axis=3).any(axis=1)
        hits[:, [names.index(parent), names.index(child)]] = False
        chosen.append(float(tried[hits.sum(axis=1).argmin()]))
    return chosen
