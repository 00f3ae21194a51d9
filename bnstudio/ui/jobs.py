"""Runs long work on threads. In each lane the newest request wins, and a stale result is dropped."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from bnstudio.errors import Cancelled, Error
from bnstudio.inference.exact.engines import soonest_answer
from bnstudio.progress import Progress

Result = TypeVar("Result")

_SHOWN_AFTER = 0.4
_TURN, _PAUSE = 0.005, 0.0002


class _Yielding(Progress):
    """A worker that makes thousands of short NumPy calls drops the interpreter lock and takes it back so
    quickly that the window's thread can miss it for ten seconds on end. A real pause hands it over."""

    _due = 0.0

    def check(self) -> None:
        if time.monotonic() > self._due:
            time.sleep(_PAUSE)
            self._due = time.monotonic() + _TURN
        super().check()


@dataclass
class Job:
    """A job without a title runs unseen. One that `writes` a file is never abandoned."""

    title: str
    done: Callable[[Any], object]
    failed: Callable[[Error], object]
    cancellable: bool
    writes: bool
    progress: Progress = field(default_factory=_Yielding)
    started: float = field(default_factory=time.monotonic)
    finished: threading.Event = field(default_factory=threading.Event)
    outcome: list[Any] = field(default_factory=list)


def _work(
    work: Callable[[Progress], Any], progress: Progress, outcome: list[Any], finished: threading.Event
) -> None:
    try:
        with soonest_answer():
            outcome.append(work(progress))
    except Exception as error:
        outcome.append(error)
    finished.set()


class Jobs(QObject):
    """The main thread polls, so no worker ever touches a Qt object of the window's."""

    ticked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lanes: dict[str, Job] = {}
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._poll)

    def run(
        self,
        lane: str,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Error], object],
        *,
        patience: float = 0.02,
        cancellable: bool = True,
        writes: bool = False,
    ) -> None:
        """Work that ends within `patience` seconds is delivered before this returns, so nothing flickers."""
        self.drop(lane)
        job = self._lanes[lane] = Job(title, done, failed, cancellable, writes)
        threading.Thread(
            target=_work, args=(work, job.progress, job.outcome, job.finished), name=lane, daemon=True
        ).start()
        if job.finished.wait(patience):
            self._deliver(lane)
        else:
            self._timer.start()

    def drop(self, lane: str) -> None:
        if job := self._lanes.pop(lane, None):
            job.progress.cancel()

    def stop(self, lane: str) -> None:
        """Ask the work to end. Unlike after `drop`, what it then returns is delivered."""
        if job := self._lanes.get(lane):
            job.progress.cancel()

    def finish_writing(self) -> bool:
        """Whether every file that was being written has been."""
        writers = {lane: job for lane, job in self._lanes.items() if job.writes}
        for lane in writers:
            self.wait_for(lane)
        return not any(isinstance(job.outcome[0], Exception) for job in writers.values())

    def drop_all(self) -> None:
        self.finish_writing()
        for lane in list(self._lanes):
            self.drop(lane)

    def wait_for(self, lane: str, seconds: float | None = None) -> None:
        if (job := self._lanes.get(lane)) and job.finished.wait(seconds):
            self._deliver(lane)

    def cancel_shown(self) -> None:
        for lane, job in list(self._lanes.items()):
            if job.title and job.cancellable:
                self.drop(lane)
                job.failed(Cancelled(f"{job.title}: cancelled."))

    def is_running(self, lane: str) -> bool:
        return lane in self._lanes

    @property
    def idle(self) -> bool:
        return not self._lanes

    @property
    def slow(self) -> Job | None:
        """A job that has run long enough to be shown."""
        since = time.monotonic() - _SHOWN_AFTER
        return next((job for job in self._lanes.values() if job.title and job.started < since), None)

    def _poll(self) -> None:
        for lane in list(self._lanes):
            if lane in self._lanes and self._lanes[lane].finished.is_set():
                self._deliver(lane)
        if self.idle:
            self._timer.stop()
        self.ticked.emit()

    def _deliver(self, lane: str) -> None:
        job = self._lanes.pop(lane)
        [outcome] = job.outcome
        if isinstance(outcome, Error):
            job.failed(outcome)
        elif isinstance(outcome, Exception):
            job.failed(Error("This could not be done because of a fault in BN Studio."))
            raise outcome
        else:
            job.done(outcome)
