"""Lays out the cases for the structure kernels, and runs them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.inference.lower import starts_of
from bnstudio.kernels.counting.cells import CHUNK, LANES
from bnstudio.kernels.loader import STRUCTURE
from bnstudio.kernels.marks import MISSING, Floats
from bnstudio.kernels.structure import tasks
from bnstudio.kernels.structure.families import Scorer
from bnstudio.kernels.structure.memo import Memo
from bnstudio.kernels.structure.packing import COUNTERS_IN_A_WORD, WORDS_AT_ONCE, Rows
from bnstudio.kernels.structure.state import Search
from bnstudio.kernels.structure.terms import LIKELIHOOD
from bnstudio.learning.structure.equivalence import Graph
from bnstudio.learning.structure.rules import MOST_CELLS, MOST_GROWN_CELLS, MOST_PARENTS, Rules
from bnstudio.learning.structure.scores import Score
from bnstudio.progress import FRACTION, UNWATCHED, Progress

_MOST_PACKED_BYTES = 500e6
# Packed rows beyond the first size are counted in blocks of the second, which stay near the processor.
_CACHED_BYTES, _BLOCK_BYTES = 4 << 20, 1 << 19
_MOST_TOTALS = 1 << 23
_NO_GAINS = np.empty(0)


def _rows_of(cases: Cases) -> Rows:
    gaps = cases.has_gaps.astype(np.int64)
    counter_starts = starts_of(cases.sizes - 1 + gaps)
    words = -(-int(counter_starts[-1]) // COUNTERS_IN_A_WORD)
    if 8 * words * cases.rows > _MOST_PACKED_BYTES:
        words = 0
    is_cached = 8 * words * cases.rows <= _CACHED_BYTES
    block = cases.rows if is_cached else _BLOCK_BYTES // (8 * words) + 1
    sums = np.empty(2 * max(words + WORDS_AT_ONCE, MISSING + 1), np.uint64)
    cells, picked, grouped = np.empty((3, cases.rows), np.uint32)
    return Rows(
        cases.codes, cases.sizes, gaps, cases.set_in, counter_starts, words, block,
        np.zeros(words * cases.rows + WORDS_AT_ONCE, np.uint64), np.zeros(counter_starts[-1], np.uint32),
        cells, picked, grouped, np.empty(LANES * MOST_GROWN_CELLS, np.uint32), sums, sums.view(np.uint8),
    )  # fmt: skip


def _memo_for(entries: int) -> Memo:
    size = 1 << (2 * entries).bit_length()
    additions = np.empty(8 * size, np.int64)
    additions[0] = -1
    keys, lists = np.zeros((2, size), np.int64)
    return Memo(keys, np.empty(size), lists, additions, np.empty(len(additions)), np.zeros(2, np.int64))


@dataclass
class Watch:
    """Shared with whoever watches the search. `graph` and `score` can be asked for from another thread."""

    progress: Progress = UNWATCHED
    names: Sequence[str] = ()
    graph: Callable[[], Graph] = list
    score: Callable[[], float] = lambda: -math.inf
    shows_share: bool = True

    def for_a_part(self) -> "Watch":
        """It is stopped with this one, and shows nothing."""
        return Watch(self.progress, shows_share=False)

    def report(self, share: float) -> bool:
        """Returns whether to go on."""
        if self.shows_share:
            self.progress.cells[FRACTION] = share
        return not self.progress.cancelled


@dataclass(frozen=True, eq=False)
class Task:
    """What a search is given. Each row of the cases stands for `weight` cases."""

    cases: Cases
    score: Score
    rules: Rules
    seed: int
    watch: Watch
    weight: float = 1.0


def _scorer_for(task: Task) -> Scorer:
    cases, rules, count = task.cases, task.rules, len(task.cases.nodes)
    rows, formula = _rows_of(cases), task.score.formula(cases.rows, task.weight)
    members, ranked, held = np.zeros((3, MOST_PARENTS + 3), np.int64)
    counts, table, smaller = np.empty((3, MOST_CELLS + 1), np.uint32)
    return Scorer(
        rows=rows,
        formula=formula,
        memo=_memo_for(16 * count),
        arcs=rules.arcs,
        log_odds=rules.log_odds.reshape(-1),
        most_parents=rules.most_parents,
        most_cells=rules.most_cells,
        has_gaps=bool(rows.gaps.any()),
        not_set=cases.rows - np.bincount(cases.set_in[cases.set_in >= 0], minlength=count),
        node_keys=np.random.PCG64(0).random_raw(3 * count).view(np.int64),
        work=np.zeros(1),
        cell_work=5.0 if formula.kind == LIKELIHOOD else 40.0,
        members=members,
        ranked=ranked,
        strengths=np.empty(MOST_PARENTS + 1),
        held=held,
        scratch=np.empty(2 * CHUNK, np.uint32),
        counts=counts,
        table=table,
        smaller=smaller,
        totals=np.empty(_MOST_TOTALS, np.uint32),
        watch=task.watch.progress.cells,
    )


class Searcher:
    """Holds the best graph so far, which starts as `start` or the required arcs. Each search goes on from it.

    A search returns early, with its best, when the watcher's progress is cancelled.
    """

    def __init__(self, task: Task, start: Graph | None = None) -> None:
        watch, self.nodes = task.watch, len(task.cases.nodes)
        self._run, self._scorer = STRUCTURE.load(watch.progress).run, _scorer_for(task)
        imagined = task.score.sample_size if task.score.name == "bdeu" else 0.0
        self.noise = 1e-8 + 1e-11 * (task.cases.rows + float(imagined)) * math.sqrt(self.nodes)
        families, best = np.zeros((2, self.nodes, MOST_PARENTS + 2), np.int64)
        best_score, cells = np.full(1, -math.inf), watch.progress.cells
        done = cells[FRACTION : FRACTION + 1] if watch.shows_share else np.zeros(1)
        chance = np.random.PCG64(task.seed).random_raw(1)
        self._search = Search(families, np.zeros(self.nodes), best, best_score, done, self.noise, 1.0, chance)
        for child, parents in enumerate(start or task.rules.required):
            if parents:
                best[child, : len(parents) + 1] = len(parents), *sorted(parents)
        # The watcher outlives the search, and must not keep its counters in memory.
        watch.graph = lambda: [family[1 : family[0] + 1] for family in best.tolist()]
        watch.score = lambda: float(best_score[0])
        self.graph = watch.graph
        if self._scorer.rows.words:
            self._do(tasks.PACK)

    def _do(self, task: int, first: int = 0, second: int = 0, gains: Floats = _NO_GAINS) -> None:
        self._run(task, self._scorer, self._search, first, second, gains)

    def gains(self, child: int, parents: Sequence[int]) -> Floats:
        """What each node would add to the score as one more parent; minus infinity where it may not."""
        gains = np.empty(self.nodes)
        self._search.families[child, : len(parents) + 1] = len(parents), *sorted(parents)
        self._do(tasks.GAINS, child, gains=gains)
        return gains

    def climb(self, patience: int = 0, tenure: int = 0) -> None:
        self._do(tasks.CLIMB, patience, tenure)

    def anneal(self, steps: int, most_work: float) -> None:
        self._prepare_for(most_work)
        self._do(tasks.ANNEAL, steps)

    def search_orders(self, patience: int, most_work: float) -> None:
        self._prepare_for(most_work)
        self._do(tasks.ORDERS, patience)

    def _prepare_for(self, most_work: float) -> None:
        """A long search needs a larger memo, which a short one would lose time in merely touching."""
        self._search = self._search._replace(most_work=float(most_work))
        entries = min(self.nodes**2 * 64, 4 << min(self.nodes, 17))
        self._scorer = self._scorer._replace(memo=_memo_for(entries - 1))
