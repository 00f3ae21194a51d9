"""Decides whether a sampler has converged, and says why not."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bnstudio.errors import ImpossibleFindings, NoSamples
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import CHAINS, WEIGHTING
from bnstudio.inference.sampling.runs import Task
from bnstudio.inference.sampling.samplers import Setup
from bnstudio.inference.sampling.starts import require_possible
from bnstudio.kernels.sampling.programs import SPREAD
from bnstudio.progress import UNWATCHED
from bnstudio.wording import chance, quoted

HIGHEST_R_HAT, EFFECTIVE_FOR_A_CHAIN, EFFECTIVE_IN_ALL = 1.01, 100, 400
_ERRORS_APART = 4.5
_WITNESSES = 16


class Judge:
    def __init__(self, task: Task, setup: Setup) -> None:
        self._task, self._setup = task, setup
        self._is_fixed: dict[int, bool] = {}

    def doubts(self, estimates: Estimates) -> tuple[str, ...]:
        return self.doubts_that_time_may_settle(estimates) or self._stillness(estimates)

    def doubts_that_time_may_settle(self, estimates: Estimates) -> tuple[str, ...]:
        effective, chains = estimates.effective_samples or 0.0, len(self._setup.chains)
        doubts = []
        if estimates.r_hat is not None and not estimates.r_hat <= HIGHEST_R_HAT:
            doubts.append(self._disagreement(estimates))
        needed = EFFECTIVE_FOR_A_CHAIN * chains if estimates.method in CHAINS else EFFECTIVE_IN_ALL
        if effective < needed - 1e-6:
            doubts.append(
                f"The samples are worth only {int(effective):,} independent ones; {needed:,} are needed."
            )
        if estimates.method == WEIGHTING:
            doubts += self._missed_weight(estimates)
        return tuple(doubts)

    def _named(self, v: int) -> str:
        return quoted(self._task.network.nodes[v].label)

    def _owner(self, state: int) -> int:
        return int(np.searchsorted(self._task.question.graph.flat.state_starts, state, "right")) - 1

    def _disagreement(self, estimates: Estimates) -> str:
        if estimates.samples < 8 * len(self._setup.chains):
            return "The chains are too short to compare."
        name, r_hat = self._named(self._owner(estimates.least_agreed_state())), estimates.r_hat
        if r_hat == math.inf:
            return f"The chains are stuck in different states of {name}."
        return (
            f"The chains disagree about {name}: its R-hat is {r_hat:.3f}, and may be at most {HIGHEST_R_HAT}."
        )

    def _missed_weight(self, estimates: Estimates) -> list[str]:
        """Even weights can hide a rare cause that was never drawn. Then the findings seem too improbable."""
        proposal, question = self._setup.proposal, self._task.question
        log_total, error = proposal.log_total
        if error is None:
            return []
        expected = question.log_evidence(log_total)
        slack = _ERRORS_APART * math.hypot(error, estimates.log_evidence_error or 0.0, 2 / estimates.samples)
        if expected - estimates.log_evidence <= slack:
            return []
        seen = chance(estimates.log_evidence - expected)
        return [
            f"The samples missed a rare cause: they account for only {seen} of the findings' probability."
        ]

    def _stillness(self, estimates: Estimates) -> tuple[str, ...]:
        if estimates.method not in CHAINS:
            return ()
        for state in estimates.unbroken_states():
            v = self._owner(state)
            if self._setup.field.size_of[v] > 1 and not self._is_fixed_at(v, state):
                return (
                    f"{self._named(v)} never moved, though the findings do not fix it. Its other states may "
                    "be rare, or out of the chains' reach.",
                )
        return ()

    @cached_property
    def _has_a_choice(self) -> NDArray[np.bool_]:
        """For each variable, whether even draws show it in two states, which spares a proof."""
        field, lanes = self._setup.field, self._setup.field.new_lanes(_WITNESSES)
        field.kernels.run(self._setup.proposal.program, field.sizes, lanes, 0, 0, _WITNESSES, SPREAD)
        is_possible = lanes.log_weights > -math.inf
        field.kernels.run(field.followers, field.sizes, lanes, 0, 0, _WITNESSES, SPREAD)
        states = lanes.states[:, is_possible]
        return np.asarray((states != states[:, :1]).any(axis=1))

    def _is_fixed_at(self, v: int, state: int) -> bool:
        if self._has_a_choice[v]:
            return False
        if v not in self._is_fixed:
            self._is_fixed[v] = False
            try:
                require_possible(self._task.question.without(v, state), self._task.memory_limit, UNWATCHED)
            except ImpossibleFindings:
                self._is_fixed[v] = True
            except NoSamples:
                pass
        return self._is_fixed[v]
