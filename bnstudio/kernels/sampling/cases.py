"""Writes samples out as rows of a table."""

import math

import numpy as np

from bnstudio.kernels.marks import MISSING, Codes, Ints
from bnstudio.kernels.sampling.lanes import LANES, WHOLE, Lanes, random_bits
from bnstudio.kernels.sampling.programs import DRAW, reject, run
from bnstudio.kernels.sampling.streams import REJECTING, Sampler


def write_cases(
    sampler: Sampler, lanes: Lanes, originals: Ints, missing: float, key: int, first: int, end: int,
    codes: Codes, row: int,
) -> int:  # fmt: skip
    """Put the kept samples from `first` to `end` into the rows from `row` on, and return the next row.

    `originals` has each remaining state's place among its node's states. `missing` is a share of cells.
    """
    kept, lost_below = np.empty(LANES, np.uint32), np.uint32(missing * WHOLE)
    while first < end:
        count, rows = min(LANES - first % LANES, end - first), 0
        run(sampler.program, sampler.sizes, lanes, key, first, count, DRAW)
        if sampler.kind == REJECTING:
            reject(lanes, key, first, count)
        for lane in range(count):
            kept[rows] = lane
            rows += lanes.log_weights[lane] > -math.inf
        if rows:
            run(sampler.followers, sampler.sizes, lanes, key, first, count, DRAW)
        for v in range(len(codes) if rows else 0):
            cells, drawn = codes[v, row : row + rows], lanes.states[v]
            states = originals[sampler.state_starts[v] : sampler.state_starts[v + 1]]
            if rows == count and states[-1] == len(states) - 1:
                for i in range(rows):
                    cells[i] = drawn[i]
            else:
                for i in range(rows):
                    cells[i] = states[drawn[kept[i]]]
            if lost_below:
                random_bits(np.uint64(key), -2 - v, first, lanes.bits[:rows])
                for i in range(rows):
                    cells[i] = MISSING if lanes.bits[i] < lost_below else cells[i]
        first, row = first + count, row + rows
    return row
