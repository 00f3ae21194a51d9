"""A run of a sampler that is paced to be watched, can be held, and remembers its course."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bnstudio.document.estimate_words import is_sampled
from bnstudio.errors import NoSamples
from bnstudio.inference.lower import lower
from bnstudio.inference.queries import start_sampling
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import CHAINS, PROPAGATION, Z_95, SamplingOptions
from bnstudio.inference.sampling.runs import Run
from bnstudio.model.findings import Finding, query_arguments
from bnstudio.model.network import Network
from bnstudio.progress import Progress

# In the first frames samples are rationed: they grow by a fixed factor, from the first count to the last.
PACED_FRAMES, FRAME = 45, 0.035
_PACED_SAMPLES, _PACED_ITERATIONS = (10, 100_000), (1, 45)
# Moments are kept this far apart in samples, so a million million samples leave fewer than 300.
_SPACING = 1.1
_WORK_PER_LOOK = 5


@dataclass(frozen=True)
class Moment:
    """The little that is kept of earlier estimates."""

    samples: int
    beliefs: NDArray[np.float32]  # of all states of all nodes
    margins: NDArray[np.float32]  # of their 95 % intervals; empty if the method states none
    acceptance: float | None
    jump_acceptance: float | None

    @classmethod
    def of(cls, now: Estimates) -> "Moment":
        beliefs = now.all_beliefs.astype(np.float32)
        margins = np.array(Z_95 * now.all_errors if is_sampled(now) else (), np.float32)
        return cls(now.samples, beliefs, margins, now.acceptance, now.jump_acceptance)


@dataclass(frozen=True)
class Sight:
    """A run as it stood at one time. There are no estimates until a sample has agreed with the findings."""

    samples: int = 0
    estimates: Estimates | None = None
    course: tuple[Moment, ...] = ()
    is_burning_in: bool = False

    def after(self, estimates: Estimates) -> "Sight":
        """The last moment is always the present; it stays only if it is far enough from the one before."""
        course = self.course
        if len(course) > 1 and course[-1].samples < _SPACING * course[-2].samples:
            course = course[:-1]
        return Sight(estimates.samples, estimates, (*course, Moment.of(estimates)))

    def belief_course(self, name: str, state: int) -> tuple[list[float], list[float]]:
        """One state's belief at each moment, and its margin if the method states one."""
        assert self.estimates is not None
        network = self.estimates.network
        place = lower(network).state_starts[network.positions[name]] + state
        return (
            [float(each.beliefs[place]) for each in self.course],
            [float(each.margins[place]) for each in self.course if len(each.margins)],
        )


class WatchedRun:
    """One thread calls `work`. Another reads `sight`, and sets `is_held` to make `work` return early."""

    def __init__(
        self, network: Network, findings: Mapping[int, Finding], method: str, options: SamplingOptions
    ) -> None:
        self.network, self.findings, self.method, self.options = network, findings, method, options
        self.sight, self.is_held = Sight(), False
        self._run: Run | None = None
        self._frames, self._slice = 0, 2 * FRAME

    def work(self, progress: Progress) -> bool:
        """Whether the run is finished. If not, another call goes on with the very same samples."""
        if self._run is None:
            seen, done = query_arguments(self.network, self.findings)
            self._run = start_sampling(
                self.network, seen, do=done, method=self.method, options=self.options, progress=progress
            )
            self.sight = Sight(is_burning_in=self.method in CHAINS)
        run = self._run
        while not self.is_held:
            started, ration = time.monotonic(), self._ration(run.samples)
            run.advance(progress, seconds=self._slice, samples=ration)
            self._look(run)
            progress.report(run.fraction)
            if run.is_finished:
                return True
            if ration is not None and run.samples:
                time.sleep(max(0.0, started + FRAME - time.monotonic()))
        return False

    def _ration(self, drawn: int) -> int | None:
        self._frames += drawn > 0 or not self._frames
        if self._frames > PACED_FRAMES:
            return None
        first, last = _PACED_ITERATIONS if self.method == PROPAGATION else _PACED_SAMPLES
        last = min(last, self.options.samples or last)
        first = min(first, last)
        return max(math.floor(first * (last / first) ** ((self._frames - 1) / PACED_FRAMES)), drawn + 1)

    def _look(self, run: Run) -> None:
        started = time.monotonic()
        try:
            if run.samples != self.sight.samples or run.is_finished:
                self.sight = self.sight.after(run.estimates())
        except NoSamples:
            self.sight = Sight(run.samples)
            if run.is_finished:
                raise
        # On a large network a look is costly. Looking less often keeps it a small part of the run.
        cost = time.monotonic() - started
        self._slice = max(2 * FRAME, _WORK_PER_LOOK * cost)
        self._frames += int(cost / FRAME)
