"""Simulated annealing for the most probable states.

With every variable asked about, a chain walks on the joint distribution raised to a growing power. Where some
are summed out, ever more copies of those do the same to the marginal (Doucet, Godsill and Robert 2002).
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bnstudio.errors import ImpossibleFindings
from bnstudio.inference.question import Question
from bnstudio.inference.sampling.field import Field
from bnstudio.inference.sampling.landscape import Landscape, weighing_by
from bnstudio.inference.sampling.moves import new_chain, single_moves, with_blocks
from bnstudio.inference.sampling.options import SamplingOptions
from bnstudio.inference.sampling.proposal import QUICK, THOROUGH, Proposal, propose
from bnstudio.inference.sampling.starts import searched_state
from bnstudio.kernels.exact.factors import MAXIMISED, WANTED, WEIGHTED
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.kernels.sampling.programs import DRAW, LANES
from bnstudio.progress import Progress

# Each climb starts from the best draw of a proposal at one power, and cools from another.
_CLIMBS = ((1.0, 0.7), (1.0, 1.5), (10.0, 3.0), (1000.0, 10.0))
_COLD, _FROZEN, _TEMPERATURES, _SWEEPS = 20.0, 1e4, 24, 6
_COPIES, _MOST_COPIED_CELLS, _MOST_COPIED_VARIABLES = (1, 2, 4, 8, 16, 32), 4e6, 10_000
_FAVOURITES, _MOST_RIVALS = 3, 48

Choice = tuple[int, ...]  # a remaining state for each variable that is asked about


class Best(NamedTuple):
    states: Ints  # for every variable; only those asked about mean something
    log_probability: float
    error: float | None


class Annealer:
    def __init__(
        self, question: Question, seed: int | None, memory_limit: float | None, progress: Progress
    ) -> None:
        self._field = field = Field(question, progress)
        self._asked = field.variables[question.roles[field.variables] & MAXIMISED > 0]
        self._memory_limit, self._progress = memory_limit, progress
        self._keys = iter(SamplingOptions(seed=seed).keys(4 * len(_COPIES)))
        self._totals: dict[Choice, tuple[float, float | None]] = {}

    def best(self) -> Best:
        field, question = self._field, self._field.question
        has_summed = len(self._asked) < len(field.variables)
        choice = self._best_of_marginal() if has_summed else max(self._peaks(), key=self._log_total)
        log_total, error = self._totals[choice]
        everything = Field(question.asking(WANTED, ()), self._progress)
        log_evidence, evidence_error = propose(
            everything, THOROUGH, self._memory_limit, self._progress
        ).log_total
        error = None if error is None or evidence_error is None else math.hypot(error, evidence_error)
        return Best(self._originals(choice), min(log_total - log_evidence, 0.0), error)

    def _originals(self, choice: Choice) -> Ints:
        places = self._field.state_starts[:-1].copy()
        places[self._asked] += np.array(choice, np.int64)
        return self._field.originals[places]

    def _log_total(self, choice: Choice) -> float:
        """Of the choice with the findings."""
        if choice not in self._totals:
            question, asked = self._field.question, np.flatnonzero(self._field.question.roles & MAXIMISED)
            findings, states = question.findings.copy(), self._originals(choice)
            findings[asked] = states[asked]
            weighted = asked[question.findings[asked] == WEIGHTED]
            likelihoods = question.weights[question.graph.flat.state_starts[weighted] + states[weighted]]
            try:
                rest = Field(question._replace(findings=findings), self._progress)
                log_total, error = self._proposal(rest).log_total
                self._totals[choice] = log_total + float(np.log(likelihoods).sum()), error
            except ImpossibleFindings:
                self._totals[choice] = -math.inf, 0.0
        return self._totals[choice][0]

    def _proposal(self, landscape: Landscape) -> Proposal:
        return propose(landscape, QUICK, self._memory_limit, self._progress)

    def _heights(self, landscape: Landscape, states: Ints) -> Floats:
        """For each column, the logarithm of the product."""
        lanes = landscape.new_lanes(states.shape[1])
        lanes.states[:, : states.shape[1]] = states
        landscape.kernels.run(
            weighing_by(landscape.factors), landscape.sizes, lanes, 0, 0, states.shape[1], DRAW
        )
        return lanes.log_weights

    def _start(self, landscape: Landscape, proposal: Proposal, otherwise: Ints | None) -> Ints:
        lanes, key = landscape.new_lanes(), next(self._keys)
        landscape.kernels.run(proposal.program, landscape.sizes, lanes, key, 0, LANES, DRAW)
        heights = self._heights(landscape, lanes.states[:, :LANES].astype(np.int64))
        if heights.max() > -math.inf:
            return lanes.states[:, heights.argmax()].astype(np.int64)
        return searched_state(landscape, key, self._progress) if otherwise is None else otherwise

    def _peaks(self) -> Iterator[Choice]:
        field, state = self._field, None
        # In the cold every factor ties its variables.
        moves, blocks = with_blocks(field, single_moves(field.raised_to(_FROZEN)), self._progress)
        proposals = {power: self._proposal(field.raised_to(power)) for power in dict(_CLIMBS)}
        for climb, (power, first_power) in enumerate(_CLIMBS):
            state = self._start(field, proposals[power], state)
            chain, lanes = (
                new_chain(field, blocks, state.copy(), next(self._keys), 1),
                field.new_lanes(_SWEEPS),
            )
            height = self._heights(field, state[:, None])[0]
            for step, cooled in enumerate([*np.geomspace(first_power, _COLD, _TEMPERATURES), _FROZEN]):
                self._progress.report((climb + step / (_TEMPERATURES + 1)) / len(_CLIMBS))
                if cooled == _FROZEN:
                    chain.state[:] = state
                tempered = moves._replace(factors=field.raised_to(cooled).factors)
                field.kernels.walk(
                    tempered, proposals[power].program, field.sizes, chain, lanes, 0, 0, _SWEEPS
                )
                heights = self._heights(field, lanes.states.astype(np.int64))
                if heights.max() > height:
                    state, height = lanes.states[:, heights.argmax()].astype(np.int64), heights.max()
            yield tuple(state[self._asked].tolist())

    def _visits(self) -> Iterator[Ints]:
        """For each number of copies, the choices that a chain made, as columns."""
        field, state = self._field, None
        for stage, copies in enumerate(_COPIES):
            cells, variables = copies * len(field.factors.values), copies * len(field.variables)
            if stage and (cells > _MOST_COPIED_CELLS or variables > _MOST_COPIED_VARIABLES):
                return
            landscape = field.with_copies(self._asked, copies)
            proposal = self._proposal(landscape)
            moves, blocks = with_blocks(landscape, single_moves(landscape), self._progress)
            state = self._start(landscape, proposal, None) if state is None else np.tile(state, 2)
            chain, lanes, key = (
                new_chain(landscape, blocks, state, next(self._keys), 8),
                landscape.new_lanes(8),
                next(self._keys),
            )
            seen, rounds = [], max(128 // copies, 8)
            for done in range(rounds):
                self._progress.report((stage + done / rounds) / (len(_COPIES) + 1))
                field.kernels.walk(
                    moves._replace(jumps=True),
                    proposal.program,
                    landscape.sizes,
                    chain,
                    lanes,
                    key,
                    8 * done,
                    8,
                )
                seen.append(lanes.states[self._asked].astype(np.int64))
            yield np.hstack(seen)

    def _best_of_marginal(self) -> Choice:
        """The chains' favourites are compared by their own totals, and the best then meets its neighbours."""
        choices: list[Choice] = []
        for visits in self._visits():
            counts = [np.bincount(row) for row in visits]
            choices += [
                choice for choice, _ in Counter(map(tuple, visits.T.tolist())).most_common(_FAVOURITES)
            ]
            choices += [tuple(visits[:, -1].tolist()), tuple(int(row.argmax()) for row in counts)]
        best = max(choices, key=self._log_total)
        rivals = sorted(
            (-n, i, state) for i, row in enumerate(counts) for state, n in enumerate(row.tolist()) if n
        )
        for _, i, state in [rival for rival in rivals if rival[2] != best[rival[1]]][:_MOST_RIVALS]:
            self._progress.check()
            best = max(best, (*best[:i], state, *best[i + 1 :]), key=self._log_total)
        return best
