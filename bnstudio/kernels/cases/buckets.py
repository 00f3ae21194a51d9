"""Elimination within one group: up to its first node, then down for expected counts or for a draw.

Each clique is kept, because with it the way down is one multiplication, and a draw is one look-up.
"""

import math

import numpy as np

from bnstudio.kernels.cases.groups import Group
from bnstudio.kernels.exact.arithmetic import gather, one, times
from bnstudio.kernels.marks import Codes, Floats, Ints, Offsets, inlined, loop
from bnstudio.progress import CANCELLED


@inlined
def _lone_cell(g: Group, i: int, state: int) -> np.uint64:
    """Unsigned, which spares the test for an index that counts from the end."""
    return np.uint64(g.lone_cells[np.uint64(i)] + state * g.lone_strides[np.uint64(i)])


@inlined
def _list_offsets(sizes: Ints, g: Group, t: int, own: int, offsets: Offsets) -> None:
    """Where table `t` has each cell of the message `own`."""
    for i in range(g.starts[t], g.starts[t + 1]):
        g.scratch[g.members[i]] = g.strides[i]
    offsets[0] = 0
    for i in range(g.starts[own], g.starts[own + 1]):
        u, length = g.members[i], g.strides[i]
        later, stride = offsets[length:], g.scratch[u]
        for state in range(sizes[u] - 1):
            shifted, shift = later[state * length :], (state + 1) * stride
            for j in range(length):
                shifted[j] = offsets[j] + shift
    for i in range(g.starts[t], g.starts[t + 1]):
        g.scratch[g.members[i]] = 0


@loop
def _sum_logarithms(clique: Floats, message: Floats) -> None:
    """The message stays in logarithms. The clique becomes its node's plain probabilities given the rest."""
    width = len(message)
    for j in range(width):
        peak, total, cell = -math.inf, 0.0, j
        while cell < len(clique):
            peak, cell = max(peak, clique[cell]), cell + width
        for state in range(len(clique) // width):
            cell = state * width + j
            clique[cell] = math.exp(clique[cell] - peak) if peak > -math.inf else 0.0
            total += clique[cell]
        for state in range(len(clique) // width):
            clique[state * width + j] /= max(total, 1.0)
        message[j] = peak + math.log(total)


@inlined
def collect(
    sizes: Ints, g: Group, count: int, shared: int, values: Floats, logs: bool, arena: Floats,
    listed: Offsets, watch: Floats,
) -> float:  # fmt: skip
    """Pass messages up, and return the total. With `logs`, that and the `values` are logarithms."""
    for b in range(count - 1, -1, -1):
        if watch[CANCELLED]:
            break
        own, v, width = shared + count - 1 - b, g.nodes[b], g.width[b]
        clique, message = arena[g.source[own] - width * sizes[v] : g.source[own]], arena[g.source[own] :]
        for state in range(sizes[v]):
            weight, part = one(logs), clique[state * width :]
            for i in range(g.lone_first[v], g.lone_end[v]):
                weight = times(weight, values[_lone_cell(g, i, state)], logs)
            for j in range(width):
                part[j] = weight
        t = g.first[b]
        while t >= 0 and not watch[CANCELLED]:
            offsets, table = listed[g.listed_at[t] :], (values if t < shared else arena)[g.source[t] :]
            _list_offsets(sizes, g, t, own, offsets)
            for state in range(sizes[v]):
                part = clique[state * width : (state + 1) * width]
                gather(part, part, table[state * g.own_stride[t] :], offsets, logs)
            t = g.following[t]
        if logs:
            _sum_logarithms(clique, message[:width])
        else:
            for j in range(width):
                total = 0.0
                for state in range(sizes[v]):
                    total += clique[state * width + j]
                message[j] = total
    return float(arena[g.source[shared + count - 1]])


@inlined
def add_counts(
    sizes: Ints, g: Group, count: int, shared: int, logs: bool, arena: Floats, listed: Offsets,
    counts: Floats, watch: Floats,
) -> None:  # fmt: skip
    """Pass beliefs down, and add each family's posterior to its counts."""
    arena[g.source[shared + count - 1] + 1] = 1.0
    for b in range(count):
        if watch[CANCELLED]:
            break
        own, v, width = shared + count - 1 - b, g.nodes[b], g.width[b]
        message, belief = arena[g.source[own] :], arena[g.source[own] + width :]
        clique = arena[g.source[own] - width * sizes[v] :]
        for j in range(0 if logs else width):
            belief[j] = belief[j] / message[j] if message[j] > 0 else 0.0
        for state in range(sizes[v]):
            part, marginal = clique[state * width :], 0.0
            for j in range(width):
                part[j] *= belief[j]
                marginal += part[j]
            for i in range(g.lone_first[v], g.lone_end[v]):
                counts[_lone_cell(g, i, state)] += marginal
        t = g.first[b]
        while t >= 0:
            offsets, table = listed[g.listed_at[t] :], counts[g.source[t] if t < shared else 0 :]
            if t >= shared:
                cells = g.width[shared + count - 1 - t]
                table = arena[g.source[t] + cells :]
                for j in range(cells):
                    table[j] = 0.0
            for state in range(sizes[v]):
                part, sink = clique[state * width :], table[state * g.own_stride[t] :]
                for j in range(width):
                    sink[offsets[j]] += part[j]
            t = g.following[t]


@inlined
def draw(
    sizes: Ints, g: Group, count: int, shared: int, arena: Floats, chances: Floats, drawn: Codes, row: int
) -> None:
    """Draw the group's states into a row, each node given those before it, by one of `chances` each."""
    for b in range(count):
        own, v, width = shared + count - 1 - b, g.nodes[b], g.width[b]
        cell = g.source[own] - width * sizes[v]
        for i in range(g.starts[own], g.starts[own + 1]):
            cell += drawn[g.members[i], row] * g.strides[i]
        total = 0.0
        for state in range(sizes[v]):
            total += arena[cell + state * width]
        left = chances[b] * total
        for state in range(sizes[v]):
            # Rounding may leave a little over, which must not go to an impossible state.
            if arena[cell + state * width] > 0 and left >= 0:
                drawn[v, row] = state
            left -= arena[cell + state * width]
