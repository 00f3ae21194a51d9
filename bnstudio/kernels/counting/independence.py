"""The G² statistic of two columns, given others."""

import math

import numpy as np

from bnstudio.kernels.counting.cells import CHUNK, count, offsets
from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints, Offsets, Shorts, ints, loop
from bnstudio.progress import CANCELLED

STATISTIC, FREEDOM, ROWS, MEAN = range(4)
RESULTS = 4
# A cell that expects more rows than this is near enough to normal. One that expects fewer hardly reaches 64.
_MANY = 10
_COUNT_LOGS = np.arange(64) * np.log(np.maximum(np.arange(64), 1))


@loop
def _mean_by_chance(down: int, across: int, total: int) -> float:
    """What a cell with these margins adds to G² on average, if its count is hypergeometric."""
    expected = down * across / total
    if expected > _MANY:
        spread = (1 - down / total) * (1 - across / total) * total / (total - 1)
        skew = (1 - 2 * down / total) * (1 - 2 * across / total)
        return spread * (1 + (spread / 2 - skew / 3) / expected)
    rest, weight, weights, logs = total - down - across, 1.0, 0.0, 0.0
    for number in range(max(-rest, 0), len(_COUNT_LOGS)):
        weights, logs = weights + weight, logs + weight * _COUNT_LOGS[number]
        weight *= (down - number) * (across - number) / ((number + 1) * (rest + number + 1))
        if weight < 1e-6 * weights:
            break
    return 2 * (logs / weights - expected * math.log(expected))


@loop
def _add_stratum(table: Offsets, down: Ints, across: Ints, result: Floats) -> None:
    """States that never occur in a stratum give it no degrees of freedom."""
    total, seen_down, seen_across = 0, 0, 0
    for j in range(len(across)):
        across[j] = 0
    for i in range(len(down)):
        down[i] = 0
        for j in range(len(across)):
            cell = table[i * len(across) + j]
            seen_across += cell > 0 and across[j] == 0
            down[i], across[j] = down[i] + cell, across[j] + cell
        total, seen_down = total + down[i], seen_down + (down[i] > 0)
    result[ROWS] += total
    if seen_down > 1 and seen_across > 1:
        for i in range(len(down)):
            for j in range(len(across)):
                cell = table[i * len(across) + j]
                if cell:
                    result[STATISTIC] += 2 * cell * math.log(cell * total / (down[i] * across[j]))
                if down[i] and across[j]:
                    result[MEAN] += _mean_by_chance(down[i], across[j], total)
        result[FREEDOM] += (seen_down - 1) * (seen_across - 1)


def g_squared(
    codes: Codes,
    sizes: Ints,
    set_in: Shorts,
    scope_starts: Ints,
    scopes: Ints,
    results: Floats,
    watch: Floats,
) -> None:
    """Add the RESULTS for each scope, whose last two members are tested, on its complete rows."""
    scratch, down, across = offsets(2 * CHUNK), ints(MISSING, 0), ints(MISSING, 0)
    for t in range(len(scope_starts) - 1):
        if watch[CANCELLED]:
            return
        members, cells = scopes[scope_starts[t] : scope_starts[t + 1]], 1
        for member in members:
            cells *= sizes[member]
        counts, height, width = offsets(cells + 1), sizes[members[-2]], sizes[members[-1]]
        count(codes, sizes, members, set_in, scratch, counts)
        for start in range(0, cells, height * width):
            _add_stratum(counts[start:], down[:height], across[:width], results[RESULTS * t :])
