"""The innermost loops of drawing, each over many samples at once. A sample is a *lane*."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnstudio.kernels.chance import word_at
from bnstudio.kernels.marks import Floats, Offsets, inlined
from bnstudio.kernels.sampling.tables import Tables

States = Annotated[NDArray[np.uint16], 2]
LANES = 256
WHOLE = 2.0**31  # a probability of 1, among `bounds`

_STRIDE = 0x9E3779B1
_SCAN_UP_TO = 4


class Lanes(NamedTuple):
    states: States  # a row for each variable
    log_weights: Floats
    shares: Floats  # the chance of each lane's latest draws
    log_chances: Floats
    shifts: Offsets  # to the version of the tables in use
    rows: Offsets
    bits: Offsets
    room: Floats  # each lane's chances for one variable, and three more numbers


@inlined
def random_bits(key: np.uint64, step: int, first: int, bits: Offsets) -> None:
    """31 bits for each sample from `first` on, that depend on nothing but its number, the key and the step.

    Each round of mixing is a loop of its own, which keeps it in 32 bits, so that eight lanes go at once.
    """
    word = word_at(word_at(key, step), first // LANES)
    x = np.uint32((word >> np.uint64(32)) + np.uint64(first % LANES * _STRIDE))
    for lane in range(len(bits)):
        bits[lane] = x + np.uint32(lane) * np.uint32(_STRIDE)
    for lane in range(len(bits)):
        bits[lane] = (bits[lane] ^ bits[lane] >> 16) * 0x2C1B3C6D + np.uint32(word >> np.uint64(8))
    for lane in range(len(bits)):
        bits[lane] = (bits[lane] ^ bits[lane] >> 15) * 0x297A2D39
    for lane in range(len(bits)):
        bits[lane] = (bits[lane] ^ bits[lane] >> 14) * 0x85EBCA6B
    for lane in range(len(bits)):
        bits[lane] >>= 1


@inlined
def find_rows(tables: Tables, t: int, left_out: int, lanes: Lanes, rows: Offsets) -> None:
    for lane in range(len(rows)):
        rows[lane] = tables.places[t] + lanes.shifts[lane]
    for i in range(tables.starts[t], tables.starts[t + 1] - left_out):
        given, stride = lanes.states[tables.members[i]], np.uint32(tables.strides[i])
        for lane in range(len(rows)):
            rows[lane] += given[lane] * stride


@inlined
def look_up(bounds: Offsets, size: int, rows: Offsets, bits: Offsets, drawn: States) -> None:
    if size <= _SCAN_UP_TO:
        for lane in range(len(rows)):
            drawn[lane] = bits[lane] >= bounds[rows[lane]]
        for s in range(1, size - 1):
            later = bounds[s:]
            for lane in range(len(rows)):
                drawn[lane] += bits[lane] >= later[rows[lane]]
        return
    for lane in range(len(rows)):
        drawn[lane] = 0
    while size > 1:
        half = size // 2
        middle = bounds[half - 1 :]
        for lane in range(len(rows)):
            drawn[lane] += half * (bits[lane] >= middle[np.uint32(rows[lane] + drawn[lane])])
        size -= half


@inlined
def chance_in(bounds: Offsets, row: int, state: int) -> float:
    cell = np.uint32(row + state)
    return (
        float(np.int64(bounds[cell]) - np.int64(bounds[np.uint32(cell - (state > 0))]) * (state > 0)) / WHOLE
    )


@inlined
def rough_chances(room: Floats, size: int, count: int, floor: float) -> None:
    """`to_chances` for all lanes at once. Weights correct any proposal, so a rough exponential will do."""
    peaks, totals, possible = room[size * count :], room[(size + 1) * count :], room[(size + 2) * count :]
    for lane in range(count):
        peaks[lane], totals[lane], possible[lane] = -1e300, 0.0, 0.0
    for s in range(size):
        logs = room[s * count :]
        for lane in range(count):
            peaks[lane] = logs[lane] if logs[lane] > peaks[lane] else peaks[lane]
    for s in range(size):
        logs = room[s * count :]
        for lane in range(count):
            x = 1 + (logs[lane] - peaks[lane]) * (1 / 256)
            x = (x if x > 0.5 else 0.5) if logs[lane] > -math.inf else 0.0
            for _ in range(8):
                x *= x
            logs[lane], totals[lane], possible[lane] = (
                x,
                totals[lane] + x,
                possible[lane] + (1.0 if x else 0.0),
            )
    for lane in range(count):
        totals[lane], possible[lane] = (1 - floor) / totals[lane], floor / possible[lane]
    for s in range(size):
        chances = room[s * count :]
        for lane in range(count):
            chances[lane] = chances[lane] * totals[lane] + possible[lane] if chances[lane] else 0.0


@inlined
def pick_each(room: Floats, size: int, bits: Offsets, drawn: States) -> None:
    count = len(bits)
    left, chosen = room[size * count :], room[(size + 1) * count :]
    for lane in range(count):
        left[lane], chosen[lane] = np.int32(bits[lane]) / WHOLE, 0.0
    for s in range(size):
        chances = room[s * count :]
        for lane in range(count):
            chosen[lane] = float(s) if (chances[lane] > 0) & (left[lane] >= 0) else chosen[lane]
            left[lane] -= chances[lane]
    for lane in range(count):
        drawn[lane] = np.int32(chosen[lane])
