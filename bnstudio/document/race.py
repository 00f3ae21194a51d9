"""Methods run one after another for the same working time, and how their errors fall."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bnstudio.errors import Cancelled, Error, ImpossibleFindings, NoSamples
from bnstudio.inference.queries import start_sampling
from bnstudio.inference.results import Posteriors
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import PROPAGATION, SamplingOptions
from bnstudio.kernels.loader import SAMPLING
from bnstudio.model.findings import Finding, Kind, query_arguments
from bnstudio.model.network import Network
from bnstudio.progress import Progress

_FIRST_SAMPLES, _GROWTH = 64, 1.6


@dataclass(frozen=True)
class Lap:
    """One method's errors, each after so many seconds of work. `failure` says why it has none."""

    seconds: tuple[float, ...] = ()
    errors: tuple[float, ...] = ()
    samples: int = 0
    converged: bool = False
    failure: str = ""


class Race:
    """An error is the root mean square over the states of the nodes that are neither observed nor set.

    It is measured against `exact` or, without that, is the standard error that the method states.
    One thread calls `work`, and another reads `laps`.
    """

    def __init__(
        self,
        network: Network,
        findings: Mapping[int, Finding],
        entrants: Mapping[str, SamplingOptions],
        exact: Posteriors | None,
    ) -> None:
        self.network, self.findings, self.entrants, self.exact = network, findings, entrants, exact
        self.laps: dict[str, Lap] = {}
        fixed = {key for key, each in findings.items() if each.kind in (Kind.OBSERVED, Kind.INTERVENED)}
        self._names = [node.name for node in network.nodes if node.id not in fixed] or network.names

    def work(self, progress: Progress) -> None:
        SAMPLING.load(progress)  # or the first method would pay for it
        for method in self.entrants:
            if method == PROPAGATION and self.exact is None:
                self._record(
                    method, failure="It states no error, and there is nothing exact to compare with."
                )
                continue
            try:
                self._run(method, progress)
            except (Cancelled, ImpossibleFindings):
                raise
            except Error as error:
                self._record(method, failure=str(error))

    def _run(self, method: str, progress: Progress) -> None:
        seen, done = query_arguments(self.network, self.findings)
        options, place = self.entrants[method], list(self.entrants).index(method)
        self._record(method)
        run = start_sampling(self.network, seen, do=done, method=method, options=options, progress=progress)
        goal = 1 if method == PROPAGATION else _FIRST_SAMPLES
        while True:
            run.advance(progress, seconds=0.1, samples=goal)
            progress.report((place + run.fraction) / len(self.entrants))
            if run.samples >= goal or run.is_finished:
                goal = int(_GROWTH * run.samples) + 1
                try:
                    self._measure(method, run.seconds, run.estimates())
                except NoSamples:
                    if run.is_finished:
                        raise
            if run.is_finished:
                return

    def _measure(self, method: str, seconds: float, estimates: Estimates) -> None:
        exact, lap = self.exact, self.laps[method]
        gaps = [
            estimates.errors(name) if exact is None else estimates.array(name) - exact.array(name)
            for name in self._names
        ]
        error = float(np.sqrt(np.mean(np.concatenate([gap for gap in gaps if gap is not None]) ** 2)))
        lap = Lap((*lap.seconds, seconds), (*lap.errors, error), estimates.samples, estimates.converged)
        self.laps = {**self.laps, method: lap}

    def _record(self, method: str, failure: str = "") -> None:
        self.laps = {**self.laps, method: replace(self.laps.get(method, Lap()), failure=failure)}
