"""G² tests of whether two nodes are independent given others, each on the rows that are complete for it."""

from typing import NamedTuple

import numpy as np

from bnstudio.data.cases import MOST_STATES, Cases
from bnstudio.kernels.counting.independence import RESULTS
from bnstudio.kernels.loader import COUNTING
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.progress import Progress

# With fewer rows than this for each degree of freedom, G² is far from χ².
ROWS_FOR_A_FREEDOM = 5
_MOST_CELLS = 1 << 18
NOBODY = -1


class Tests(NamedTuple):
    """`p` is NaN where the rows are too few to tell.

    In small strata G² runs above χ², and rejects true graphs. So for `p` it is scaled down to χ²'s mean.
    """

    statistic: Floats
    freedom: Floats
    rows: Floats
    p: Floats


class Tester:
    """Rows under different interventions come from different distributions, so each kind is a stratum."""

    def __init__(self, cases: Cases, progress: Progress) -> None:
        self._kernel, self._progress = COUNTING.load(progress).g_squared, progress
        self._codes, self._sizes = cases.codes, cases.sizes
        # In a larger table most strata have a row or none, so that any two nodes would look independent.
        self._most_cells = min(cases.rows, _MOST_CELLS)
        self._strata: tuple[int, ...] = ()
        kinds, kind_of_row = np.unique(cases.set_in, return_inverse=True)
        if len(kinds) > 1:
            # Past the limit on states, the last kinds count as missing.
            self._codes = np.vstack([cases.codes, np.minimum(kind_of_row, MOST_STATES).astype(np.uint8)])
            self._sizes = np.append(cases.sizes, min(len(kinds), MOST_STATES))
            self._strata = (len(cases.nodes),)

    def test(self, scopes: Ints) -> Tests:
        """Each row has the nodes that are given, among which NOBODY fills up, and then the two to test."""
        from scipy.special import chdtrc

        whole = np.hstack([np.tile(np.array(self._strata, np.int64), (len(scopes), 1)), scopes])
        fits = np.where(whole == NOBODY, 1.0, self._sizes[whole]).prod(axis=1) <= self._most_cells
        run = whole[fits]
        found, results = np.zeros(RESULTS * len(run)), np.zeros((len(scopes), RESULTS))
        members, starts = run[run != NOBODY], np.append(0, (run != NOBODY).sum(axis=1).cumsum())
        self._kernel(
            self._codes, self._sizes, np.empty(0, np.int16), starts, members, found, self._progress.cells
        )
        results[fits] = found.reshape(-1, RESULTS)
        statistic, freedom, rows, mean = np.maximum(results.T, 0)
        p = chdtrc(np.maximum(freedom, 1), statistic * np.minimum(freedom / np.maximum(mean, 1), 1))
        return Tests(
            statistic, freedom, rows, np.where(rows >= ROWS_FOR_A_FREEDOM * np.maximum(freedom, 1), p, np.nan)
        )
