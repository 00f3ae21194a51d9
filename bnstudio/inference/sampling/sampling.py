"""A run of a sampler."""

import math
import time

from bnstudio.errors import NoSamples
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import Z_95
from bnstudio.inference.sampling.runs import Run
from bnstudio.inference.sampling.samplers import set_up
from bnstudio.inference.sampling.streams import Streams
from bnstudio.inference.sampling.summary import summarise
from bnstudio.inference.sampling.verdict import Judge
from bnstudio.kernels.loader import THREADS
from bnstudio.progress import Progress

_LONGEST_SLICE, _SHORTEST_THREADED = 0.05, 0.001
# A run for a precision is looked at after fixed counts, so that its end does not depend on the clock.
_FIRST_LOOK, _LEAST_GROWTH, _MOST_GROWTH = 2048, 1.1, 2.0
_MOST_TIME_FOR_BURN_IN = 0.25
_FEWEST_FOR_A_STREAM = 8  # samples, where preparing has taken all the time


class SamplerRun(Run):
    def _prepare(self, progress: Progress) -> None:
        task, options = self.task, self.task.options
        stage, progress.stage = progress.stage, "Preparing the sampler"
        self.setup = setup = set_up(task.question, task.method, options, task.memory_limit, progress)
        self._streams = streams = Streams(setup, options.threads or THREADS)
        self._judge = Judge(task, setup)
        self._slice, self._rate = streams.count * (1 if streams.are_chains else 64), 0.0
        self._next_look, self._nearness = _FIRST_LOOK if options.precision else math.inf, 0.0
        self._clock()
        # In a run for a time, the usual burn-in must leave time for samples.
        left = options.most_seconds - self.seconds if options.burn_in is None else math.inf
        self._end_of_burn_in = self.seconds + _MOST_TIME_FOR_BURN_IN * left
        progress.stage = stage

    def _work(self, seconds: float, most_samples: int) -> None:
        streams, started = self._streams, time.perf_counter()
        if streams.samples < 0 and self.seconds >= self._end_of_burn_in:
            streams.done = [0] * streams.count
        if (before := streams.samples) < 0:
            seconds, most_samples = min(seconds, self._end_of_burn_in - self.seconds), 0
        if self.seconds >= self.task.options.most_seconds and before >= 0:
            self._slice = streams.count * _FEWEST_FOR_A_STREAM
        elif self._rate:
            wanted = self._rate * min(seconds, _LONGEST_SLICE)
            self._slice = int(max(min(wanted, 16 * self._slice), streams.count))
        end = int(min(before + self._slice, most_samples, self._next_look))
        streams.advance_to(end, threaded=end - before > self._rate * _SHORTEST_THREADED > 0)
        self._rate = (streams.samples - before) / max(time.perf_counter() - started, 1e-6)
        if streams.samples >= self._next_look:
            self._look()

    def _look(self) -> None:
        precision = self.task.options.precision or 0.0
        try:
            estimates = summarise(self.task, self._streams)
            needed = min(Z_95 * (estimates.largest_error or 0.0) / precision, 1e100) ** 2
            if self._judge.doubts_that_time_may_settle(estimates):
                needed = max(needed, _MOST_GROWTH)
        except NoSamples:
            needed = math.inf
        self._nearness = 1 / max(needed, 1.0)
        self._next_look = int(self._next_look * min(max(needed, _LEAST_GROWTH), _MOST_GROWTH))

    @property
    def samples(self) -> int:
        return max(self._streams.samples, 0)

    @property
    def _share_of_goal(self) -> float:
        return max(self.samples / self.task.options.most_samples, self._nearness)

    def _estimates(self) -> Estimates:
        estimates, precision = summarise(self.task, self._streams), self.task.options.precision
        estimates.doubts = self._judge.doubts(estimates)
        if precision and (reached := Z_95 * (estimates.largest_error or 0.0)) > precision:
            widest, wanted = f"±{100 * reached:.2g}", f"±{100 * precision:g}"
            estimates.doubts += (
                f"The widest 95 % interval is {widest} percentage points; {wanted} was asked for.",
            )
        return estimates
