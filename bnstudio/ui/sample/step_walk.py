"""Takes a sampler's steps on a thread, one request after the other."""

from collections import deque
from collections.abc import Callable, Iterator

from bnstudio.document.step_words import ends_sample
from bnstudio.errors import Error
from bnstudio.inference.queries import sampling_steps
from bnstudio.inference.sampling.options import SamplingOptions
from bnstudio.inference.sampling.steps import Step
from bnstudio.kernels.loader import SAMPLING
from bnstudio.model.findings import query_arguments
from bnstudio.progress import Progress
from bnstudio.ui.session import Session

_LANE = "sampling steps"


class Walk:
    def __init__(
        self,
        session: Session,
        method: str,
        options: SamplingOptions,
        arrived: Callable[[Step], object],
        failed: Callable[[Error], object],
    ) -> None:
        self.network, self.findings, self.method = session.network, session.case.findings, method
        self._jobs, self._options, self._arrived, self._failed = session.jobs, options, arrived, failed
        self._steps: Iterator[Step] | None = None
        self._requests = deque[bool]()  # for each, whether to go on to the end of the sample

    @property
    def is_busy(self) -> bool:
        return bool(self._requests)

    def go(self, *, to_end_of_sample: bool) -> None:
        self._requests.append(to_end_of_sample)
        if len(self._requests) == 1:
            self._serve()

    def end(self) -> None:
        self._jobs.drop(_LANE)

    def _serve(self) -> None:
        self._jobs.run(_LANE, "Taking a step", self._take, self._deliver, self._failed)

    def _take(self, progress: Progress) -> Step:
        if self._steps is None:
            SAMPLING.warm_in_background()
            seen, do = query_arguments(self.network, self.findings)
            self._steps = sampling_steps(
                self.network, seen, do=do, method=self.method, options=self._options, progress=progress
            )
        while True:
            progress.check()
            step = next(self._steps)
            if not self._requests[0] or ends_sample(step):
                return step

    def _deliver(self, step: Step) -> None:
        self._requests.popleft()
        self._arrived(step)
        if self._requests:
            self._serve()
