"""A run of an approximate method, which can be advanced bit by bit and looked at in between."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from bnstudio.inference.question import Question
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import SamplingOptions
from bnstudio.kernels.loader import SAMPLING
from bnstudio.model.network import Network
from bnstudio.progress import UNWATCHED, Progress


class Task(NamedTuple):
    network: Network
    targets: Mapping[str, int]
    question: Question
    method: str
    options: SamplingOptions
    memory_limit: float | None


class Run(ABC):
    """`seconds` is the time spent working, with the preparation. A pause costs none."""

    def __init__(self, task: Task, progress: Progress) -> None:
        SAMPLING.load(progress)
        self.task, self.seconds, self._started = task, 0.0, time.perf_counter()
        self._prepare(progress)
        self._clock()

    @abstractmethod
    def _prepare(self, progress: Progress) -> None: ...

    @abstractmethod
    def _work(self, seconds: float, most_samples: int) -> None:
        """Some work, of no more than about that long."""

    @abstractmethod
    def _estimates(self) -> Estimates: ...

    @property
    @abstractmethod
    def samples(self) -> int: ...

    @property
    @abstractmethod
    def _share_of_goal(self) -> float:
        """Of any goal but the time."""

    def _clock(self) -> None:
        now = time.perf_counter()
        self.seconds, self._started = self.seconds + now - self._started, now

    @property
    def fraction(self) -> float:
        options = self.task.options
        timed = self.seconds / options.seconds if options.seconds else 0.0
        return 1.0 if self.is_finished else min(max(self._share_of_goal, timed), 1.0)

    @property
    def is_finished(self) -> bool:
        is_late = self.seconds >= self.task.options.most_seconds
        return self._share_of_goal >= 1 or (is_late and self.samples > 0)

    def advance(
        self, progress: Progress = UNWATCHED, seconds: float = 0.05, samples: int | None = None
    ) -> None:
        """Work for about that long, up to `samples` in all. Pauses change no sample."""
        options, self._started = self.task.options, time.perf_counter()
        is_late = self.seconds >= options.most_seconds  # and still without a sample
        end = min(self.seconds + seconds, math.inf if is_late else options.most_seconds)
        most = options.most_samples if samples is None else min(int(samples), options.most_samples)
        while not self.is_finished and self.samples < most:
            self._work(end - self.seconds, most)
            self._clock()
            progress.report(self.fraction)
            if self.seconds >= end:
                break

    def estimates(self) -> Estimates:
        estimates = self._estimates()
        estimates.seconds = self.seconds
        return estimates

    def finish(self, progress: Progress = UNWATCHED) -> Estimates:
        while not self.is_finished:
            self.advance(progress, math.inf)
        return self.estimates()
