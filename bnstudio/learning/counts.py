"""Counts of cases, by the states of a few nodes."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.inference.lower import starts_of
from bnstudio.kernels.loader import COUNTING
from bnstudio.kernels.marks import Floats
from bnstudio.model.table import check_shape
from bnstudio.progress import UNWATCHED, Progress
from bnstudio.wording import quoted

_ROWS_BETWEEN_CHECKS = 20_000_000


def count_tables(
    cases: Cases, scopes: Sequence[Sequence[int]], progress: Progress = UNWATCHED
) -> list[Floats]:
    """For each scope of node places, its counts with an axis for each.

    A row counts where all of the scope is known, and its last node was not set by an intervention.
    """
    sizes = cases.sizes.tolist()
    shapes = [[sizes[v] for v in scope] for scope in scopes]
    for scope, shape in zip(scopes, shapes, strict=True):
        check_shape(shape, f"The table of {quoted(cases.nodes[scope[-1]].name)}")
    starts = starts_of([math.prod(shape) for shape in shapes])
    tables, members = np.empty(starts[-1]), np.fromiter(chain.from_iterable(scopes), np.int64)
    scope_starts = starts_of([len(scope) for scope in scopes])
    kernel = COUNTING.load(progress).count_tables
    step = _ROWS_BETWEEN_CHECKS // (cases.rows + 1) + 1
    for first in range(0, len(scopes), step):
        progress.check()
        some = slice(first, first + step + 1)
        kernel(cases.codes, cases.sizes, cases.set_in, scope_starts[some], members, starts[some], tables)
    bounds = starts.tolist()
    return [tables[bounds[t] : bounds[t + 1]].reshape(shape) for t, shape in enumerate(shapes)]
