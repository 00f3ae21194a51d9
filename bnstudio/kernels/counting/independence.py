"""The G² statistic of two columns, given others."""

import math

from bnstudio.kernels.counting.cells import CHUNK, count, offsets
from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints, Offsets, Shorts, ints, loop
from bnstudio.progress import CANCELLED

STATISTIC, FREEDOM, ROWS = range(3)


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
    if total:
        for i in range(len(down)):
            for j in range(len(across)):
                cell = table[i * len(across) + j]
                if cell:
                    result[STATISTIC] += 2 * cell * math.log(cell * total / (down[i] * across[j]))
        result[FREEDOM] += (seen_down - 1) * (seen_across - 1)
        result[ROWS] += total


def g_squared(
    codes: Codes,
    sizes: Ints,
    set_in: Shorts,
    scope_starts: Ints,
    scopes: Ints,
    results: Floats,
    watch: Floats,
) -> None:
    """Add three results for each scope, whose last two members are tested, on its complete rows."""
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
            _add_stratum(counts[start:], down[:height], across[:width], results[3 * t :])
