"""Beliefs where exact inference does not fit: a quick estimate, then better ones, for a bounded time."""

from collections.abc import Iterator, Mapping

from bnstudio.errors import NoSamples, QueryError
from bnstudio.inference.queries import start_sampling
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import SamplingOptions
from bnstudio.kernels.loader import SAMPLING
from bnstudio.model.findings import FindingValue
from bnstudio.model.network import Network
from bnstudio.progress import Progress

# The second is tried only if the first does not converge. Each has this many seconds.
SECONDS = {"importance": 3.0, "gibbs": 5.0}
# Good enough to stop early. It is no `precision` of the run's, because to miss it is no failure.
_SMALL_ERROR = 0.001
_FIRST_PAUSE, _LONGEST_PAUSE = 0.03, 0.5


def refine(
    network: Network,
    findings: Mapping[str, FindingValue],
    do: Mapping[str, str],
    progress: Progress,
    effort: float = 1.0,
) -> Iterator[Estimates]:
    """The best estimates so far, at least once. `effort` multiplies the time that each method may take."""
    SAMPLING.warm_in_background()
    SAMPLING.load(progress)
    best: Estimates | None = None
    failure = QueryError("Sampling gave no estimates in the time allowed.")
    for method, seconds in SECONDS.items():
        options, rival = SamplingOptions(seconds=seconds * effort), best
        try:
            for estimates in _snapshots(network, findings, do, method, options, progress):
                best = estimates if rival is None else max(rival, estimates, key=_merit)
                yield best
                if estimates.converged and (estimates.largest_error or 0.0) <= _SMALL_ERROR:
                    return
        except NoSamples as error:
            failure = error
        if best is not None and best.converged:
            return
    if best is None:
        raise failure


def _merit(estimates: Estimates) -> tuple[bool, float]:
    return estimates.converged, estimates.effective_samples or 0.0


def _snapshots(
    network: Network,
    findings: Mapping[str, FindingValue],
    do: Mapping[str, str],
    method: str,
    options: SamplingOptions,
    progress: Progress,
) -> Iterator[Estimates]:
    run = start_sampling(network, findings, do=do, method=method, options=options, progress=progress)
    pause, is_last = _FIRST_PAUSE, False
    while not is_last:
        run.advance(progress, seconds=pause)
        pause, is_last = min(2 * pause, _LONGEST_PAUSE), run.is_finished
        try:
            yield run.estimates()
        except NoSamples:
            if is_last:
                raise
