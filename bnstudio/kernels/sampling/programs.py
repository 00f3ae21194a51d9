"""Draws variables one after another, each for many samples at once.

Every independent sampler is such a program: only the tables differ.
"""

import math
from typing import NamedTuple

import numpy as np

from bnstudio.kernels.exact.arithmetic import fill, gather, log_plus
from bnstudio.kernels.marks import Floats, Ints, Offsets, inlined, loop
from bnstudio.kernels.sampling.choosing import pick, to_chances
from bnstudio.kernels.sampling.lanes import (
    WHOLE,
    Lanes,
    chance_in,
    find_rows,
    look_up,
    pick_each,
    random_bits,
    rough_chances,
)
from bnstudio.kernels.sampling.tables import Tables

# Draw; draw and leave the last step's chances in `room`; draw evenly among the possible states;
# or only weigh the states that are there.
DRAW, SHOW, SPREAD, WEIGH = range(4)

_SHARE_IN_RANGE = 1e-150


class Program(NamedTuple):
    """A step with one table draws from its row of `bounds`. One with more adds their rows of logarithms.

    An inexact proposal has `versions` of its tables, laid end to end. Then a weight is also divided by the
    sample's chance under their mixture.
    """

    variables: Ints
    firsts: Ints  # step -> its tables, in each of which its variable is last
    ends: Ints
    tables: Tables
    bounds: Offsets  # running sums along each row
    floors: Floats  # step -> the share of its draws that is spread evenly
    gains: Tables  # logarithms that add up to a sample's weight
    versions: Floats  # the share of the samples that each draws


def fill_bounds(program: Program, sizes: Ints, shift: int, logs: bool) -> None:
    """From one version of the tables, which hold probabilities or `logs`."""
    tables, room = program.tables, np.empty(2**16)
    for step in range(len(program.variables)):
        t, size = program.firsts[step], sizes[program.variables[step]]
        if program.ends[step] > t + 1:
            continue
        chances = room[:size]
        for row in range(shift + tables.places[t], shift + tables.places[t + 1], size):
            values, bounds = tables.values[row:], program.bounds[row:]
            for s in range(size):
                chances[s] = values[s]
            if logs:
                to_chances(chances, program.floors[step])
            for s in range(1, size):
                chances[s] += chances[s - 1]
            scale = WHOLE / chances[-1] if chances[-1] > 0 else 0.0
            for s in range(size):
                bounds[s] = np.uint32(chances[s] * scale + 0.5)


@inlined
def _work_out(program: Program, step: int, size: int, lanes: Lanes, count: int, mode: int) -> None:
    """Leave the chances in the room, state by state."""
    first, end, rows, room = program.firsts[step], program.ends[step], lanes.rows[:count], lanes.room
    fill(room[: size * count], 0.0)
    for t in range(first, end):
        find_rows(program.tables, t, 1, lanes, rows)
        for s in range(size):
            sums, logs = room[s * count : (s + 1) * count], program.tables.values[s:]
            if end - first > 1:
                gather(sums, sums, logs, rows, True)
                continue
            for lane in range(count):
                chance = chance_in(program.bounds, rows[lane], s)
                sums[lane] = (0.0 if chance else -math.inf) if mode == SPREAD else chance
    if end - first > 1 or mode == SPREAD:
        rough_chances(room, size, count, 1.0 if mode == SPREAD else program.floors[step])


@inlined
def _fold_shares(shares: Floats, log_weights: Floats, below: float) -> None:
    for lane in range(len(shares)):
        if shares[lane] < below:
            log_weights[lane] -= math.log(shares[lane])
            shares[lane] = 1.0


@loop
def _take_steps(
    program: Program, sizes: Ints, lanes: Lanes, key: int, first: int, count: int, mode: int
) -> None:
    """For an inexact proposal, each weight becomes one over the chance of its lane's states."""
    rows, bits, shares = lanes.rows[:count], lanes.bits[:count], lanes.shares[:count]
    log_weights, weighed = lanes.log_weights[:count], count if len(program.versions) else 0
    fill(shares, 1.0)
    fill(log_weights, 0.0)
    for step in range(len(program.variables)):
        v = program.variables[step]
        size, drawn = sizes[v], lanes.states[v]
        if mode != WEIGH:
            random_bits(np.uint64(key), v, first, bits)
        if program.ends[step] - program.firsts[step] > 1 or mode in (SHOW, SPREAD):
            _work_out(program, step, size, lanes, count, mode)
            if mode != WEIGH:
                pick_each(lanes.room, size, bits, drawn)
            for lane in range(weighed):
                shares[lane] *= lanes.room[np.uint64(drawn[lane] * count + lane)]
        else:
            find_rows(program.tables, program.firsts[step], 1, lanes, rows)
            if mode == DRAW:
                look_up(program.bounds, size, rows, bits, drawn)
            for lane in range(weighed):
                shares[lane] *= chance_in(program.bounds, rows[lane], drawn[lane])
        if step % 8 == 7:
            _fold_shares(shares[:weighed], log_weights, _SHARE_IN_RANGE)
    _fold_shares(shares[:weighed], log_weights, 1.0)


@loop
def run(program: Program, sizes: Ints, lanes: Lanes, key: int, first: int, count: int, mode: int) -> None:
    """Make the samples from `first` on, within one multiple of LANES, and weigh them."""
    shifts, rows, log_weights = lanes.shifts[:count], lanes.rows[:count], lanes.log_weights[:count]
    versions, cells, log_chances = program.versions, program.tables.places[-1], lanes.log_chances[:count]
    random_bits(np.uint64(key), len(sizes), first, shifts)
    for lane in range(count):
        shifts[lane] = pick(versions, shifts[lane] / WHOLE) * cells
    _take_steps(program, sizes, lanes, key, first, count, mode)
    fill(log_chances, -math.inf)
    for turn in range(1, len(versions) + 1 if mode in (DRAW, WEIGH) else 0):
        for lane in range(count):
            version = shifts[lane] // cells
            log_chances[lane] = log_plus(log_chances[lane], math.log(versions[version]) - log_weights[lane])
            shifts[lane], log_weights[lane] = (version + 1) % len(versions) * cells, -log_chances[lane]
        if turn < len(versions):
            _take_steps(program, sizes, lanes, key, first, count, WEIGH)
    for lane in range(count):
        shifts[lane] = 0
    for t in range(len(program.gains.places) - 1):
        find_rows(program.gains, t, 0, lanes, rows)
        gather(log_weights, log_weights, program.gains.values, rows, True)
    for lane in range(count if mode != WEIGH else 0):
        # A draw from a row without a possible state has no chance, and so no weight.
        log_weights[lane] = log_weights[lane] if log_weights[lane] < math.inf else -math.inf


@loop
def reject(lanes: Lanes, key: int, first: int, count: int) -> None:
    """Keep each sample with its weight as the chance: the weight becomes 1 or 0."""
    random_bits(np.uint64(key), -1, first, lanes.bits[:count])
    for lane in range(count):
        log_weight = lanes.log_weights[lane]
        if -math.inf < log_weight < 0:
            lanes.log_weights[lane] = (
                0.0 if lanes.bits[lane] + 0.5 < math.exp(log_weight) * WHOLE else -math.inf
            )
