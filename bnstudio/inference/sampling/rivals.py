"""Looks for explanations that a proposal would never draw, and adds a version of it for each.

No weight can show what is never drawn. But short chains from spread-out starts end in such places, and a
state there has an enormous weight.
"""

import math
from dataclasses import replace

import numpy as np

from bnstudio.inference.sampling.landscape import Landscape
from bnstudio.inference.sampling.moves import NO_BLOCKS, new_chain, single_moves
from bnstudio.inference.sampling.proposal import Proposal, program_of, trial
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.sampling.lanes import LANES, States
from bnstudio.kernels.sampling.programs import DRAW, SPREAD, Program
from bnstudio.progress import Progress

_SCOUTS, _POWERS, _SWEEPS = 64, (0.3, 0.5, 0.7, 1.0, 1.5), 3
# A state with this many times the mean weight is as good as hidden; and less than this of them is no matter.
_HIDDEN_FROM, _LEAST_MASS = math.log(300), 1e-4
_MOST_TRIES, _RIVAL_SHARE = 4, 0.1
_LEANING, _DAMPING = 6.0, 0.3


def with_rivals(landscape: Landscape, proposal: Proposal, progress: Progress) -> Proposal:
    if proposal.is_exact or not proposal.has_samples:
        return proposal
    scouts = _scouted(landscape, proposal.program, progress)
    heights = landscape.heights(scouts)
    for _ in range(_MOST_TRIES):
        heights[~_are_hidden(landscape, proposal, scouts)] = -math.inf
        if not len(heights) or heights.max() == -math.inf:
            break
        state = scouts[:, heights.argmax()]
        heights[(state == scouts.T).all(axis=1)] = -math.inf
        proposal = _with_rival(landscape, proposal, state, progress)
    return proposal


def _scouted(landscape: Landscape, program: Program, progress: Progress) -> States:
    """Where each of many chains ends after a quick cooling, as columns."""
    lanes, sweeps = landscape.new_lanes(_SCOUTS), landscape.new_lanes(_SWEEPS)
    landscape.kernels.run(program, landscape.sizes, lanes, 1, 0, _SCOUTS, SPREAD)
    scouts, moves = lanes.states[:, lanes.log_weights > -math.inf], single_moves(landscape)
    chain = new_chain(landscape, NO_BLOCKS, np.zeros_like(landscape.sizes), 1, 1)
    for power in _POWERS:
        tempered = moves._replace(factors=landscape.raised_to(power).factors)
        for scout in scouts.T:
            progress.check()
            chain.state[:] = scout
            landscape.kernels.walk(tempered, program, landscape.sizes, chain, sweeps, 0, 0, _SWEEPS)
            scout[:] = chain.state
    return scouts


def _are_hidden(landscape: Landscape, proposal: Proposal, states: States) -> np.typing.NDArray[np.bool_]:
    return landscape.weigh(proposal.program, states) > proposal.log_total[0] + _HIDDEN_FROM


def _with_rival(landscape: Landscape, proposal: Proposal, state: States, progress: Progress) -> Proposal:
    """Unless the state's surroundings turn out to hold nothing that was hidden."""
    propagation, present = proposal.propagation, proposal.program
    propagation.lean_towards(state, _LEANING)
    for damping, up in ((1.0, True), (1.0, False), (_DAMPING, True)):
        propagation.pass_messages(damping, up=up, progress=progress)
    tables: Floats = propagation.clusters.cliques.values
    lanes = landscape.new_lanes()
    landscape.kernels.run(program_of(propagation, tables, [1.0]), landscape.sizes, lanes, 2, 0, LANES, DRAW)
    found = lanes.log_weights[_are_hidden(landscape, proposal, lanes.states[:, :LANES])]
    if np.logaddexp.reduce(found) < proposal.log_total[0] + math.log(_LEAST_MASS * LANES):
        return proposal
    shares = [*(present.versions * (1 - _RIVAL_SHARE)), _RIVAL_SHARE]
    program = program_of(propagation, np.concatenate((present.tables.values, tables)), shares)
    return replace(proposal, program=program, pilot=trial(landscape, program, len(proposal.pilot), progress))
