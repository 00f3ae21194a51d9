"""Draws cases from a network, as a table in memory or straight into a file."""

import math
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from bnstudio.checks import check_number, check_whole
from bnstudio.data.cases import MOST_STATES, Cases
from bnstudio.data.dataset import Dataset, dataset_of
from bnstudio.data.writing import write_cases
from bnstudio.errors import QueryError, TooLarge
from bnstudio.inference.impossible import naming_conflicts
from bnstudio.inference.memory import ALWAYS_ALLOWED, byte_limit
from bnstudio.inference.question import Findings, pose
from bnstudio.inference.sampling.options import MOST_SAMPLES, SamplingOptions
from bnstudio.inference.sampling.samplers import exact_sampler
from bnstudio.kernels.loader import THREADS
from bnstudio.kernels.marks import Codes
from bnstudio.kernels.sampling.lanes import LANES
from bnstudio.kernels.sampling.streams import REJECTING
from bnstudio.model.network import Network
from bnstudio.progress import UNWATCHED, Progress
from bnstudio.wording import amount, byte_size, quoted

Interventions = Mapping[str, str | float]
_CELLS_AT_A_TIME = 2**21


class _Source:
    """Chunks depend only on the network, so a seed gives the same rows on any number of threads."""

    def __init__(
        self, network: Network, rows: int, findings: Findings | None, do: Interventions | None,
        missing: float, seed: int | None, progress: Progress,
    ) -> None:  # fmt: skip
        _check(network, rows, missing)
        [self._key], self._missing = SamplingOptions(seed=seed).keys(1), float(missing)
        self.rows, self._progress = int(rows), progress
        with naming_conflicts(network, findings, do, None, progress):
            self._field, self._sampler = exact_sampler(pose(network, findings, do), self.rows, progress)
        self.rejects = self._sampler.kind == REJECTING
        self._chunk = (_CELLS_AT_A_TIME // (len(network) * LANES) + 1) * LANES

    def _write(self, first: int, end: int, codes: Codes, row: int) -> int:
        field = self._field
        return int(
            field.kernels.write_cases(
                self._sampler,
                field.new_lanes(),
                field.originals,
                self._missing,
                self._key,
                first,
                end,
                codes,
                row,
            )
        )

    def fill(self, codes: Codes) -> None:
        if self.rejects:
            np.concatenate(list(self.chunks()), axis=1, out=codes)
            return

        def write(first: int) -> None:
            self._progress.report(first / self.rows)
            self._write(first, min(first + self._chunk, self.rows), codes, first)

        with ThreadPoolExecutor(THREADS) as pool:
            list((pool.map if self.rows > self._chunk else map)(write, range(0, self.rows, self._chunk)))

    def chunks(self) -> Iterator[Codes]:
        def draw(first: int) -> Codes:
            tries = self._chunk if self.rejects else max(min(self._chunk, self.rows - first), 0)
            codes = np.empty((len(self._field.sizes), tries), np.uint8)
            return codes[:, : self._write(first, first + tries, codes, 0)].copy()

        left, step = self.rows, THREADS * self._chunk
        with ThreadPoolExecutor(THREADS) as pool:
            for first in count(0, step):
                for codes in pool.map(draw, range(first, first + step, self._chunk)):
                    self._progress.report(1 - left / self.rows)
                    yield codes[:, :left]
                    if (left := left - codes.shape[1]) <= 0:
                        return


def _check(network: Network, rows: int, missing: float) -> None:
    check_whole(rows, 1, "The number of cases", MOST_SAMPLES)
    check_number(missing, "The share of missing cells")
    if missing >= 1:
        raise QueryError(f"The share of missing cells must be below 1, not {missing!r}. A fifth is 0.2.")
    if not network.nodes:
        raise QueryError("The network has no nodes, so there is nothing to draw.")
    if wide := next((node for node in network.nodes if len(node.states) > MOST_STATES), None):
        raise QueryError(
            f"{quoted(wide.name)} has more than the {MOST_STATES} states that a column can have."
        )


def simulate_cases(
    network: Network, rows: int, findings: Findings | None = None, *, do: Interventions | None = None,
    missing: float = 0.0, seed: int | None = None, progress: Progress = UNWATCHED,
) -> Cases:  # fmt: skip
    source = _Source(network, rows, findings, do, missing, seed, progress)
    needed = 2.0 * math.prod(shape := (len(network), source.rows))
    if needed > ALWAYS_ALLOWED and needed > (limit := byte_limit(None)):
        raise TooLarge(
            f"{amount(source.rows)} cases would need about {byte_size(needed)} of memory, and the limit is "
            f"{byte_size(limit)}. Write them straight to a file, or draw fewer.",
            needed,
            limit,
        )
    source.fill(codes := np.empty(shape, np.uint8))
    return Cases(network.nodes, codes)


def simulate(
    network: Network, rows: int, findings: Findings | None = None, *, do: Interventions | None = None,
    missing: float = 0.0, seed: int | None = None, progress: Progress = UNWATCHED,
) -> Dataset:  # fmt: skip
    """Independent cases, exactly distributed given the findings. Each cell is lost at the rate `missing`."""
    return dataset_of(
        simulate_cases(network, rows, findings, do=do, missing=missing, seed=seed, progress=progress)
    )


def simulate_to_file(
    network: Network, rows: int, path: str | os.PathLike[str], findings: Findings | None = None, *,
    do: Interventions | None = None, missing: float = 0.0, seed: int | None = None,
    progress: Progress = UNWATCHED,
) -> None:  # fmt: skip
    """The same cases as CSV, in memory that does not grow with their number."""
    write_cases(path, network.nodes, _Source(network, rows, findings, do, missing, seed, progress).chunks())
