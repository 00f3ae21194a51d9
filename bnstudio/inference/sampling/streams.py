"""Runs a sampler's streams on threads, and keeps their tallies at a fixed size."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bnstudio.inference.sampling.samplers import Setup
from bnstudio.kernels.sampling.streams import BATCHES, HEAVIEST, SCALE, TOTALS, WALKING, Tally

LONGEST_TRACE = 2048


class Streams:
    """The batches and the trace are halved whenever they would overflow.

    A trace is then copied, and otherwise only appended to, so that a view of it stays true.
    """

    def __init__(self, setup: Setup, threads: int) -> None:
        self.setup, self.count, self._threads = setup, len(setup.keys), min(threads, len(setup.keys))
        self.are_chains = setup.sampler.kind == WALKING
        self.done = [-setup.burn_in] * self.count
        self.sums = np.zeros((self.count, BATCHES, len(setup.field.kept) + 1))
        self.totals = np.zeros((self.count, len(TOTALS) + 16))  # padded to a line of the cache each
        self.totals[:, [SCALE, HEAVIEST]] = -np.inf
        traced = self.count if self.are_chains else 1
        self.traces = np.empty((traced, len(setup.field.sampled), LONGEST_TRACE), np.uint16)
        self.traced_weights = np.empty((traced, LONGEST_TRACE))
        self.batch_length, self.trace_step = 1, 1
        self._lanes = [setup.field.new_lanes() for _ in range(self._threads)]

    @property
    def samples(self) -> int:
        """Negative during the burn-in."""
        return sum(self.done)

    @property
    def traced(self) -> int:
        return -(-max(self.done[0], 0) // self.trace_step)

    def advance_to(self, samples: int, *, threaded: bool) -> None:
        """Chains are kept equally long, which may take a few samples more."""
        ends = [-(((0 if self.are_chains else i) - samples) // self.count) for i in range(self.count)]
        self._make_room(ends[0])

        def work(thread: int) -> None:
            for i in range(thread, self.count, self._threads):
                if ends[i] > self.done[i]:
                    self._advance(i, ends[i], thread)

        if threaded and self._threads > 1:
            with ThreadPoolExecutor(self._threads - 1) as pool:
                others = pool.map(work, range(1, self._threads))
                work(0)
                list(others)
        else:
            for thread in range(self._threads):
                work(thread)

    def _advance(self, i: int, end: int, thread: int) -> None:
        setup, traced = self.setup, min(i, len(self.traces) - 1)
        weights = self.traced_weights[traced, : LONGEST_TRACE if traced == i else 0]
        tally = Tally(
            self.sums[i], self.totals[i], self.batch_length, self.traces[traced], weights, self.trace_step
        )
        setup.field.kernels.advance(
            setup.sampler, setup.chains[i], self._lanes[thread], tally, setup.keys[i], self.done[i], end
        )
        self.done[i] = end

    def _make_room(self, end: int) -> None:
        while end > self.batch_length * BATCHES:
            if self.done[0] > 0:
                self.sums[:, : BATCHES // 2] = self.sums[:, ::2] + self.sums[:, 1::2]
                self.sums[:, BATCHES // 2 :] = 0
            self.batch_length *= 2
        thinning, kept = 1, self.traced
        while end > self.trace_step * LONGEST_TRACE:
            thinning, self.trace_step = 2 * thinning, 2 * self.trace_step
        if thinning > 1:
            traces, weights = np.empty_like(self.traces), np.empty_like(self.traced_weights)
            traces[..., : self.traced] = self.traces[..., :kept:thinning]
            weights[..., : self.traced] = self.traced_weights[..., :kept:thinning]
            self.traces, self.traced_weights = traces, weights
