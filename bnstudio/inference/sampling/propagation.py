"""Passes messages among the clusters of an elimination."""

import math
from collections.abc import Sequence

import numpy as np

from bnstudio.errors import ImpossibleFindings
from bnstudio.inference.lower import starts_of
from bnstudio.inference.sampling.buckets import BucketPlan
from bnstudio.inference.sampling.landscape import Landscape
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.sampling.clusters import Exchange
from bnstudio.kernels.sampling.lanes import States
from bnstudio.kernels.sampling.tables import Tables
from bnstudio.progress import UNWATCHED, Progress


class Propagation:
    def __init__(self, landscape: Landscape, order: Sequence[int], most_cells: float) -> None:
        self.landscape, self.plan = landscape, BucketPlan(landscape.size_of)
        self.plan.add(order, enumerate(landscape.scopes), most_cells)
        self.clusters = g = self.plan.clusters()
        self.is_exact = not any(self.plan.is_rough)
        sides = starts_of(np.repeat(landscape.sizes[g.variables], np.diff(g.firsts)))
        self._exchange = Exchange(
            np.zeros(len(g.messages.values)), sides, np.zeros(sides[-1]), np.zeros(sides[-1]),
            np.empty(len(g.offsets) + 4 * landscape.widest),
        )  # fmt: skip
        self._roots = g.messages.places[:-1][np.diff(g.messages.starts) == 0]
        self._state = np.zeros(len(landscape.sizes), np.int64)

    def pass_messages(
        self, damping: float, *, up: bool, factors: Tables | None = None, progress: Progress = UNWATCHED
    ) -> float:
        """Returns the largest disagreement on a probability. A zero is never approximate, so it proves.

        Other `factors` can stand in for the landscape's, if they have the same zeros.
        """
        landscape = self.landscape
        gap = landscape.kernels.pass_messages(
            self.clusters,
            self._exchange,
            factors or landscape.factors,
            landscape.sizes,
            self._state,
            damping,
            up,
            progress.cells,
        )
        progress.check()
        if self.log_total == -math.inf:
            raise ImpossibleFindings
        return float(gap)

    def lean_towards(self, state: States, log_odds: float) -> None:
        """Have the clusters of each split bucket tell each other that its variable is in this state."""
        g, x = self.clusters, self._exchange
        counts = np.diff(g.firsts)
        leaning = np.repeat(np.repeat(-log_odds * (counts > 1), counts), np.diff(x.side_starts))
        leaning[x.side_starts[:-1] + np.repeat(state[g.variables], counts)] = 0.0
        np.copyto(x.sides, leaning, where=x.sides > -math.inf)

    @property
    def log_total(self) -> float:
        """After a pass up, if no bucket is split."""
        return self.landscape.log_constant + float(self.clusters.messages.values[self._roots].sum())

    def beliefs(self) -> tuple[Floats, float]:
        """After a pass down: their logarithms, over the remaining states, and that of the total."""
        landscape = self.landscape
        logs = np.zeros(landscape.state_starts[-1])
        correction = landscape.kernels.read_beliefs(
            self.clusters, self._exchange, landscape.state_starts, logs
        )
        if correction == -math.inf:
            raise ImpossibleFindings
        return logs, self.log_total + correction
