"""Decides whether a sampler has converged, and says why not."""

import math

import numpy as np

from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import CHAINS, REJECTION, WEIGHTING
from bnstudio.inference.sampling.runs import Task
from bnstudio.inference.sampling.samplers import Setup
from bnstudio.inference.sampling.second_opinions import SecondOpinions
from bnstudio.inference.sampling.stillness import Stillness
from bnstudio.wording import quoted

HIGHEST_R_HAT, EFFECTIVE_FOR_A_CHAIN, EFFECTIVE_IN_ALL = 1.01, 100, 400


class Judge:
    def __init__(self, task: Task, setup: Setup) -> None:
        self._task, self._setup = task, setup
        self._stillness, self._opinions = Stillness(task, setup), SecondOpinions(task, setup)

    def doubts(self, estimates: Estimates) -> tuple[str, ...]:
        """The dearer checks are made only for a run that passes the others."""
        if doubts := self.doubts_that_time_may_settle(estimates):
            return doubts
        doubt = self._stuck(estimates) or self._second_opinion(estimates)
        return (doubt,) if doubt else ()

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
        return tuple(doubts)

    def _named(self, v: int) -> str:
        return quoted(self._task.network.nodes[v].label)

    def _disagreement(self, estimates: Estimates) -> str:
        if estimates.samples < 8 * len(self._setup.chains):
            return "The chains are too short to compare."
        [v] = self._task.question.graph.owner_of(np.array([estimates.least_agreed_state()]))
        name, r_hat = self._named(v), estimates.r_hat
        if r_hat == math.inf:
            return f"The chains are stuck in different states of {name}."
        return (
            f"The chains disagree about {name}: its R-hat is {r_hat:.3f}, and may be at most {HIGHEST_R_HAT}."
        )

    def _stuck(self, estimates: Estimates) -> str:
        if estimates.method not in CHAINS or (v := self._stillness.stuck_variable(estimates)) is None:
            return ""
        return (
            f"{self._named(v)} never moved, and is not known to be fixed by the findings. Its other states "
            "may be rare, or out of the chains' reach."
        )

    def _second_opinion(self, estimates: Estimates) -> str:
        method, options, opinions = estimates.method, self._task.options, self._opinions
        if method == WEIGHTING:
            return opinions.missed_weight(estimates) or opinions.disagreement(estimates)
        if method in CHAINS and options.textbook:
            return opinions.disagreement(estimates)
        is_checked = not (method == REJECTION or self._setup.proposal.is_exact or options.is_hurried)
        return opinions.overlooked_state(estimates) if is_checked else ""
