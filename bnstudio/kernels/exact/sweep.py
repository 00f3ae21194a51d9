"""One pass over a bucket's clique, which is never stored: multiply its tables, and add into others.

The clique's variables are split in two. The *block* lists, once, the non-zero cells over some of them,
with each operand's offset at each cell. An odometer runs over the rest and repeats the block.
"""

from typing import NamedTuple

import numpy as np

from bnstudio.kernels.exact.arithmetic import (
    accumulate,
    encode,
    fill,
    gather,
    gather_into,
    one,
    scatter,
    zero,
)
from bnstudio.kernels.exact.factors import Domains, Factors, next_row
from bnstudio.kernels.exact.tree import LONG_BLOCK, SHORT_BLOCK, Tree
from bnstudio.kernels.marks import Floats, Ints, Offsets, floats, inlined, ints, kernel, loop
from bnstudio.progress import CANCELLED

AXES = 64


class Bench(NamedTuple):
    """Working space. An operand is a table that is read at `source`, added into at `sink`, or both."""

    arena: Floats
    source: Ints
    sink: Ints
    base: Ints
    moves: Ints  # whether the odometer changes which of the operand's cells the block meets
    strides: Ints  # AXES for each operand
    offsets: Offsets  # a block's worth for each operand
    weight: Floats
    product: Floats
    total: Floats
    axis_of: Ints
    extent: Ints  # of each axis that is left to the odometer; 1 for an axis in the block
    states: Ints
    least: Floats  # for each table, a floor under its non-zero values


@inlined
def cells_needed(tree: Tree) -> int:
    return tree.arena_cells + 1 + 3 * tree.longest_block + tree.most_offsets // 2 + 1


@kernel
def make_bench(tree: Tree, variables: int, memory: Floats, halves: Offsets) -> Bench:
    """`halves` is a view of `memory`, which has at least `cells_needed`."""
    operands, block, end = tree.most_operands + 1, tree.longest_block, tree.arena_cells + 1
    return Bench(
        memory[:end], ints(operands, 0), ints(operands, 0), ints(operands, 0), ints(operands, 0),
        np.empty(operands * AXES, np.int64), halves[2 * (end + 3 * block) :],
        memory[end:], memory[end + block :], memory[end + 2 * block :],
        ints(variables, 0), ints(AXES, 0), ints(AXES, 0), floats(len(tree.cells), 0.0),
    )  # fmt: skip


@inlined
def set_operand(w: Bench, k: int, scope: Ints, sizes: Ints, axes: int, source: int, sink: int) -> None:
    w.source[k], w.sink[k], w.base[k] = source, sink, 0
    strides = w.strides[k * AXES :]
    for axis in range(axes):
        strides[axis] = 0
    stride = 1
    for j in range(len(scope) - 1, -1, -1):
        strides[w.axis_of[scope[j]]] = stride
        stride *= sizes[scope[j]]


@loop
def _seed(factors: Factors, f: int, domains: Domains, w: Bench, operands: int, pitch: int) -> int:
    """Start the block with the non-zero cells of a factor, and return their number."""
    sizes, slots = domains
    scope = factors.scopes[factors.scope_starts[f] : factors.scope_starts[f + 1]]
    last = scope[-1]
    column_slots = slots[factors.state_starts[last] :]
    cell_starts = factors.cell_starts[factors.row_starts[f] :]
    length = 0
    row = next_row(factors, scope, slots, w.states, -1)
    while row >= 0:
        start, stop = cell_starts[row], cell_starts[row + 1]
        values, columns = factors.values[start:stop], factors.columns[start:stop]
        # Operand 0 holds the columns until its own turn, which comes last.
        weight, found = w.weight[length:], w.offsets[length:]
        kept = 0
        for i in range(len(columns)):
            slot = column_slots[columns[i]]
            if slot >= 0:
                weight[np.uint64(kept)], found[np.uint64(kept)] = values[i], slot
                kept += 1
        if kept:
            for k in range(operands - 1, -1, -1):
                strides, offsets = w.strides[k * AXES :], w.offsets[k * pitch + length :]
                base = 0
                for j in range(len(scope) - 1):
                    # A settled variable has slot 0, so its leftover axis does no harm.
                    base += slots[w.states[j]] * strides[w.axis_of[scope[j]]]
                step = strides[w.axis_of[last]]
                for i in range(kept):
                    offsets[i] = base + found[i] * step
            length += kept
        row = next_row(factors, scope, slots, w.states, row)
    for v in scope:
        if sizes[v] > 1:
            w.extent[w.axis_of[v]] = 1
    return length


@loop
def _widen(w: Bench, axis: int, operands: int, pitch: int, length: int) -> int:
    """Take an axis into the block."""
    for state in range(1, w.extent[axis]):
        copy = w.weight[state * length :]
        for i in range(length):
            copy[i] = w.weight[i]
    for k in range(operands):
        offsets = w.offsets[k * pitch :]
        for state in range(1, w.extent[axis]):
            shifted, shift = offsets[state * length :], state * w.strides[k * AXES + axis]
            for i in range(length):
                shifted[i] = offsets[i] + shift
    length *= w.extent[axis]
    w.extent[axis] = 1
    return int(length)


@loop
def _drop_zeros(w: Bench, operands: int, pitch: int, length: int, logs: bool) -> int:
    nothing, kept = zero(logs), 0
    for i in range(length):
        if w.weight[i] != nothing:
            if kept < i:
                w.weight[kept] = w.weight[i]
                for k in range(operands):
                    w.offsets[k * pitch + kept] = w.offsets[k * pitch + i]
            kept += 1
    return kept


@loop
def _repeat(
    w: Bench, axes: int, operands: int, pitch: int, length: int, repeats: int, keep_total: bool,
    logs: bool, maximise: bool, cancel: Floats,
) -> None:  # fmt: skip
    """Run the odometer. `w.total` receives the block's sum over it, if wanted."""
    arena, product, total = w.arena, w.product[:length], w.total[:length]
    fill(total, zero(logs))
    for axis in range(axes):
        w.states[axis] = 0
    # In the usual case the last source and the last sink share one loop.
    fused = last = -1
    for k in range(operands):
        fused = k if w.moves[k] and w.source[k] >= 0 else fused
        last = k if w.moves[k] and w.sink[k] >= 0 else last
    if logs or maximise or last < 0:
        fused = -1
    for _ in range(repeats):
        if cancel[CANCELLED]:
            return
        values = w.weight[:length]
        for k in range(operands):
            if w.moves[k] and w.source[k] >= 0 and k != fused:
                gather(product, values, arena[w.source[k] + w.base[k] :], w.offsets[k * pitch :], logs)
                values = product
        if fused >= 0:
            source, sink = arena[w.source[fused] + w.base[fused] :], arena[w.sink[last] + w.base[last] :]
            gather_into(product, values, source, w.offsets[fused * pitch :], sink, w.offsets[last * pitch :])
            values = product
        for k in range(operands):
            if w.moves[k] and w.sink[k] >= 0 and (fused < 0 or k != last):
                scatter(values, arena[w.sink[k] + w.base[k] :], w.offsets[k * pitch :], logs, maximise)
        if keep_total:
            accumulate(values, total, logs)
        for axis in range(axes - 1, -1, -1):
            if w.extent[axis] > 1:
                w.states[axis] += 1
                step = 1 if w.states[axis] < w.extent[axis] else 1 - w.extent[axis]
                for k in range(operands):
                    w.base[k] += step * w.strides[k * AXES + axis]
                if step == 1:
                    break
                w.states[axis] = 0


@loop
def sweep(
    factors: Factors, domains: Domains, w: Bench, driver: int, axes: int, operands: int, pitch: int,
    logs: bool, maximise: bool, cancel: Floats,
) -> None:  # fmt: skip
    """Add the product of the driver and the sources into the sinks. `w.extent` holds the axes' sizes."""
    if driver >= 0:
        length = _seed(factors, driver, domains, w, operands, pitch)
        if logs:
            for i in range(length):
                w.weight[i] = encode(w.weight[i], logs)
    else:
        w.weight[0] = one(logs)
        for k in range(operands):
            w.offsets[k * pitch] = 0
        length = _widen(w, 0, operands, pitch, 1)
    repeats = 1
    for axis in range(axes):
        repeats *= w.extent[axis]
    for axis in range(axes - 1, 0, -1):
        extent = w.extent[axis]
        if extent > 1 and length * extent <= LONG_BLOCK and (length < SHORT_BLOCK or repeats >= 16 * extent):
            length = _widen(w, axis, operands, pitch, length)
            repeats //= extent

    # What the odometer leaves alone is multiplied in, or added into, only once.
    arena, weight = w.arena, w.weight[:length]
    still_sinks = False
    for k in range(operands):
        w.moves[k] = 0
        for axis in range(axes if repeats > 1 else 0):
            w.moves[k] |= w.extent[axis] > 1 and w.strides[k * AXES + axis] != 0
        if not w.moves[k]:
            still_sinks |= w.sink[k] >= 0
            if w.source[k] >= 0:
                gather(weight, weight, arena[w.source[k] :], w.offsets[k * pitch :], logs)
    if repeats > 1:
        length = _drop_zeros(w, operands, pitch, length, logs)
        _repeat(w, axes, operands, pitch, length, repeats, still_sinks, logs, maximise, cancel)
        weight = w.total[:length]
    for k in range(operands):
        if w.sink[k] >= 0 and not w.moves[k]:
            scatter(weight, arena[w.sink[k] :], w.offsets[k * pitch :], logs, maximise)
