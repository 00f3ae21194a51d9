"""A tidy layered layout: causes above their effects, and no overlaps."""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from bnstudio.layout.clearing import clear_arcs
from bnstudio.layout.sizes import NOTE_WIDTH, boxes, node_size
from bnstudio.model.definition import Array
from bnstudio.model.graph import reach
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.project import Point, Project
from bnstudio.progress import UNWATCHED, Progress

GAP, ROW_GAP, _DEEP_ROW_GAP = 36.0, 70.0, 40.0
_ASPECT, _FEWEST_ROWS_TO_FOLD = 1.6, 60
_MOST_NODES_TO_CLEAR, _MOST_ARCS_TO_CLEAR = 120, 400
# Past these the library's layering takes seconds, during which nothing else can run.
# It makes a node of its own for each layer that an arc spans.
_MOST_ARCS_FOR_SUGIYAMA, _MOST_SPANS_FOR_SUGIYAMA = 2000, 40_000


def placed(project: Project, progress: Progress = UNWATCHED) -> Project:
    """The project with a position for every node. Those that had none go below the rest of the drawing."""
    network = project.network
    rest = [node.id for node in network.nodes if node.id not in project.diagram.positions]
    if not rest:
        return project
    bottom = max((y + height / 2 + ROW_GAP for (_, y), (_, height) in boxes(project)), default=0)
    positions = arrange(network, rest, node_size, progress)
    return project.with_positions({key: (x, y + bottom) for key, (x, y) in positions.items()})


def tidied(project: Project, progress: Progress = UNWATCHED) -> Project:
    """The project laid out afresh, with its nodes clear of its notes."""
    positions = arrange(project.network, list(project.network.by_id), node_size, progress)
    left = max((note.position[0] + NOTE_WIDTH + 60 for note in project.diagram.notes.values()), default=0.0)
    return project.with_positions({key: (x + left, y) for key, (x, y) in positions.items()})


def _connected_parts(network: Network, ids: list[int]) -> list[list[int]]:
    parts, waiting = [], set(ids)

    def neighbours(node: int) -> set[int]:
        return waiting.intersection([*network.by_id[node].parents, *network.children[node]])

    for start in ids:
        if start in waiting:
            parts.append(sorted(reach([start], neighbours)))
            waiting.difference_update(parts[-1])
    return parts


def arrange(
    network: Network, ids: list[int], size_of: Callable[[Node], Point], progress: Progress
) -> dict[int, Point]:
    """Lay out each connected part, and pack the parts on shelves."""
    drawn = []
    for members in sorted(_connected_parts(network, ids), key=len, reverse=True):
        sizes = np.array([size_of(network.by_id[member]) for member in members])
        index = {member: i for i, member in enumerate(members)}
        arcs = [(index[p], i) for i, m in enumerate(members) for p in network.by_id[m].parents if p in index]
        centres = _draw(arcs, sizes, progress) if arcs else np.zeros((1, 2))
        centres -= (centres - sizes / 2).min(axis=0)
        drawn.append((members, centres, (centres + sizes / 2).max(axis=0) + ROW_GAP))
    shelf_width = math.sqrt(_ASPECT * sum(extent.prod() for _, _, extent in drawn))
    shelf_width = max([shelf_width, *(max(width, _ASPECT * height) for _, _, (width, height) in drawn)])
    positions: dict[int, Point] = {}
    x = y = shelf_bottom = bottom = 0.0
    first_width, first_height = drawn[0][2] if drawn else (0.0, 0.0)
    for part, (members, centres, (width, height)) in enumerate(drawn):
        if x + width > shelf_width:
            # The room beside the largest part is filled before any goes below it.
            fits_beside = first_width + width <= shelf_width and shelf_bottom + height <= first_height
            x, y = (first_width, shelf_bottom) if fits_beside else (0.0, bottom)
        shelf_bottom = max(shelf_bottom, y + height) if part else 0.0
        positions.update(zip(members, map(tuple, (centres + np.array([x, y])).round().tolist()), strict=True))
        x, bottom = x + width, max(bottom, y + height)
    return positions


def _depths(arcs: list[tuple[int, int]], count: int) -> dict[int, int]:
    """The longest path down to each node, parents first."""
    children, waiting = defaultdict(list), [0] * count
    for parent, child in arcs:
        children[parent].append(child)
        waiting[child] += 1
    depth = {node: 0 for node in range(count) if not waiting[node]}
    ready = list(depth)
    for node in ready:
        for child in children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                depth[child] = depth[node] + 1
                ready.append(child)
    return depth


def _layers(arcs: list[tuple[int, int]], count: int) -> list[list[int]]:
    """The nodes of each layer from the top, in an order with few crossings."""
    layers: dict[float, list[int]] = defaultdict(list)
    depth = _depths(arcs, count)
    spans = sum(depth[child] - depth[parent] for parent, child in arcs)
    if len(arcs) <= _MOST_ARCS_FOR_SUGIYAMA and spans <= _MOST_SPANS_FOR_SUGIYAMA:
        from fast_sugiyama import from_edges

        [(points, *_)] = from_edges(arcs, transpose=len(arcs) < 300)
        for node, (_, y) in sorted(points, key=lambda point: point[1][0]):
            if int(node) < count:
                layers[-y].append(int(node))
    else:
        for node, layer in depth.items():
            layers[layer].append(node)
    return [layers[key] for key in sorted(layers)]


def _draw(arcs: list[tuple[int, int]], sizes: Array, progress: Progress) -> Array:
    count = len(sizes)
    # A very wide layer is dealt into several rows, so that the drawing fits a screen.
    longest = max(8, round(1.25 * math.sqrt(count)))
    rows = []
    for layer in _layers(arcs, count):
        lines = math.ceil(len(layer) / longest)
        rows += [np.array(layer[line::lines]) for line in range(lines)]
    centres, top, is_deep = np.zeros((count, 2)), 0.0, len(rows) > max(4, max(map(len, rows)))
    for row in rows:
        centres[row, 0] = _spread(np.zeros(len(row)), sizes[row, 0])
        centres[row, 1] = top + sizes[row, 1] / 2
        top += sizes[row, 1].max() + (_DEEP_ROW_GAP if is_deep else ROW_GAP)
    ends, others = np.array(arcs + [arc[::-1] for arc in arcs]).T
    degree = np.bincount(ends, minlength=count)
    passes = 24 if count < 2000 else 4
    for done in range(passes):
        progress.report(done / passes)
        wanted = (np.bincount(ends, centres[others, 0], count) / degree + centres[:, 0]) / 2
        for row in rows:
            centres[row, 0] = _spread(wanted[row], sizes[row, 0])
    if count <= _MOST_NODES_TO_CLEAR and len(arcs) <= _MOST_ARCS_TO_CLEAR:
        clear_arcs(centres, sizes, np.array(arcs), rows, GAP)
    _fold(centres, sizes, rows)
    return centres


def _fold(centres: Array, sizes: Array, rows: list[Array]) -> None:
    """A drawing that would be a thread on any screen runs down and up in several columns."""
    width, height = (centres + sizes / 2).max(axis=0) - (centres - sizes / 2).min(axis=0)
    if len(rows) < _FEWEST_ROWS_TO_FOLD or height < 8 * width:
        return
    columns = min(round(math.sqrt(_ASPECT * height / width)), len(rows))
    for index, part in enumerate(np.array_split(np.arange(len(rows)), columns)):
        members = np.concatenate([rows[row] for row in part])
        down = centres[members, 1] - centres[members, 1].min()
        centres[members, 0] += index * (width + 2 * GAP)
        centres[members, 1] = height / columns - down if index % 2 else down


def _spread(wanted: Array, widths: Array) -> Array:
    """The centres nearest to those wanted that keep the boxes apart and in order."""
    packed = np.cumsum(widths + GAP) - widths / 2
    means: list[float] = []
    counts: list[int] = []
    for mean in (wanted - packed).tolist():
        count = 1
        while means and means[-1] > mean:
            mean = (mean * count + means.pop() * counts[-1]) / (count + counts[-1])
            count += counts.pop()
        means.append(mean)
        counts.append(count)
    return np.asarray(np.repeat(means, counts) + packed)
