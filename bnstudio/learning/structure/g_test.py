"""G² tests of whether two nodes are independent given others, each on the rows that are complete for it."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from bnstudio.data.cases import MOST_STATES, Cases
from bnstudio.inference.lower import starts_of
from bnstudio.kernels.loader import COUNTING
from bnstudio.kernels.marks import Floats
from bnstudio.progress import Progress

# With fewer rows than this for each degree of freedom, G² is far from χ².
ROWS_FOR_A_FREEDOM = 5
_MOST_CELLS = 1 << 18


class Tests(NamedTuple):
    """`p` is NaN where the rows are too few to tell."""

    statistic: Floats
    freedom: Floats
    rows: Floats
    p: Floats


class Tester:
    """Rows under different interventions come from different distributions, so each kind is a stratum."""

    def __init__(self, cases: Cases, progress: Progress) -> None:
        self._kernel, self._progress = COUNTING.load(progress).g_squared, progress
        self._codes, self._sizes = cases.codes, cases.sizes
        self._strata: tuple[int, ...] = ()
        kinds, kind_of_row = np.unique(cases.set_in, return_inverse=True)
        if len(kinds) > 1:
            # Past the limit on states, the last kinds count as missing.
            self._codes = np.vstack([cases.codes, np.minimum(kind_of_row, MOST_STATES).astype(np.uint8)])
            self._sizes = np.append(cases.sizes, min(len(kinds), MOST_STATES))
            self._strata = (len(cases.nodes),)

    def test(self, scopes: Sequence[Sequence[int]]) -> Tests:
        """Each scope has the nodes that are given, and then the two that are tested."""
        from scipy.special import chdtrc

        sizes, whole = self._sizes.tolist(), [(*self._strata, *scope) for scope in scopes]
        fits = np.array([math.prod([sizes[v] for v in scope]) <= _MOST_CELLS for scope in whole], bool)
        run = [scope for scope, is_small in zip(whole, fits, strict=True) if is_small]
        found, results = np.zeros(3 * len(run)), np.zeros((len(scopes), 3))
        members, starts = np.fromiter(chain.from_iterable(run), np.int64), starts_of([len(s) for s in run])
        self._kernel(
            self._codes, self._sizes, np.empty(0, np.int16), starts, members, found, self._progress.cells
        )
        results[fits] = found.reshape(-1, 3)
        statistic, freedom, rows = np.maximum(results.T, 0)
        p = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), 1.0)
        return Tests(
            statistic, freedom, rows, np.where(rows >= ROWS_FOR_A_FREEDOM * np.maximum(freedom, 1), p, np.nan)
        )
