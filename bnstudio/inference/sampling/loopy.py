"""Loopy belief propagation."""

import numpy as np

from bnstudio.inference.sampling.buckets import children_first
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.field import Field
from bnstudio.inference.sampling.options import MOST_ITERATIONS
from bnstudio.inference.sampling.propagation import Propagation
from bnstudio.inference.sampling.runs import Run
from bnstudio.inference.sampling.starts import require_possible
from bnstudio.progress import Progress
from bnstudio.wording import counted

_TOLERANCE = 1e-9


class LoopyRun(Run):
    """Its samples are iterations."""

    def _prepare(self, progress: Progress) -> None:
        task = self.task
        require_possible(task.question, task.memory_limit, progress)  # messages alone can miss a conflict
        self._field = field = Field(task.question, progress, whole=True)
        self._propagation = Propagation(field, children_first(field), 0)
        self._iterations, self._gap = 0, 1.0
        self._work(0.0, 1)

    def _work(self, seconds: float, most_samples: int) -> None:
        damping = float(self.task.options.damping) if self._iterations else 0.0
        self._gap = max(self._propagation.pass_messages(damping, up=up) for up in (True, False))
        self._iterations += 1

    @property
    def samples(self) -> int:
        return self._iterations

    @property
    def _share_of_goal(self) -> float:
        most = min(self.task.options.most_samples, MOST_ITERATIONS)
        return 1.0 if self._gap <= _TOLERANCE else self._iterations / most

    def _estimates(self) -> Estimates:
        task, (logs, log_total) = self.task, self._propagation.beliefs()
        beliefs = self._field.spread(np.exp(np.maximum(logs, -700.0)) * (logs > -np.inf))
        log_evidence = task.question.log_evidence(min(log_total, 0.0))
        estimates = Estimates(
            task.network, task.targets, beliefs, log_evidence, task.method, self._iterations
        )
        if self._gap > _TOLERANCE:
            estimates.doubts = (
                f"After {counted(self._iterations, 'iteration')} the messages still disagree by "
                f"{self._gap:.2g}. More damping may settle them.",
            )
        return estimates
