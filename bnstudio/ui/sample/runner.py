"""Runs, pauses and stops a sampler on a job, and hands what it sees to the window."""

import time
from enum import Enum

from PySide6.QtCore import QObject, Signal

from bnstudio.document.watched_run import Sight, WatchedRun
from bnstudio.errors import Cancelled, Error
from bnstudio.inference.sampling.options import SamplingOptions
from bnstudio.ui.belief_messages import failure_text
from bnstudio.ui.session import Session

LANE = "sample run"
_LONGEST_REST = 0.5


class Phase(Enum):
    IDLE = ""
    RUNNING = "running"
    PAUSED = "paused"
    STOPPED = "stopped early"
    FINISHED = "finished"
    FAILED = "failed"


class Runner(QObject):
    """`run` and `sight` are always for the present network and findings."""

    phase_changed = Signal()
    sight_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.run: WatchedRun | None = None
        self.phase, self.sight, self.failure = Phase.IDLE, Sight(), ""
        self._next_look = 0.0
        self._shown_at: float | None = None
        session.jobs.ticked.connect(self._watch)
        session.question_changed.connect(self._drop_stale)

    @property
    def has_nodes(self) -> bool:
        return bool(self._session.network.nodes)

    @property
    def is_under_way(self) -> bool:
        return self.phase in (Phase.RUNNING, Phase.PAUSED)

    def start(self, method: str, options: SamplingOptions) -> None:
        self._session.jobs.drop(LANE)
        self.run = WatchedRun(self._session.network, self._session.case.findings, method, options)
        self.sight = self.run.sight
        self._go(self.run)

    def pause(self) -> None:
        if self.run and self.phase is Phase.RUNNING:
            self.run.is_held = True
            self._enter(Phase.PAUSED)

    def resume(self) -> None:
        if self.run and self.phase is Phase.PAUSED:
            self._go(self.run)

    def stop(self) -> None:
        """The estimates so far stay."""
        if self.is_under_way:
            self._session.jobs.drop(LANE)
            self._enter(Phase.STOPPED) if self.sight.estimates is not None else self.clear()

    def clear(self) -> None:
        self._session.jobs.drop(LANE)
        self.run, self.sight = None, Sight()
        self._enter(Phase.IDLE)

    def _go(self, run: WatchedRun) -> None:
        run.is_held, self._next_look, self._shown_at = False, 0.0, None
        self._enter(Phase.RUNNING)
        # A job that has not yet noticed a pause just carries on.
        if not self._session.jobs.is_running(LANE):
            self._session.jobs.run(LANE, "Sampling", run.work, self._returned, self._failed, patience=0)

    def _returned(self, is_finished: bool) -> None:
        assert self.run is not None
        if is_finished:
            self.sight = self.run.sight
            self._enter(Phase.FINISHED)
        elif self.phase is Phase.RUNNING:  # resumed just as the job returned
            self._go(self.run)

    def _failed(self, error: Error) -> None:
        if isinstance(error, Cancelled):
            self.stop()
            return
        self.sight, self.failure = Sight(), failure_text(error)
        self._enter(Phase.FAILED)
        self._session.keeper.blame_findings(error)

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self.phase_changed.emit()
        self.sight_changed.emit()

    def _watch(self) -> None:
        now = time.monotonic()
        if self._shown_at is not None:
            # The last sight has now been painted. Resting twice as long keeps a large canvas responsive.
            self._next_look, self._shown_at = now + min(2 * (now - self._shown_at), _LONGEST_REST), None
        is_due = self.phase is Phase.RUNNING and now >= self._next_look
        if is_due and self.run and self.run.sight is not self.sight:
            self.sight, self._shown_at = self.run.sight, now
            self.sight_changed.emit()

    def _drop_stale(self) -> None:
        run, session = self.run, self._session
        if not run or run.network is not session.network or run.findings != session.case.findings:
            self.clear()
