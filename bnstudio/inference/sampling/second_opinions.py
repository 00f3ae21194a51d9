"""Checks a run against what it cannot see for itself: causes and states that it never drew."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from bnstudio.errors import ImpossibleFindings, NoSamples
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.field import Field
from bnstudio.inference.sampling.options import IMPORTANCE
from bnstudio.inference.sampling.proposal import QUICK, propose
from bnstudio.inference.sampling.runs import Task
from bnstudio.inference.sampling.samplers import Setup, sampler_over
from bnstudio.inference.sampling.starts import searched_state
from bnstudio.inference.sampling.streams import Streams
from bnstudio.inference.sampling.summary import summarise
from bnstudio.kernels.exact.factors import WANTED, WEIGHTED
from bnstudio.kernels.sampling.streams import WEIGHING
from bnstudio.progress import UNWATCHED
from bnstudio.wording import chance, quoted

_ERRORS_APART = 5.0
_INFORMED_SAMPLES = 8192
_MOST_STATES_TRIED, _CELLS_SEARCHED = 6, 3e6


class SecondOpinions:
    """Each check gives a doubt, or an empty text."""

    def __init__(self, task: Task, setup: Setup) -> None:
        self._task, self._setup = task, setup
        self._log_totals: dict[int, float] = {}

    def _named(self, state: int) -> str:
        graph = self._task.question.graph
        v = graph.owner_of(np.array([state]))[0]
        node = self._task.network.nodes[v]
        return quoted(f"{node.label} = {node.states[state - graph.state_starts[v]]}")

    def missed_weight(self, estimates: Estimates) -> str:
        """Even weights can hide a rare cause that was never drawn. Then the findings seem too improbable."""
        log_total, error = self._setup.proposal.log_total
        if error is None:
            return ""
        lacking = self._task.question.log_evidence(log_total) - estimates.log_evidence
        slack = _ERRORS_APART * math.hypot(error, estimates.log_evidence_error or 0.0, 2 / estimates.samples)
        if lacking <= slack:
            return ""
        seen = chance(-lacking)
        return f"The samples missed a rare cause: they hold only {seen} of the findings' probability."

    @cached_property
    def _informed(self) -> Estimates:
        setup, field = self._setup, self._setup.narrow
        sampler, keys = sampler_over(field, WEIGHING, setup.proposal.program), list(range(1, 5))
        informed = replace(
            setup,
            method=IMPORTANCE,
            field=field,
            sampler=sampler,
            keys=keys,
            chains=setup.chains[:1] * 4,
            burn_in=0,
        )
        streams = Streams(informed, 1)
        streams.advance_to(_INFORMED_SAMPLES, threaded=False)
        return summarise(self._task, streams)

    def disagreement(self, estimates: Estimates) -> str:
        """With a short run of importance sampling, for a method that is not informed by the findings."""
        if not self._setup.proposal.is_telling:
            return ""
        other = self._informed
        apart = abs(estimates.all_beliefs - other.all_beliefs)
        apart -= _ERRORS_APART * np.hypot(estimates.all_errors, other.all_errors)
        if apart.max(initial=0.0) <= 0:
            return ""
        worst = int(apart.argmax())
        return (
            f"The samples seem to have missed something: for {self._named(worst)}, a check by importance "
            f"sampling gives about {100 * other.all_beliefs[worst]:.2g} %."
        )

    def overlooked_state(self, estimates: Estimates) -> str:
        """An inexact proposal may never lead to a state, so the best connected are tried as findings."""
        field, graph = self._setup.field, self._task.question.graph
        unseen = np.flatnonzero((estimates.all_beliefs == 0) & (estimates.all_errors > 0))
        uses = np.bincount(field.factors.members, minlength=len(field.sizes))[graph.owner_of(unseen)]
        for state in unseen[np.argsort(-uses, kind="stable")][: np.count_nonzero(uses)].tolist():
            if state not in self._log_totals and len(self._log_totals) < _MOST_STATES_TRIED:
                self._log_totals[state] = self._log_total_with(state)
            share = self._log_totals.get(state, -math.inf) - self._setup.proposal.log_total[0]
            if share > math.log(_ERRORS_APART * estimates.all_errors[state]):
                return f"No sample had {self._named(state)}, which could not be shown to be rare."
        return ""

    def _log_total_with(self, state: int) -> float:
        """Infinite where nothing can be said."""
        question = self._task.question
        [v] = question.graph.owner_of(np.array([state]))
        likelihood = question.weights[state] if question.findings[v] == WEIGHTED else 1.0
        try:
            field = Field(question.fixing(np.array([state])).asking(WANTED, ()), UNWATCHED)
            proposal = propose(field, QUICK, self._task.memory_limit, UNWATCHED)
            log_total = proposal.log_total[0]
            if not proposal.has_samples:
                found = searched_state(field, 0, UNWATCHED, _CELLS_SEARCHED).astype(np.uint16)
                log_total = max(log_total, field.heights(found[:, None])[0])
        except ImpossibleFindings:
            return -math.inf
        except NoSamples:
            return math.inf
        return log_total + math.log(likelihood)
