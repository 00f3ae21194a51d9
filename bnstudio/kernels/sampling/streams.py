"""Advances one stream of samples, and adds them to its tally. Streams share nothing that changes."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from bnstudio.kernels.marks import MARKED, Floats, Ints, inlined
from bnstudio.kernels.sampling.choosing import largest
from bnstudio.kernels.sampling.lanes import LANES, Lanes, States
from bnstudio.kernels.sampling.moves import Chain, Moves, walk
from bnstudio.kernels.sampling.programs import DRAW, Program, reject, run

WEIGHING, REJECTING, WALKING = range(3)
BATCHES = 16
# Weights are kept as multiples of exp(scale), so that neither they nor their squares leave the range.
SCALE, SQUARES, KEPT, HEAVIEST = TOTALS = range(4)  # the last is a logarithm
_HEADROOM = 50.0
_FEW_STATES = 12


class Sampler(NamedTuple):
    kind: int
    sizes: Ints
    state_starts: Ints
    tallied: Ints  # the variables that are drawn at all
    program: Program  # for a chain, its proposal
    followers: Program  # the variables below which nothing is known
    moves: Moves


class Tally(NamedTuple):
    sums: Annotated[Floats, 2]  # a row for each batch: the weight in each state, then in all
    totals: Floats
    batch_length: int
    trace: States  # a row for each tallied variable
    traced_weights: Floats  # logarithms; empty where the stream is not traced
    trace_step: int


@inlined
def _rescale(tally: Tally, peak: float) -> None:
    tally.totals[HEAVIEST] = max(tally.totals[HEAVIEST], peak)
    if peak > tally.totals[SCALE] + _HEADROOM:
        factor = math.exp(tally.totals[SCALE] - peak)
        for batch in range(BATCHES if tally.totals[KEPT] else 0):
            for state in range(tally.sums.shape[1]):
                tally.sums[batch, state] *= factor
        tally.totals[SCALE], tally.totals[SQUARES] = peak, tally.totals[SQUARES] * factor * factor


def _weight_in(state: int, drawn: States, weights: Floats) -> float:
    total, wanted = 0.0, np.uint16(state)
    for lane in range(len(weights)):
        total += weights[lane] if drawn[lane] == wanted else 0.0
    return total


# Free to add in any order, it does several lanes at once.
MARKED.append((_weight_in, {"_nrt": False, "forceinline": True, "fastmath": {"reassoc"}}))


@inlined
def _add(sampler: Sampler, lanes: Lanes, tally: Tally, log_weights: Floats, start: int, batch: int) -> None:
    """These lanes, from `start` on, are all of one batch."""
    weights, scale, kept, total, squares = lanes.shares[: len(log_weights)], tally.totals[SCALE], 0, 0.0, 0.0
    for lane in range(len(weights)):
        weight = 0.0
        if log_weights[lane] > -math.inf:
            weight, kept = (
                math.exp(log_weights[lane] - scale) if log_weights[lane] != scale else 1.0,
                kept + 1,
            )
        weights[lane], total, squares = weight, total + weight, squares + weight * weight
    sums = tally.sums[batch]
    sums[-1] += total
    tally.totals[KEPT] += kept
    tally.totals[SQUARES] += squares
    for v in sampler.tallied if kept else sampler.tallied[:0]:
        drawn, of_states = (
            lanes.states[v, start:],
            sums[sampler.state_starts[v] : sampler.state_starts[v + 1]],
        )
        if len(of_states) <= _FEW_STATES:
            for state in range(len(of_states)):
                of_states[state] += _weight_in(state, drawn, weights)
        else:
            for lane in range(len(weights)):
                of_states[drawn[lane]] += weights[lane]


@inlined
def _trace(sampler: Sampler, lanes: Lanes, tally: Tally, log_weights: Floats, first: int) -> None:
    traced = range(-first % tally.trace_step, len(log_weights), tally.trace_step)
    place = (first + tally.trace_step - 1) // tally.trace_step
    for i in range(len(tally.trace)):
        drawn, trace = lanes.states[sampler.tallied[i]], tally.trace[i, place:]
        for j, lane in enumerate(traced):
            trace[j] = drawn[lane]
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
            _rescale(tally, largest(log_weights[:count]))
            for batch in range(first // tally.batch_length, (first + count - 1) // tally.batch_length + 1):
                start, stop = (
                    max(batch * tally.batch_length - first, 0),
                    (batch + 1) * tally.batch_length - first,
                )
                _add(sampler, lanes, tally, log_weights[start : min(stop, count)], start, batch)
            if len(tally.traced_weights):
                _trace(sampler, lanes, tally, log_weights[:count], first)
        first += count
