"""Which rows are too dense for exact EM. That goes by counted work, and never by the clock."""

import math
from dataclasses import replace

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.inference.memory import chosen_limit
from bnstudio.kernels.cases.rows import MOST_MEASURED
from bnstudio.kernels.marks import MISSING, Floats, Ints
from bnstudio.learning.parameters.families import Families
from bnstudio.learning.parameters.solver import BYTES_FOR_A_CELL, RowSolver
from bnstudio.progress import Progress

# In cells of exact elimination: an iteration's samples of one empty cell, and an iteration worth waiting for.
_SAMPLING_COST, _AFFORDABLE = 500, 3e8
# Exact answers are given up only for at least this gain in speed.
_WORTHWHILE = 10


def most_exact_cells() -> int:
    """The memory that is free plays no part, or a result would depend on the moment."""
    return max(int(min(MOST_MEASURED, (chosen_limit(None) or math.inf) / BYTES_FOR_A_CELL)), 1)


def rows_to_sample(
    families: Families, cases: Cases, monte_carlo: str, progress: Progress, *, barren_too: bool = False
) -> Ints:
    """With "auto": none, if exact EM is within reach; and otherwise each that is cheaper to sample."""
    none = np.empty(0, np.int64)
    if monte_carlo == "never":
        return none
    if monte_carlo == "always":
        return np.flatnonzero(cases.codes.max(axis=0) == MISSING)
    # A row with every gap at once usually shows that there is no need to measure the real ones.
    emptiest = replace(cases.of_rows(none), codes=cases.has_gaps[:, None] * np.uint8(MISSING))
    most, affordable = most_exact_cells(), max(_AFFORDABLE / max(cases.rows, 1), _WORTHWHILE * _SAMPLING_COST)
    if _measured(families, emptiest, progress, barren_too=True)[0] <= min(most, affordable):
        return none
    exact, sampled = _measured(families, cases, progress, barren_too=barren_too), np.zeros(cases.rows)
    for v in np.flatnonzero(cases.has_gaps):
        sampled += _SAMPLING_COST * (cases.codes[v] == MISSING)
    is_slow = exact.sum() > max(_AFFORDABLE, _WORTHWHILE * np.minimum(exact, sampled).sum())
    return np.flatnonzero(exact > np.minimum(sampled, most)) if is_slow or (exact > most).any() else none


def _measured(families: Families, cases: Cases, progress: Progress, *, barren_too: bool) -> Floats:
    with RowSolver(families, cases, progress, most_cells=1) as solver:
        solver.span = None
        return solver.measure(barren_too=barren_too)
