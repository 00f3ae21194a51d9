"""Finds joint states that agree with the findings, or proves that there are none."""

import math

import numpy as np

from bnstudio.errors import ImpossibleFindings, NoSamples
from bnstudio.inference.question import Question
from bnstudio.inference.sampling.field import Field
from bnstudio.inference.sampling.landscape import Landscape
from bnstudio.inference.sampling.moves import single_moves
from bnstudio.inference.sampling.proposal import QUICK, Proposal, propose
from bnstudio.kernels.marks import Ints
from bnstudio.kernels.sampling.programs import DRAW, SPREAD
from bnstudio.kernels.sampling.search import FOUND, NONE_EXISTS
from bnstudio.progress import Progress

# The search starts afresh several times, each time with more patience. In all that is a few seconds.
_FIRST_CELLS, _GROWTH, _MOST_CELLS = 3e5, 1.4, 1e8
_CANDIDATES = 64


def searched_state(
    landscape: Landscape, key: int, progress: Progress, most_cells: float = _MOST_CELLS
) -> Ints:
    moves, chance = single_moves(landscape), np.array([key]).view(np.uint64)
    state, blame, cells = (
        np.zeros(len(landscape.sizes), np.int64),
        np.ones(len(landscape.sizes)),
        _FIRST_CELLS,
    )
    while cells < most_cells:
        progress.check()
        outcome = landscape.kernels.search_state(
            moves, landscape.state_starts, blame, chance, int(cells), state
        )
        if outcome == FOUND:
            return state
        if outcome == NONE_EXISTS:
            raise ImpossibleFindings
        cells *= _GROWTH
    raise NoSamples(
        "A long search found no state of the network that agrees with the findings, so they may be "
        "impossible. Retract some of them."
    )


def require_a_state(landscape: Landscape, proposal: Proposal, progress: Progress) -> None:
    """Raises ImpossibleFindings, or NoSamples if it cannot tell."""
    if not proposal.has_samples:
        searched_state(landscape, 0, progress)


def require_possible(question: Question, memory_limit: float | None, progress: Progress) -> None:
    field = Field(question, progress)
    require_a_state(field, propose(field, QUICK, memory_limit, progress), progress)


def spread_starts(
    landscape: Landscape, proposal: Proposal, keys: list[int], progress: Progress
) -> list[Ints]:
    """A state for each key. Of many that are drawn evenly, each is the farthest from those before it."""
    lanes, found = landscape.new_lanes(_CANDIDATES), np.empty((0, len(landscape.sizes)), np.uint16)
    for mode in (SPREAD, DRAW):
        if len(found) < len(keys):
            landscape.kernels.run(proposal.program, landscape.sizes, lanes, keys[0], 0, _CANDIDATES, mode)
            possible = np.flatnonzero(lanes.log_weights > -math.inf)
            found = np.concatenate((found, lanes.states.T[possible]))
    starts: list[Ints] = []
    distances = np.full(len(found), len(landscape.sizes) + 1)
    for _ in keys[: len(found)]:
        starts.append(found[distances.argmax()].astype(np.int64))
        distances = np.minimum(distances, (found != starts[-1]).sum(axis=1))
    for key in keys[len(starts) :]:
        try:
            starts.append(searched_state(landscape, key, progress))
        except NoSamples:
            if not starts:
                raise
            return [starts[i % len(starts)].copy() for i in range(len(keys))]
    return starts
