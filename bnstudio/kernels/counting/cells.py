"""Finds each row's cell in the table over some columns, and counts the rows in each cell."""

import numpy as np

from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints, Offsets, Shorts, kernel, loop

# So many rows at a time stay in the processor's nearest cache.
CHUNK = 2048
# Neighbouring rows count in separate lanes, so that one need not wait for the other's sum to be stored.
LANES = 4
_UNUSABLE = 1 << 31


@loop
def find_cells(codes: Codes, sizes: Ints, members: Ints, set_in: Shorts, first: int, cells: Offsets) -> int:
    """The cells of the rows from `first` on, the first member slowest. Returns the number of cells.

    A row gets that number, one past the last cell, if a member is missing or the last member was set by an
    intervention. `set_in` has the column that was set in each row, or is empty.
    """
    last, total = first + len(cells), 1
    for i in range(len(cells)):
        cells[i] = 0
    for member in members:
        column, size = codes[member, first:last], np.uint32(sizes[member])
        for i in range(len(cells)):
            cell = np.uint32(cells[i] * size + column[i])
            cells[i] = np.uint32(_UNUSABLE) if (column[i] == MISSING) | (cells[i] == _UNUSABLE) else cell
        total *= sizes[member]
    for i in range(len(cells)):
        cells[i] = min(cells[i], np.uint32(total))
    if len(set_in):
        chosen, child = set_in[first:last], np.int16(members[len(members) - 1])
        for i in range(len(cells)):
            cells[i] = np.uint32(total) if chosen[i] == child else cells[i]
    return total


@loop
def count(
    codes: Codes, sizes: Ints, members: Ints, set_in: Shorts, scratch: Offsets, counts: Offsets
) -> None:
    """Fill `counts`, which has a place for each cell and a last one for the rows left out.

    `scratch` holds two chunks.
    """
    rows, is_small = codes.shape[1], len(counts) * LANES <= CHUNK
    lanes = scratch[CHUNK : CHUNK + len(counts) * LANES] if is_small else counts
    width = np.uint64(LANES if is_small else 1)
    for cell in range(len(lanes)):
        lanes[cell] = 0
    for first in range(0, rows, CHUNK):
        cells = scratch[: min(CHUNK, rows - first)]
        find_cells(codes, sizes, members, set_in, first, cells)
        for i in range(len(cells)):
            lanes[cells[i] * width + (np.uint64(i) & (width - np.uint64(1)))] += 1
    for cell in range(len(counts) if is_small else 0):
        counts[cell] = 0
        for lane in range(LANES):
            counts[cell] += lanes[cell * LANES + lane]


@kernel
def offsets(length: int) -> Offsets:
    return np.empty(length, np.uint32)


def count_tables(
    codes: Codes, sizes: Ints, set_in: Shorts, scope_starts: Ints, scopes: Ints, starts: Ints, tables: Floats
) -> None:
    """Count one table for each scope, laid end to end from `starts`."""
    scratch = offsets(2 * CHUNK)
    for t in range(len(starts) - 1):
        counts = offsets(starts[t + 1] - starts[t] + 1)
        count(codes, sizes, scopes[scope_starts[t] : scope_starts[t + 1]], set_in, scratch, counts)
        for cell in range(len(counts) - 1):
            tables[starts[t] + cell] = counts[cell]
