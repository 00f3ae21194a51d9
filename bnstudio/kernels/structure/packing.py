"""Counts a family against every other column in one pass over the rows.

Each row is kept as a run of four-bit counters, one for each state of each column, which hold 1 at the row's
own states. Adding rows as 64-bit words then adds sixteen counters at a time. One count of each column
follows from the rest and has no counter: that of its missing cells if it has any, else of its first state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnstudio.kernels.counting.cells import CHUNK, LANES, find_cells
from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints, Offsets, Shorts, Words, loop
from bnstudio.progress import CANCELLED

Bytes = NDArray[np.uint8]

COUNTERS_IN_A_WORD, WORDS_AT_ONCE = 16, 4
# Of a block, on average: each cell costs as much as several rows.
_LEAST_ROWS_IN_A_CELL = 32
_LOW, _FOUR, _FIFTEEN, _LANES = np.uint64(0x0F0F0F0F0F0F0F0F), np.uint64(4), np.uint64(15), np.uint64(LANES)
_0, _1, _2, _3 = np.uint64(0), np.uint64(1), np.uint64(2), np.uint64(3)


class Rows(NamedTuple):
    """The cases, and room to count them."""

    codes: Codes
    sizes: Ints
    gaps: Ints  # 1 for a column with missing cells
    set_in: Shorts
    counter_starts: Ints  # of each column
    words: int  # for each row; 0 where the rows are not packed
    block: int  # so many rows are counted at a time
    packed: Words
    overall: Offsets  # each counter's sum over all rows
    cells: Offsets  # of each row
    picked: Offsets
    grouped: Offsets
    ends: Offsets
    sums: Words
    sum_bytes: Bytes  # the same memory


@loop
def _add_rows(rows: Rows, chosen: Offsets, totals: Offsets) -> None:
    """Add these rows' counters to `totals`: 15 rows fit in four bits, and 255 in a byte."""
    stride = np.uint64(rows.words)
    for first in range(0, len(chosen), 255):
        last = np.uint64(min(first + 255, len(chosen)))
        for word in range(0, rows.words, WORDS_AT_ONCE):
            packed, out, taken = rows.packed[word:], rows.sums[2 * word :], np.uint64(first)
            low_a = low_b = low_c = low_d = high_a = high_b = high_c = high_d = _0
            while taken < last:
                a = b = c = d = _0
                end = min(taken + _FIFTEEN, last)
                while taken < end:
                    place = chosen[taken] * stride
                    a, b = a + packed[place], b + packed[place + _1]
                    c, d = c + packed[place + _2], d + packed[place + _3]
                    taken += _1
                low_a, high_a = low_a + (a & _LOW), high_a + (a >> _FOUR & _LOW)
                low_b, high_b = low_b + (b & _LOW), high_b + (b >> _FOUR & _LOW)
                low_c, high_c = low_c + (c & _LOW), high_c + (c >> _FOUR & _LOW)
                low_d, high_d = low_d + (d & _LOW), high_d + (d >> _FOUR & _LOW)
            out[0], out[1], out[2], out[3] = low_a, high_a, low_b, high_b
            out[4], out[5], out[6], out[7] = low_c, high_c, low_d, high_d
        sum_bytes = rows.sum_bytes
        for i in range(len(totals)):
            totals[i] += sum_bytes[i]


@loop
def pack(rows: Rows, watch: Floats) -> None:
    """Fill `packed` and `overall`, which start as zeros. `sums` lends room for each state's word and bit."""
    count, packed, stride = rows.codes.shape[1], rows.packed, np.uint64(rows.words)
    word_of, bit_of = rows.sums[: MISSING + 1], rows.sums[MISSING + 1 :]
    for first in range(0, count, 512):
        if watch[CANCELLED]:
            return
        for v in range(len(rows.sizes)):
            word_of[0] = word_of[MISSING] = bit_of[0] = bit_of[MISSING] = _0
            for counter in range(rows.counter_starts[v], rows.counter_starts[v + 1]):
                state = counter - rows.counter_starts[v] + 1 - rows.gaps[v]
                word_of[state] = counter // COUNTERS_IN_A_WORD
                bit_of[state] = 1 << (8 * (counter % 8) + 4 * (counter // 8 % 2))
            place = np.uint64(first) * stride
            for code in rows.codes[v, first : first + 512]:
                packed[place + word_of[code]] |= bit_of[code]
                place += stride
    for row in range(count):
        rows.grouped[row] = row
    _add_rows(rows, rows.grouped, rows.overall)


@loop
def _group(rows: Rows, first: int, last: int, skipped: int, ends: Offsets) -> None:
    """Sort some rows by cell into `grouped`, but for those of one cell; `ends` has LANES for each cell."""
    cells, picked, grouped, taken = rows.cells, rows.picked, rows.grouped, _0
    for row in range(first, last):
        picked[taken] = row
        taken += np.uint64(cells[np.uint64(row)] != skipped)
    for lane in range(len(ends)):
        ends[lane] = 0
    for row in picked[:taken]:
        ends[cells[row] * _LANES + row % _LANES] += 1
    start = 0
    for lane in range(len(ends)):
        ends[lane], start = start, start + ends[lane]
    for row in picked[:taken]:
        lane = cells[row] * _LANES + row % _LANES
        grouped[ends[lane]] = row
        ends[lane] += 1


@loop
def _fetch(rows: Rows, first: int, last: int) -> None:
    """Bring these rows into the cache. From memory, reading in order is several times faster than by cell."""
    packed, total = rows.packed[first * rows.words : last * rows.words], _0
    for line in range(len(packed) // 8):
        total += packed[8 * line]
    rows.sums[0] = total  # or the compiler would drop the loop


@loop
def count_against_all(rows: Rows, members: Ints, counts: Offsets, totals: Offsets) -> None:
    """Fill `counts` as `cells.count` does, and `totals` with each of those cells' sums of counters."""
    width, size = len(rows.overall), len(rows.cells)
    for first in range(0, size, CHUNK):
        find_cells(rows.codes, rows.sizes, members, rows.set_in, first, rows.cells[first : first + CHUNK])
    # The fullest cell, judged by a sample, is not counted: it has what the others leave.
    for cell in range(len(counts)):
        counts[cell] = 0
    fullest = 0
    for row in range(0, size, size // 128 + 1):
        counts[rows.cells[row]] += 1
        if counts[rows.cells[row]] > counts[fullest]:
            fullest = np.int64(rows.cells[row])  # type: ignore[assignment]
    for cell in range(len(counts)):
        counts[cell] = 0
    for i in range(len(counts) * width):
        totals[i] = 0
    block = max(rows.block, _LEAST_ROWS_IN_A_CELL * len(counts))
    for first in range(0, size, block):
        last, start = min(first + block, size), 0
        _group(rows, first, last, fullest, rows.ends[: LANES * len(counts)])
        if size > block:
            _fetch(rows, first, last)
        for cell in range(len(counts)):
            end = np.int64(rows.ends[LANES * cell + LANES - 1])
            counts[cell] += end - start
            _add_rows(rows, rows.grouped[start:end], totals[cell * width : (cell + 1) * width])
            start = end  # type: ignore[assignment]
    rest, counts[fullest] = totals[fullest * width : (fullest + 1) * width], size
    for i in range(width):
        rest[i] = rows.overall[i]
    for cell in range(len(counts)):
        if cell != fullest and counts[cell]:
            own = totals[cell * width : (cell + 1) * width]
            counts[fullest] -= counts[cell]
            for i in range(width):
                rest[i] -= own[i]
