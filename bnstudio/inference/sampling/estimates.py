"""What an approximate method returns."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bnstudio.inference.results import Posteriors
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.kernels.sampling.diagnostics import Traces
from bnstudio.model.network import Network


class Spread(NamedTuple):
    """How far sampled beliefs may be off. `errors` has all states, and `residuals` the `kept` ones."""

    errors: Floats
    residuals: Floats  # a row for each batch; a column's squares add up to its variance
    kept: Ints


class Record(NamedTuple):
    """The thinned trace. It holds states as the sampler numbers them, which `originals` undoes."""

    traces: Traces
    variables: Ints
    step: int
    log_weights: Floats
    originals: Ints
    state_starts: Ints


class Estimates(Posteriors):
    """Approximate beliefs. `doubts` says in sentences why they have not `converged`.

    `effective_samples` and `r_hat` are those of the worst node. `acceptance` is the share of samples that
    rejection kept, or of changes that Metropolis-Hastings accepted. What does not apply to a method is None.
    """

    is_exact = False
    doubts: tuple[str, ...] = ()
    effective_samples: float | None = None
    r_hat: float | None = None
    acceptance: float | None = None
    jump_acceptance: float | None = None
    log_evidence_error: float | None = None
    seconds = 0.0

    def __init__(
        self,
        network: Network,
        targets: Mapping[str, int],
        beliefs: Floats,
        log_evidence: float,
        method: str,
        samples: int,
        spread: Spread | None = None,
        record: Record | None = None,
        diagnosed: tuple[Floats, Floats] | None = None,
    ) -> None:
        super().__init__(network, targets, beliefs, log_evidence)
        self.method, self.samples = method, samples
        self._spread, self._record, self._diagnosed = spread, record, diagnosed

    @property
    def converged(self) -> bool:
        return not self.doubts

    def errors(self, name: str) -> Floats | None:
        """A standard error for each of the node's states. It is 0 only where the belief is known exactly."""
        return self._spread.errors[self._states_of(name)] if self._spread else None

    @property
    def largest_error(self) -> float | None:
        if self._spread is None:
            return None
        by_node = np.maximum.reduceat(self._spread.errors, self._starts[:-1])
        return float(by_node[list(self._targets.values())].max(initial=0.0))

    def diagnostics(self, name: str) -> tuple[float, float] | None:
        """For chains, the R-hat and the effective samples of the node's worst state."""
        if self._diagnosed is None:
            return None
        r_hats, effective = (figures[self._states_of(name)] for figures in self._diagnosed)
        return float(r_hats.max()), float(effective.min())

    def least_agreed_state(self) -> int:
        """The place, among all the network's states, of that with the highest R-hat."""
        return int(self._diagnosed[0].argmax()) if self._diagnosed else 0

    @property
    def all_beliefs(self) -> Floats:
        """Of all the network's states, end to end. Nodes that were not sampled have zeros."""
        return self._beliefs

    @property
    def all_errors(self) -> Floats:
        return self._spread.errors if self._spread else np.zeros_like(self._beliefs)

    def _error_of(self, score: Floats) -> float | None:
        if self._spread is None:
            return None
        errors, residuals, kept = self._spread
        unit = float(abs(score).max(initial=0.0)) or 1.0  # so that no square overflows
        score = score / unit
        # A state's error may be above what its batches show. That counts by how far its score stands out.
        starts, is_unsure = np.array(self._starts), errors > 0
        count, total = (
            np.repeat(np.add.reduceat(x, starts[:-1]), np.diff(starts))
            for x in (is_unsure * 1.0, is_unsure * score)
        )
        standing_out = (score - (total - score) / np.maximum(count - 1, 1))[kept]
        added = (errors[kept] ** 2 - np.einsum("ij,ij->j", residuals, residuals)) * standing_out**2
        return unit * math.sqrt(((residuals @ score[kept]) ** 2).sum() + added.max(initial=0.0))

    @property
    def trace_step(self) -> int:
        """One in this many of a chain's samples is in its trace."""
        return self._record.step if self._record else 1

    @property
    def log_weights(self) -> Floats:
        return self._record.log_weights if self._record else np.empty(0)

    def trace(self, name: str) -> Ints:
        """The node's state, by its place, with a row for each chain."""
        belief, record = self.array(name), self._record
        if record is None:
            return np.empty((0, 0), np.int64)
        v = self._targets[name]
        if not len(rows := np.flatnonzero(record.variables == v)):
            return np.full(record.traces.shape[::2], belief.argmax())
        return record.originals[record.state_starts[v] :][record.traces[:, rows[0]]]

    def autocorrelation(self, name: str, state: str, lags: int = 50) -> Floats:
        """Of being in the state, from lag 0, about the mean of all chains. Empty if that never changed."""
        series = self.trace(name) == self.network.node(name).state_for(state)
        if series.all() or not series.any():
            return np.empty(0)
        centred, draws = series - series.mean(), series.shape[1]
        sums = [np.vdot(centred[:, lag:], centred[:, : draws - lag]) for lag in range(min(lags + 1, draws))]
        return np.asarray(np.array(sums) / sums[0])

    def __repr__(self) -> str:
        verdict = "converged" if self.converged else "not converged"
        return f"<Estimates of {len(self)} nodes by {self.method}, {verdict}>"
