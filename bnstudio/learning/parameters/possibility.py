"""Finds the rows to which some tables give a probability of zero."""

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.kernels.marks import Ints
from bnstudio.learning.parameters.density import most_exact_cells
from bnstudio.learning.parameters.families import Families
from bnstudio.learning.parameters.solver import RowSolver
from bnstudio.progress import Progress


def with_zeros(families: Families) -> Families:
    """Only these can rule a row out, and on their own they leave smaller groups of empty nodes."""
    return families.where(not families.network.table(node.name).all() for node in families.nodes)


def impossible_rows(families: Families, cases: Cases, progress: Progress, *, may_sample: bool) -> Ints:
    """With `may_sample`, a row that is too dense to check is passed over, and left to its chains."""
    families = with_zeros(families)
    if any(families.touching(cases.has_gaps)):
        with RowSolver(families, cases, progress, most_cells=may_sample * most_exact_cells()) as solver:
            solver.span = (0.0, 0.0)
            return solver.check(families.present_tables()).impossible
    # Complete data never waits for the kernels to load.
    impossible = np.zeros(cases.rows, np.bool_)
    for node, scope in zip(families.nodes, families.scopes, strict=True):
        progress.check()
        ruled_out = (families.network.table(node.name) == 0)[tuple(cases.codes[v] for v in scope)]
        impossible |= ruled_out & (cases.set_in != scope[-1]) if len(cases.set_in) else ruled_out
    return np.flatnonzero(impossible)
