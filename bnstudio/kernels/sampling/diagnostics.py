"""Split R-hat and bulk effective sample size (Vehtari et al. 2021) of being in each state.

Such a series has two values, so normalising or folding its ranks changes neither figure. It is held as bits.
"""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from bnstudio.kernels.marks import Floats, Ints, Words, inlined, ints

Traces = Annotated[NDArray[np.uint16], 3]  # chain, variable, draw
Bits = Annotated[Words, 2]  # a row for each half of a chain
_ONE = np.uint64(1)


@inlined
def _ones_in(x: np.uint64) -> int:
    """The compiler knows this pattern, and makes one instruction of it."""
    x = x - ((x >> _ONE) & np.uint64(0x5555555555555555))
    x = (x & np.uint64(0x3333333333333333)) + ((x >> np.uint64(2)) & np.uint64(0x3333333333333333))
    x = (x + (x >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((x * np.uint64(0x0101010101010101)) >> np.uint64(56)))


@inlined
def _bit(row: Words, i: int) -> int:
    return int(np.int64(row[i >> 6] >> np.uint64(i & 63) & _ONE))


@inlined
def _pairs(row: Words, lag: int) -> int:
    """How often a one is followed by a one, that much later. The last word is empty."""
    later, shift, count = row[lag >> 6 :], np.uint64(lag & 63), 0
    for w in range(len(later) - 1):
        count += _ones_in(row[w] & (later[w] >> shift | later[w + 1] << _ONE << (np.uint64(63) - shift)))
    return count


@inlined
def _covariance(bits: Bits, ones: Ints, overlaps: Ints, n: int, lag: int) -> float:
    """The halves' mean autocovariance. Call it for each lag in turn, from 1: it keeps `overlaps` in step."""
    total = 0.0
    for half in range(len(bits)):
        row, mean = bits[half], ones[half] / n
        overlaps[half] -= _bit(row, lag - 1) + _bit(row, n - lag)
        total += _pairs(row, lag) - mean * overlaps[half] + (n - lag) * mean * mean
    return total / (n * len(bits))


@inlined
def _judge(bits: Bits, ones: Ints, overlaps: Ints, n: int) -> tuple[float, float]:
    halves, mean, within, between = len(bits), 0.0, 0.0, 0.0
    for half in range(halves):
        ones[half] = _pairs(bits[half], 0)
        overlaps[half] = 2 * ones[half]
        mean += ones[half]
        within += ones[half] * (n - ones[half]) / (n * (n - 1) * halves)
    mean /= n * halves
    if mean == 0 or mean == 1:
        return 1.0, float(n * halves)
    for half in range(halves):
        between += (ones[half] / n - mean) ** 2 / (halves - 1)
    variance = within * (n - 1) / n + between
    # Geyer's rule: add the correlations in pairs while those are positive, and never let a pair grow.
    even, odd = 1.0, 1 - (within - _covariance(bits, ones, overlaps, n, 1)) / variance
    time, pair, lag = -1.0, math.inf, 1
    while lag < n - 3 and even + odd > 0:
        pair = min(pair, even + odd)
        time += 2 * pair
        even = 1 - (within - _covariance(bits, ones, overlaps, n, lag + 1)) / variance
        odd = 1 - (within - _covariance(bits, ones, overlaps, n, lag + 2)) / variance
        lag += 2
    time += even if even > 0 or even + odd >= 0 else 0.0
    return math.sqrt(variance / within), n * halves / max(time, 1 / math.log10(n * halves))


def diagnose(
    traces: Traces, draws: int, variables: Ints, state_starts: Ints, r_hats: Floats, effective: Floats
) -> None:
    """For each state of the variables, from the first `draws` of their traces, which are at least four."""
    n, halves = draws // 2, 2 * len(traces)
    ones, overlaps = ints(halves, 0), ints(halves, 0)
    bits = np.empty((halves, n // 64 + 2), np.uint64)
    for i in range(len(variables)):
        first, end = state_starts[variables[i]], state_starts[variables[i] + 1]
        for state in range(first, end):
            if end - first == 2 and state > first:
                r_hats[state], effective[state] = r_hats[first], effective[first]
                continue
            wanted = np.uint16(state - first)
            for half in range(halves):
                trace = traces[half // 2, i, (draws - n) * (half % 2) :][:n]
                for w in range(bits.shape[1]):
                    part, word = trace[64 * w : 64 * w + 64], np.uint64(0)
                    for j in range(len(part)):
                        word |= np.uint64(part[j] == wanted) << np.uint64(j)
                    bits[half, w] = word
            r_hats[state], effective[state] = _judge(bits, ones, overlaps, n)
