"""Keeps a window's beliefs up to date: exactly, or by sampling where the user has allowed that."""

from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from bnstudio.document.beliefs import Beliefs, compute, estimate
from bnstudio.errors import Cancelled, Error, ImpossibleFindings
from bnstudio.inference.results import Posteriors
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.inference.sampling.estimates import Estimates
    from bnstudio.ui.session import Session

_EXACT, _SAMPLING = "beliefs", "beliefs by sampling"
_LONGER = 5


class BeliefKeeper(QObject):
    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session, self._jobs = session, session.jobs
        self.forget()
        session.jobs.ticked.connect(self._take_arrival)

    def _is_current(self, beliefs: Beliefs) -> bool:
        return beliefs.are_for(self._session.network, self._session.case.findings)

    def forget(self) -> None:
        self.beliefs = Beliefs(Network(), {})
        self._stand_in: Beliefs | None = None
        self._may_sample, self._effort = False, 1.0
        self._refusal: Beliefs | None = None  # the last exact answer, if it was "too large"
        self._sampled: Beliefs | None = None  # the question that is left to sampling
        self._arrivals = deque[Beliefs]()  # from the sampling thread

    @property
    def shown(self) -> Beliefs:
        """What the bars show: the usual beliefs, unless estimates stand in for them."""
        return replace(self._stand_in, prior=self._prior) if self._stand_in else self.beliefs

    @property
    def _prior(self) -> Posteriors | None:
        exact = self._refusal or self.beliefs
        return exact.prior if exact.network is self._session.network else None

    def show_estimates(self, estimates: "Estimates | None", *, blank: bool = False) -> None:
        """Show these in place of the usual beliefs, until None is given or the network or findings change.

        With `blank`, None leaves the bars empty, as before a first sample.
        """
        had_one = self._stand_in is not None
        has_one = blank or estimates is not None
        self._stand_in = (
            Beliefs(self._session.network, self._session.case.findings, estimates=estimates)
            if has_one
            else None
        )
        if had_one != has_one and self.beliefs.is_too_large:  # the offer to sample comes or goes
            self._session.beliefs_changed.emit()
        elif had_one or has_one:
            self._session.shown_beliefs_changed.emit()

    def carry_over(self) -> None:
        """After any change, before anyone hears of it."""
        if self._stand_in and not self._is_current(self._stand_in):
            self._stand_in = None
        self.beliefs = self.beliefs.carried_to(self._session.network)

    def follow_question(self) -> None:
        if self._session.beliefs_are_current and self._sampled is None:
            self._jobs.drop(_EXACT)
        elif not (self._sampled and self._is_current(self._sampled)):
            before = self.beliefs
            self.update_beliefs()
            if self.beliefs is not before:  # they came at once, and have been announced
                return
        self._session.beliefs_changed.emit()

    def blame_findings(self, error: Error) -> bool:
        """Whether a sampler's error is that they are impossible. If so, the beliefs say it from now on."""
        if not (
            isinstance(error, ImpossibleFindings) and error.conflict and self._session.beliefs_are_current
        ):
            return False
        is_known = isinstance(self.beliefs.error, ImpossibleFindings)
        self._take(
            self.beliefs if is_known else replace(self.beliefs, posterior=None, estimates=None, error=error)
        )
        return True

    def _take(self, beliefs: Beliefs) -> None:
        self.beliefs = beliefs
        self._session.beliefs_changed.emit()

    def update_beliefs(self) -> None:
        network, findings = self._session.network, self._session.case.findings
        earlier = self._refusal or self.beliefs

        def receive(beliefs: Beliefs) -> None:
            self._refusal = beliefs if beliefs.is_too_large else None
            if not (self._refusal and self._may_sample):
                self._stop_sampling()
                self._take(beliefs)
            elif self._sampled is None:
                self._sample()

        def fail(error: Error) -> None:
            if self._sampled is None:
                self._take(Beliefs(network, findings, error=error))

        self._stop_sampling()
        self._jobs.run(
            _EXACT, "Computing beliefs", lambda p: compute(network, findings, earlier, p), receive, fail
        )
        # A refusal can take a second. After one, sampling starts at once, and an exact answer overtakes it.
        if self._may_sample and self._refusal and self._jobs.is_running(_EXACT):
            self._sample()

    def sample_when_too_large(self) -> None:
        """Estimate the present beliefs, and from now on any of this document's that are too large."""
        self._may_sample = True
        self._take(Beliefs(self._session.network, self._session.case.findings, is_refining=True))
        self._sample()

    def sample_for_longer(self) -> None:
        self._take(replace(self.beliefs, error=None, is_refining=True))
        self._sample(_LONGER * self._effort)

    def _sample(self, effort: float = 1.0) -> None:
        network, findings, self._effort = self._session.network, self._session.case.findings, effort
        self._sampled, arrivals = Beliefs(network, findings), deque[Beliefs](maxlen=1)
        self._arrivals = arrivals

        def fail(error: Error) -> None:
            self._take_arrival()
            if isinstance(error, Cancelled) and self._session.beliefs_are_current and self.beliefs.estimates:
                self._take(replace(self.beliefs, is_refining=False))
            else:
                self._take(Beliefs(network, findings, error=error))
            self._arrivals = deque()

        self._jobs.run(
            _SAMPLING,
            "Sampling",
            lambda progress: arrivals.extend(estimate(network, findings, progress, effort)),
            lambda _: self._take_arrival(),
            fail,
            patience=0,
        )

    def _take_arrival(self) -> None:
        if self._arrivals:
            self._take(replace(self._arrivals.pop(), prior=self._prior))

    def _stop_sampling(self) -> None:
        self._jobs.drop(_SAMPLING)
        self._sampled, self._arrivals = None, deque()
