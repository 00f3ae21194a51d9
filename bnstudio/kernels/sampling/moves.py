"""The moves of a Markov chain: one variable, a block of tied variables, or a jump to a whole new state."""

import math
from typing import NamedTuple

import numpy as np

from bnstudio.kernels.chance import below, uniform
from bnstudio.kernels.exact.arithmetic import fill
from bnstudio.kernels.marks import Floats, Ints, Words, inlined, loop
from bnstudio.kernels.sampling.choosing import pick, to_chances
from bnstudio.kernels.sampling.clusters import Clusters, multiply, send
from bnstudio.kernels.sampling.lanes import Lanes
from bnstudio.kernels.sampling.programs import DRAW, WEIGH, Program, run
from bnstudio.kernels.sampling.tables import Tables, cell_at

# A chain's notes: of its last move, and its totals.
PROPOSED, LOG_RATIO, RANDOM, ACCEPTED, PROPOSALS, ACCEPTANCES, JUMPS, LANDINGS = range(8)
LOG_WEIGHT, IS_WEIGHED, NOTES = range(8, 11)  # of the present state, as an offer


class Moves(NamedTuple):
    """A sweep moves each of the `singles`, and then each block."""

    factors: Tables  # logarithms
    singles: Ints
    use_starts: Ints  # variable -> the factors that it is in
    uses: Ints
    use_strides: Ints
    block_starts: Ints  # block -> its buckets, none of which is split
    proposes: bool  # Metropolis-Hastings, and not Gibbs
    jumps: bool
    sweeps: int  # for each sample that has any
    spacing: int  # one sample in this many does; the others only jump


class Chain(NamedTuple):
    state: Ints
    chance: Words
    notes: Floats
    room: Floats  # for two variables; after a single move, the first has its conditional distribution
    blocks: Clusters
    offers: Lanes  # where the jumps would lead
    present: Lanes


@inlined
def _accepts(chain: Chain, log_ratio: float) -> bool:
    random = uniform(chain.chance)
    accepted = log_ratio >= 0 or random < math.exp(log_ratio)
    chain.notes[LOG_RATIO], chain.notes[RANDOM], chain.notes[ACCEPTED] = log_ratio, random, accepted
    return accepted


@inlined
def _move_single(moves: Moves, sizes: Ints, chain: Chain, v: int) -> None:
    state, notes, logs = chain.state, chain.notes, chain.room[: sizes[v]]
    before, state[v] = state[v], 0
    fill(logs, 0.0)
    for use in range(moves.use_starts[v], moves.use_starts[v + 1]):
        row, stride = (
            moves.factors.values[cell_at(moves.factors, moves.uses[use], state) :],
            moves.use_strides[use],
        )
        for s in range(len(logs)):
            logs[s] += row[np.uint64(s * stride)]
    if moves.proposes:
        # Its own state is among the proposals: always changing, even odds would flip in lockstep for ever.
        proposed = below(chain.chance, len(logs))
        accepted = _accepts(chain, logs[proposed] - logs[before])
        state[v], notes[PROPOSED] = proposed if accepted else before, proposed
        notes[PROPOSALS] += proposed != before
        notes[ACCEPTANCES] += state[v] != before
    else:
        to_chances(logs, 0.0)
        notes[RANDOM] = uniform(chain.chance)
        state[v] = pick(logs, notes[RANDOM])


@inlined
def _move_block(moves: Moves, sizes: Ints, chain: Chain, block: int) -> None:
    g, state = chain.blocks, chain.state
    first, end = moves.block_starts[block], moves.block_starts[block + 1]
    for b in range(first, end):
        size = sizes[g.variables[b]]
        multiply(g, b, moves.factors, sizes, state)
        fill(chain.room[:size], 0.0)
        send(g, b, chain.room, chain.room[size : 2 * size])
    for b in range(end - 1, first - 1, -1):
        v = g.variables[b]
        state[v] = 0
        row = g.cliques.values[cell_at(g.cliques, b, state) :][: sizes[v]]
        to_chances(row, 0.0)
        state[v] = pick(row, uniform(chain.chance))


@loop
def make_moves(moves: Moves, sizes: Ints, chain: Chain, first: int, end: int) -> None:
    """These of a sweep's moves."""
    chain.notes[IS_WEIGHED] = 0
    for move in range(first, end):
        if move < len(moves.singles):
            _move_single(moves, sizes, chain, moves.singles[move])
        else:
            _move_block(moves, sizes, chain, move - len(moves.singles))


@loop
def _weigh(proposal: Program, sizes: Ints, chain: Chain) -> None:
    for v in proposal.variables:
        chain.present.states[v, 0] = chain.state[v]
    run(proposal, sizes, chain.present, 0, 0, 1, WEIGH)
    chain.notes[LOG_WEIGHT], chain.notes[IS_WEIGHED] = chain.present.log_weights[0], 1


@inlined
def jump(proposal: Program, sizes: Ints, chain: Chain, lane: int) -> None:
    """To one of the offers, by the ratio of its importance weight to that of the present state."""
    notes = chain.notes
    if len(proposal.versions) and not notes[IS_WEIGHED]:
        _weigh(proposal, sizes, chain)
    notes[JUMPS] += 1
    if _accepts(chain, chain.offers.log_weights[lane] - notes[LOG_WEIGHT]):
        notes[LANDINGS] += 1
        notes[LOG_WEIGHT] = chain.offers.log_weights[lane]
        offered = chain.offers.states[:, lane]
        for v in proposal.variables:
            chain.state[np.uint64(v)] = offered[np.uint64(v)]


@loop
def walk(
    moves: Moves, proposal: Program, sizes: Ints, chain: Chain, lanes: Lanes, key: int, first: int, count: int
) -> None:
    """Put the chain's next samples into the lanes."""
    if moves.jumps:
        run(proposal, sizes, chain.offers, key, first, count, DRAW)
    for lane in range(count):
        if moves.jumps:
            jump(proposal, sizes, chain, lane)
        for _ in range(0 if (first + lane) % moves.spacing else moves.sweeps):
            make_moves(moves, sizes, chain, 0, len(moves.singles) + len(moves.block_starts) - 1)
        sample = lanes.states[:, lane]
        for v in proposal.variables:
            sample[np.uint64(v)] = chain.state[np.uint64(v)]
        lanes.log_weights[lane] = 0.0
