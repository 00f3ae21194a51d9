"""Runs the row kernel over a table of cases: in chunks, on threads, within the memory limit."""

import contextlib
import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.errors import TooLarge
from bnstudio.inference.lower import starts_of, uses_of
from bnstudio.inference.memory import ALWAYS_ALLOWED, byte_limit, chosen_limit
from bnstudio.kernels.cases.groups import HOPELESS_CELLS
from bnstudio.kernels.cases.rows import (
    CHECK,
    COUNT,
    COUNT_ALL,
    DRAW,
    IMPOSSIBLE,
    MEASURE,
    MEASURE_ALL,
    PREDICT,
    SWEEP,
    TOO_LARGE,
)
from bnstudio.kernels.cases.survey import Graph
from bnstudio.kernels.loader import CASES, THREADS
from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints, Offsets, Shorts
from bnstudio.learning.parameters.families import Families
from bnstudio.progress import Progress
from bnstudio.wording import amount, byte_size

# Chunks never depend on the threads, so that sums and draws are the same on every machine.
_CHUNKS, _FEWEST_CELLS, _MOST_CELLS = 8, 2**15, 2**20
BYTES_FOR_A_CELL = 12  # a number and an offset
_NOT_DRAWN = np.empty((0, 0), np.uint8), np.empty(0, np.int64)


class Solved(NamedTuple):
    log_likelihood: float
    outcomes: Shorts

    @property
    def impossible(self) -> Ints:
        return np.flatnonzero(self.outcomes == IMPOSSIBLE)

    @property
    def too_large(self) -> Ints:
        return np.flatnonzero(self.outcomes == TOO_LARGE)


def _graph(families: Families, sizes: Ints, unsure: Ints) -> Graph:
    lengths = [len(scope) for scope in families.scopes]
    strides = np.array([math.prod(s[j + 1 :]) for s in families.shapes for j in range(len(s))], np.int64)
    use_starts, uses, use_strides = uses_of(families.members, lengths, strides, len(sizes))
    return Graph(
        sizes, starts_of(lengths), families.members, strides, families.starts, use_starts, uses, use_strides,
        unsure[np.diff(use_starts)[unsure] > 0],
    )  # fmt: skip


def _room(size: float) -> tuple[Floats, Offsets]:
    """Only the pages that a group touches become resident."""
    cells = max(int(size), 0) // BYTES_FOR_A_CELL
    return np.empty(cells), np.empty(cells, np.uint32)


class RowSolver:
    """Exact inference over these families in each row. Use it in a `with`, which ends its threads.

    The cells of `target` count as empty. With `most_cells`, a row that needs more is marked and passed over.
    `span` is the part of the progress bar that a task fills, if any.
    """

    def __init__(
        self, families: Families, cases: Cases, progress: Progress, target: int = -1, most_cells: int = 0
    ) -> None:
        self.span: tuple[float, float] | None = (0.0, 1.0)
        self._families, self._cases, self._progress, self._target = families, cases, progress, target
        self._kernel = CASES.load(progress).solve_rows
        unsure = cases.has_gaps | (np.arange(len(cases.nodes)) == target)
        self.graph = _graph(families, cases.sizes, np.flatnonzero(unsure))
        cells = min(max(cases.codes.size // _CHUNKS, _FEWEST_CELLS), _MOST_CELLS)
        self._chunk = cells // max(len(cases.nodes), 1) + 1
        self._may_grow = not most_cells
        self._usual_room = min(
            most_cells * BYTES_FOR_A_CELL or ALWAYS_ALLOWED, chosen_limit(None) or math.inf
        )
        self._idle: list[tuple[Floats, Offsets]] = []
        self._one_large_room = threading.Lock()
        self._pool = ThreadPoolExecutor(THREADS)

    def __enter__(self) -> "RowSolver":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def check(self, tables: Floats) -> Solved:
        return self._run(CHECK, tables, lambda rows: np.empty(0))

    def measure(self, *, barren_too: bool) -> Floats:
        """The cells that each row would take, which tell its time as well as its memory."""
        cells, tables = np.zeros(self._cases.rows), np.ones(self._families.starts[-1])
        self._run(MEASURE_ALL if barren_too else MEASURE, tables, lambda rows: cells[rows])
        return cells

    def add_counts(self, tables: Floats, counts: Floats, *, barren_too: bool) -> Solved:
        """Add the expected counts of the families that have a gap in a row."""
        task = COUNT_ALL if barren_too else COUNT
        return self._run(task, tables, lambda rows: np.zeros(len(counts)), total=counts)

    def predict(self, tables: Floats, beliefs: Floats) -> Solved:
        return self._run(PREDICT, tables, lambda rows: beliefs[rows].reshape(-1))

    def draw(self, tables: Floats, drawn: Codes, copies: int, seed: int) -> Solved:
        """Fill the gaps of each copy of the rows, except those of barren nodes."""
        starts = np.arange(copies, dtype=np.int64) * self._cases.rows
        return self._run(DRAW, tables, lambda rows: self._chances(rows, seed, copies), (drawn, starts))

    def sweep(self, tables: Floats, drawn: Codes, seed: int, prepare: Callable[[slice], None]) -> Floats:
        """Draw the gaps that `prepare` leaves in each chunk, and return the rows' expected counts."""

        def numbers_for(rows: slice) -> Floats:
            prepare(rows)
            return np.concatenate([np.zeros(len(tables)), self._chances(rows, seed, 1)])

        counts = np.zeros(len(tables))
        self._run(SWEEP, tables, numbers_for, (drawn, np.zeros(1, np.int64)), counts)
        return counts

    def _chances(self, rows: slice, seed: int, copies: int) -> Floats:
        gaps = np.count_nonzero(self._cases.codes[:, rows] == MISSING)
        return np.random.default_rng([seed, rows.start + 1]).random(gaps * copies)

    def _run(
        self,
        task: int,
        tables: Floats,
        numbers_for: Callable[[slice], Floats],
        drawn: tuple[Codes, Ints] = _NOT_DRAWN,
        total: Floats | None = None,
    ) -> Solved:
        cases, progress = self._cases, self._progress
        with np.errstate(divide="ignore"):
            logarithms = np.log(tables)
        has_zeros = np.logical_or.reduceat(tables == 0, self._families.starts[:-1]).astype(np.int64)
        given = (*self.graph, tables, logarithms, has_zeros, cases.codes, cases.set_in)
        outcomes = np.zeros(cases.rows, np.int16)

        def attempt(first: int, room: tuple[Floats, Offsets]) -> tuple[float, float, Floats]:
            rows = slice(first, min(first + self._chunk, cases.rows))
            numbers, outcomes[rows] = numbers_for(rows), 0
            log_likelihood, wanted = self._kernel(
                *given, first, task, self._target, *room, progress.cells, numbers, *drawn, outcomes[rows]
            )
            return log_likelihood, wanted * BYTES_FOR_A_CELL, numbers

        def solve(first: int) -> tuple[float, Floats]:
            with self._borrowed_room() as room:
                log_likelihood, wanted, numbers = attempt(first, room)
            while wanted and self._may_grow:
                with self._one_large_room:
                    row = first + int(np.argmax(outcomes[first:] == TOO_LARGE))
                    log_likelihood, wanted, numbers = attempt(first, self._large_room(wanted, row))
            return log_likelihood, numbers

        firsts, log_likelihood = range(0, cases.rows, self._chunk), 0.0
        results = self._pool.map(solve, firsts) if len(firsts) > 1 else map(solve, firsts)
        for done, (gained, numbers) in enumerate(results, 1):
            start, end = self.span or (progress.fraction, progress.fraction)
            progress.report(start + (end - start) * done / len(firsts))
            log_likelihood += gained
            if total is not None:
                total += numbers[: len(total)]
        return Solved(log_likelihood, outcomes)

    @contextlib.contextmanager
    def _borrowed_room(self) -> Iterator[tuple[Floats, Offsets]]:
        try:
            room = self._idle.pop()
        except IndexError:
            room = _room(self._usual_room)
        yield room
        self._idle.append(room)

    def _large_room(self, wanted: float, row: int) -> tuple[Floats, Offsets]:
        limit = byte_limit(None)
        if wanted <= limit:
            with contextlib.suppress(MemoryError):
                return _room(min(4 * wanted, limit))
        needed = min(wanted, HOPELESS_CELLS * BYTES_FOR_A_CELL)
        raise TooLarge(
            f"The empty cells of case {amount(row + 1)} depend on each other too densely: an exact answer "
            f"would need {'about' if needed == wanted else 'more than'} {byte_size(needed)} of memory, and "
            f"the limit is {byte_size(limit)}. Leave out the emptiest cases, or remove arcs among the nodes "
            "with most gaps.",
            needed,
            limit,
        )
