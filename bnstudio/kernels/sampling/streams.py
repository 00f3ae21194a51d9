"""Advances one stream of samples, and adds them to its tally. Streams share nothing that changes."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from bnstudio.kernels.marks import Floats, Ints, inlined
from bnstudio.kernels.sampling.choosing import largest
from bnstudio.kernels.sampling.moves import Chain, Moves, walk
from bnstudio.kernels.sampling.programs import DRAW, LANES, Lanes, Program, States, reject, run

WEIGHING, REJECTING, WALKING = range(3)
BATCHES = 16
# Weights are kept as multiples of exp(scale), so that neither they nor their squares leave the range.
SCALE, SQUARES, KEPT = TOTALS = range(3)
_HEADROOM = 50.0


class Sampler(NamedTuple):
    kind: int
    sizes: Ints
    state_starts: Ints
    tallied: Ints  # the variables that are drawn at all
    program: Program  # for a chain, its proposal
    followers: Program  # the variables below which nothing is known
    moves: Moves


class Tally(NamedTuple):
    sums: Annotated[Floats, 2]  # the weight in each state and batch, then in each whole batch
    totals: Floats
    batch_length: int  # of a chain's batches. With 0 the samples are dealt out in turn.
    trace: States  # a row for each tallied variable
    traced_weights: Floats  # logarithms
    trace_step: int


@inlined
def _rescale(tally: Tally, peak: float) -> None:
    if peak > tally.totals[SCALE] + _HEADROOM:
        factor = math.exp(tally.totals[SCALE] - peak)
        for state in range(len(tally.sums)):
            for batch in range(BATCHES):
                tally.sums[state, batch] *= factor
        tally.totals[SCALE], tally.totals[SQUARES] = peak, tally.totals[SQUARES] * factor * factor


@inlined
def _add(sampler: Sampler, lanes: Lanes, tally: Tally, log_weights: Floats, first: int) -> None:
    _rescale(tally, largest(log_weights))
    weights, batches, scale, whole = lanes.shares, lanes.rows, tally.totals[SCALE], tally.sums[-1]
    for lane in range(len(log_weights)):
        batch = (first + lane) // tally.batch_length if tally.batch_length else (first + lane) % BATCHES
        weight = 0.0
        if log_weights[lane] > -math.inf:
            weight = math.exp(log_weights[lane] - scale) if log_weights[lane] != scale else 1.0
            tally.totals[KEPT] += 1
        weights[lane], batches[lane] = weight, batch
        whole[batch] += weight
        tally.totals[SQUARES] += weight * weight
    traced = range(-first % tally.trace_step, len(log_weights) if len(tally.trace) else 0, tally.trace_step)
    place = (first + tally.trace_step - 1) // tally.trace_step
    for i in range(len(sampler.tallied)):
        v = sampler.tallied[i]
        drawn, sums = lanes.states[v], tally.sums[sampler.state_starts[v] :]
        for lane in range(len(log_weights)):
            sums[drawn[lane], batches[lane]] += weights[lane]
        for j, lane in enumerate(traced):
            tally.trace[i, place + j] = drawn[lane]
    for j, lane in enumerate(traced):
        tally.traced_weights[place + j] = log_weights[lane]


def advance(
    sampler: Sampler, chain: Chain, lanes: Lanes, tally: Tally, key: int, first: int, end: int
) -> None:
    """Make the stream's samples from `first` to `end`. Those before 0 are a chain's burn-in."""
    log_weights = np.empty(LANES)
    while first < end:
        count = min(LANES - first % LANES, end - first)
        if sampler.kind == WALKING:
            walk(sampler.moves, sampler.program, sampler.sizes, chain, lanes, key, first, count)
        else:
            run(sampler.program, sampler.sizes, lanes, key, first, count, DRAW)
        if sampler.kind == REJECTING:
            reject(lanes, key, first, count)
        if first >= 0:
            for lane in range(count):
                log_weights[lane] = lanes.log_weights[lane]
            run(sampler.followers, sampler.sizes, lanes, key, first, count, DRAW)
            _add(sampler, lanes, tally, log_weights[:count], first)
        first += count
