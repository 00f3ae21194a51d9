"""A row's known cells cut the graph into groups of empty nodes. This finds one, and plans its elimination."""

import math
from typing import NamedTuple

from bnstudio.kernels.cases.survey import Graph, Survey
from bnstudio.kernels.exact.ordering import find_order
from bnstudio.kernels.marks import MARKED, Ints, inlined, ints, kernel

HOPELESS_CELLS = 1e12
_WIDEST_SEPARATOR = 41  # two states each would pass HOPELESS_CELLS
# A step of the search for an order is worth this many cells.
_STEP_COST, _MOST_STEPS = 25.0, 3e6


class Group(NamedTuple):
    """Nodes are eliminated from last to first, and bucket `b` is that of `nodes[b]`.

    A family with one empty member is a *lone* factor of that node. The other families are the first tables;
    after them comes each bucket's message, in the order of sending.
    """

    nodes: Ints
    bucket: Ints  # node -> its place in `nodes`
    node_seen: Ints
    family_seen: Ints
    lone_first: Ints  # node -> its lone factors
    lone_end: Ints
    lone_cells: Ints
    lone_strides: Ints
    starts: Ints  # table -> its scope in `members` and `strides`
    members: Ints
    strides: Ints
    source: Ints  # table -> its first cell: among the probabilities, or for a message in the arena
    following: Ints  # table -> the next one in its bucket
    own_stride: Ints  # table -> the stride of its bucket's node
    listed_at: Ints  # table -> where its offsets are, one for each cell of its bucket's message
    first: Ints  # bucket -> its first table
    width: Ints  # bucket -> the cells of its message
    scratch: Ints  # node -> 0, between uses


@kernel
def make_group(nodes: int, families: int, places: int) -> Group:
    """`places` is the length of all scopes together."""
    tables, members = families + nodes + 1, places + nodes * (1 + min(nodes, _WIDEST_SEPARATOR))
    return Group(
        ints(nodes, 0), ints(nodes, 0), ints(nodes, -1), ints(families, -1),
        ints(nodes, 0), ints(nodes, 0), ints(families + 1, 0), ints(families + 1, 0),
        ints(tables, 0), ints(members, 0), ints(members, 0), ints(tables, 0), ints(tables, 0),
        ints(tables, 0), ints(tables, 0), ints(nodes, 0), ints(nodes, 0), ints(nodes, 0),
    )  # fmt: skip


@inlined
def find_group(graph: Graph, survey: Survey, r: int, row: int, seed: int, g: Group) -> tuple[int, int]:
    """Spread from `seed` breadth first, which backwards is the best order wherever there is no loop.

    `r` is the row's place in the block. Returns the numbers of nodes and of shared families.
    """
    g.nodes[0], g.node_seen[seed] = seed, row
    count, done, shared, lone, end = 1, 0, 0, 0, 0
    while done < count:
        v = g.nodes[done]
        done += 1
        g.lone_first[v] = lone
        for use in range(graph.use_starts[v], graph.use_starts[v + 1]):
            f = graph.uses[use]
            gaps = survey.gaps[f, r]
            # Written and then kept or not, because a branch here could not be predicted.
            g.lone_cells[lone], g.lone_strides[lone] = survey.cells[f, r], graph.use_strides[use]
            lone += gaps == 1
            if (gaps > 1) & (g.family_seen[f] != row):
                g.family_seen[f], g.source[shared] = row, survey.cells[f, r]
                for i in range(graph.scope_starts[f], graph.scope_starts[f + 1]):
                    u = graph.scopes[i]
                    g.members[end], g.strides[end] = u, graph.strides[i]
                    end += survey.empty[u, r]
                    if (survey.empty[u, r] != 0) & (g.node_seen[u] != row):
                        g.nodes[count], g.node_seen[u] = u, row
                        count += 1
                shared += 1
                g.starts[shared] = end
        g.lone_end[v] = lone
    return count, shared


@inlined
def _drop_into_bucket(g: Group, t: int) -> None:
    home = 0
    for i in range(g.starts[t], g.starts[t + 1]):
        home = max(home, g.bucket[g.members[i]])
    g.following[t], g.first[home] = g.first[home], t


@inlined
def plan(sizes: Ints, g: Group, count: int, shared: int, bound: float) -> float:
    """Lay out the buckets. Returns the cells of memory that they take, or infinity once that passes `bound`.

    In the arena a bucket has its clique, with its own node slowest; its message; and the message's beliefs.
    """
    for b in range(count):
        g.bucket[g.nodes[b]], g.first[b] = b, -1
    for t in range(shared):
        _drop_into_bucket(g, t)
    cells, listed, end = 0, 0, g.starts[shared]
    for b in range(count - 1, -1, -1):
        own, v, width, t = shared + count - 1 - b, g.nodes[b], 1.0, g.first[b]
        while t >= 0:
            for i in range(g.starts[t], g.starts[t + 1]):
                u = g.members[i]
                if u == v:
                    g.own_stride[t] = g.strides[i]
                elif not g.scratch[u]:
                    g.scratch[u], g.members[end], g.strides[end] = 1, u, int(min(width, bound))
                    width *= sizes[u]
                    end += 1
            t = g.following[t]
        g.starts[own + 1] = end
        for i in range(g.starts[own], end):
            g.scratch[g.members[i]] = 0
        if cells + width * sizes[v] > bound or end - g.starts[own] > _WIDEST_SEPARATOR:
            return math.inf
        g.width[b], t = int(width), g.first[b]
        while t >= 0:
            g.listed_at[t], t = listed, g.following[t]
            listed += g.width[b]
        g.source[own] = cells + g.width[b] * sizes[v]
        cells = g.source[own] + 2 * g.width[b]
        if b > 0:
            _drop_into_bucket(g, own)
    return float(max(cells, listed))


def reorder(
    sizes: Ints, nodes: Ints, bucket: Ints, starts: Ints, members: Ints, keep_first: bool, bound: float
) -> None:
    """Search for a good order, for a group whose loops make the first one dear."""
    count = len(nodes)
    before, local_sizes, late, places = ints(count, 0), ints(count, 0), ints(count, 0), ints(starts[-1], 0)
    for b in range(count):
        # The search would leave out a node with one state.
        before[b], local_sizes[b] = nodes[b], max(sizes[nodes[b]], 2)
    for i in range(len(places)):
        places[i] = bucket[members[i]]
    late[0] = keep_first
    order = find_order(local_sizes, starts, places, late, bound, _STEP_COST, _MOST_STEPS)
    if order.cells <= bound:
        for b in range(count):
            nodes[count - 1 - b] = before[order.variables[b]]


# A plain `kernel` would inherit its caller's ban on allocating.
MARKED.append((reorder, {"_nrt": True, "forceinline": False}))
