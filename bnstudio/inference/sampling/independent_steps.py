"""The steps of rejection, likelihood weighting and importance sampling."""

from collections.abc import Generator, Iterator, Mapping

import numpy as np

from bnstudio.inference.sampling.options import IMPORTANCE, REJECTION
from bnstudio.inference.sampling.runs import Task
from bnstudio.inference.sampling.steps import Step, Stepper, capped_exp
from bnstudio.kernels.sampling.lanes import WHOLE
from bnstudio.kernels.sampling.programs import DRAW
from bnstudio.kernels.sampling.tables import cell_at
from bnstudio.model.findings import FindingValue, weights_of
from bnstudio.progress import Progress


class IndependentStepper(Stepper):
    def __init__(self, task: Task, findings: Mapping[str, FindingValue], progress: Progress) -> None:
        super().__init__(task, progress)
        # A likelihood is shown as it was given, and not scaled as the kernels take it.
        self._peaks = {
            task.network.position(n): max(weights_of(task.network.node(n), findings[n])) for n in findings
        }

    def _steps_of_a_sample(self) -> Iterator[Step]:
        setup, field, lanes = self._setup, self._field, self._lanes
        index, stream = divmod(self._sample - 1, len(setup.keys))
        key, program, self._states = setup.keys[stream], setup.sampler.program, dict(self._settled)
        field.kernels.run(program, field.sizes, lanes, key, index, 1, DRAW)
        total = capped_exp(lanes.log_weights[0] + setup.log_offset + field.question.log_scale)
        if setup.method == IMPORTANCE:
            for drawing in (program, field.followers):
                yield from (self._draw(drawing, s, key, index) for s in range(len(drawing.variables)))
        else:
            missed = yield from self._forward(key, index)
            if setup.method == REJECTION:
                yield self._judged(key, index, missed)
                return
        yield self._step("verdict", weight=total)

    def _forward(self, key: int, index: int) -> Generator[Step, None, list[int]]:
        """Parents first. For rejection it ends at a node that contradicts its finding, and returns that."""
        field, weighs = self._field, self._setup.method != REJECTION
        programs = (field.weighting, field.followers)
        draws = {v: (p, step) for p in programs for step, v in enumerate(p.variables.tolist())}
        gains: dict[int, list[int]] = {}
        for t, v in enumerate(field.owners):
            gains.setdefault(v, []).append(t)
        weight = 1.0
        for v in self._parents:
            if v in draws:
                yield self._draw(*draws[v], key, index, weight if weighs else None)
            if v in gains:
                state = self._lanes.states[:, 0].astype(np.int64)
                ratio = capped_exp(
                    sum(field.factors.values[cell_at(field.factors, t, state)] for t in gains[v])
                )
                ratio *= self._peaks.get(v, 1.0)
                weight *= ratio
                if weighs:
                    yield self._step(
                        "weigh", [v], () if v in draws else self._parents[v], ratio=ratio, weight=weight
                    )
                elif not ratio:
                    return [v]
        return []

    def _judged(self, key: int, index: int, missed: list[int]) -> Step:
        field, lanes = self._field, self._lanes
        field.kernels.run(field.weighting, field.sizes, lanes, key, index, 1, DRAW)
        ratio = capped_exp(lanes.log_weights[0])
        field.kernels.reject(lanes, key, index, 1)
        by_chance = {"ratio": ratio, "random": int(lanes.bits[0]) / WHOLE} if 0 < ratio < 1 else {}
        return self._step("verdict", missed, (), accepted=bool(lanes.log_weights[0] == 0), **by_chance)
