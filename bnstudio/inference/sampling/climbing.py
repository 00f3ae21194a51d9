"""Single chains that look for a landscape's high ground."""

import math
from itertools import count

import numpy as np

from bnstudio.inference.sampling.landscape import Landscape
from bnstudio.inference.sampling.moves import mixed_moves, new_chain, single_moves, with_blocks
from bnstudio.inference.sampling.options import SamplingOptions
from bnstudio.inference.sampling.proposal import QUICK, Proposal, propose
from bnstudio.inference.sampling.starts import searched_state
from bnstudio.kernels.marks import Ints
from bnstudio.kernels.sampling.lanes import LANES, States
from bnstudio.kernels.sampling.programs import DRAW
from bnstudio.kernels.sampling.tables import cell_at
from bnstudio.progress import Progress

# Each climb starts from the best draw of a proposal at one power, and cools from another.
_CLIMBS = ((1.0, 0.7), (1.0, 1.5), (10.0, 2.0), (1000.0, 5.0))
_COLD, _FROZEN, _TEMPERATURES = 20.0, 1e4, 24
# The climbs are made again, more slowly, until this many have ended at the greatest height.
_SWEEPS, _WITNESSES, _SAME_HEIGHT = (3, 12, 48), 3, 1e-9
_MOST_CELLS_SWEPT = 2e8
_MOST_WANDERING, _DEAR_SAMPLE = 2e9, 2e6  # in rough nanoseconds


def _highest(landscape: Landscape, states: States) -> tuple[float, Ints]:
    heights = landscape.heights(states)
    return float(heights.max()), states[:, heights.argmax()].astype(np.int64)


def _recombined(landscape: Landscape, one: Ints, other: Ints) -> Ints:
    """Where two states differ in parts that share no factor, each part can come from the better."""
    differs, part_of = (one != other).tolist(), list(range(len(one)))

    def root(v: int) -> int:
        while part_of[v] != v:
            part_of[v] = part_of[part_of[v]]
            v = part_of[v]
        return v

    touched = {
        t: varying
        for t, scope in enumerate(landscape.scopes)
        if (varying := [v for v in scope if differs[v]])
    }
    for first, *rest in touched.values():
        for v in rest:
            part_of[root(v)] = root(first)
    gains, factors = np.zeros(len(one)), landscape.factors
    for t, varying in touched.items():
        gains[root(varying[0])] += (
            factors.values[cell_at(factors, t, other)] - factors.values[cell_at(factors, t, one)]
        )
    return np.where(gains[[root(v) for v in range(len(one))]] > 0, other, one)


class Climber:
    def __init__(self, options: SamplingOptions, memory_limit: float | None, progress: Progress) -> None:
        self._keys = (options.keys(1, purpose)[0] for purpose in count())
        self._memory_limit, self._progress = memory_limit, progress

    def _proposal(self, landscape: Landscape) -> Proposal:
        return propose(landscape, QUICK, self._memory_limit, self._progress)

    def _start(self, landscape: Landscape, proposal: Proposal, otherwise: Ints | None = None) -> Ints:
        lanes, key = landscape.new_lanes(), next(self._keys)
        landscape.kernels.run(proposal.program, landscape.sizes, lanes, key, 0, LANES, DRAW)
        height, state = _highest(landscape, lanes.states[:, :LANES])
        if height > -math.inf:
            return state
        return searched_state(landscape, key, self._progress) if otherwise is None else otherwise

    def peak(self, landscape: Landscape) -> Ints:
        """The highest state that cooling finds."""
        # In the cold every factor ties its variables.
        moves, blocks = with_blocks(landscape, single_moves(landscape.raised_to(_FROZEN)), self._progress)
        proposals = {power: self._proposal(landscape.raised_to(power)) for power in dict(_CLIMBS)}
        cells = (len(blocks.cliques.values) + len(landscape.factors.values)) * _TEMPERATURES * len(_CLIMBS)
        paces = [sweeps for sweeps in _SWEEPS if sweeps * cells <= _MOST_CELLS_SWEPT] or [1]
        climbs = [(sweeps, *climb) for sweeps in paces for climb in _CLIMBS]
        ends: list[float] = []
        peak: Ints | None = None
        for sweeps, power, first_power in climbs:
            self._progress.report(len(ends) / len(climbs))
            start = self._start(landscape, proposals[power], peak)
            chain, lanes = (
                new_chain(landscape, blocks, start.copy(), next(self._keys), 1),
                landscape.new_lanes(sweeps),
            )
            best = _highest(landscape, start.astype(np.uint16)[:, None])
            for cooled in (*np.geomspace(first_power, _COLD, _TEMPERATURES), _FROZEN):
                self._progress.check()
                if cooled == _FROZEN:
                    chain.state[:] = best[1]
                tempered = moves._replace(factors=landscape.raised_to(cooled).factors)
                landscape.kernels.walk(
                    tempered, proposals[power].program, landscape.sizes, chain, lanes, 0, 0, sweeps
                )
                best = max(best, _highest(landscape, lanes.states), key=lambda end: end[0])
            peak = best[1] if peak is None else _recombined(landscape, peak, best[1])
            ends.append(best[0])
            top = landscape.heights(peak.astype(np.uint16)[:, None])[0] - _SAME_HEIGHT
            if len(ends) >= len(_CLIMBS) and sum(end >= top for end in ends) >= _WITNESSES:
                break
        assert peak is not None
        return peak

    def wander(
        self, landscape: Landscape, state: Ints | None, samples: int, watched: Ints
    ) -> tuple[Ints, Ints]:
        """Up to so many samples of the watched variables, as columns, and its last state."""
        proposal = self._proposal(landscape)
        moves, blocks, cost = mixed_moves(landscape, proposal, self._progress, hurried=True)
        state = self._start(landscape, proposal) if state is None else state
        chain, lanes = new_chain(landscape, blocks, state, next(self._keys), LANES), landscape.new_lanes()
        key, step, seen = next(self._keys), LANES // 8 if cost < _DEAR_SAMPLE else 2, []
        for first in range(0, int(min(samples, _MOST_WANDERING / cost + 1)), step):
            self._progress.check()
            landscape.kernels.walk(moves, proposal.program, landscape.sizes, chain, lanes, key, first, step)
            seen.append(lanes.states[watched, :step].astype(np.int64))
        return np.hstack(seen), chain.state
