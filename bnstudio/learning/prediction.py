"""One node's exact beliefs in every case."""

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.data.matching import encode_for
from bnstudio.errors import ImpossibleFindings
from bnstudio.inference.exact import clique_tree
from bnstudio.inference.question import pose
from bnstudio.kernels.exact.factors import INTERVENED, NO_FINDING, WANTED
from bnstudio.kernels.marks import MISSING, Floats
from bnstudio.learning.parameters.families import Families
from bnstudio.learning.parameters.from_data import network_and_data
from bnstudio.learning.parameters.possibility import with_zeros
from bnstudio.learning.parameters.solver import RowSolver
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished
from bnstudio.model.project import Project
from bnstudio.progress import UNWATCHED, Progress

# Past this, the clique tree is quicker for a row: it skips zeros and stores no clique.
_MOST_CELLS = 300_000


def predict(
    network: Network | Project, data: object, target: str, *, progress: Progress = UNWATCHED
) -> Floats:
    """The exact beliefs in `target`: a row for each case of `data`, and a column for each state.

    `data` is a Dataset, or anything that `read_table` takes. The target's own column is ignored, and may be
    absent. A row is all NaN if the network holds its findings impossible.
    """
    network, dataset = network_and_data(network, data, progress)
    cases = encode_for(dataset, network, skip=[target], progress=progress)
    return predict_cases(network, cases, target, progress)


def predict_cases(network: Network, cases: Cases, target: str, progress: Progress = UNWATCHED) -> Floats:
    """As `predict`, for cases that line up with the network's nodes."""
    v = network.position(target)
    require_finished(network)
    families = Families.of(network, cases)
    near, strict = _within_reach(families, cases, v), with_zeros(families)
    beliefs = np.empty((cases.rows, cases.sizes[v]))
    with RowSolver(near, cases, progress, v, _MOST_CELLS) as solver:
        solver.span = (0.0, 0.5 if strict.scopes else 1.0)
        solved = solver.predict(near.present_tables(), beliefs)
    beliefs[solved.impossible], dense = np.nan, solved.too_large
    if strict.scopes:
        with RowSolver(strict, cases, progress, v, _MOST_CELLS) as solver:
            solver.span = (0.5, 1.0)
            checked = solver.check(strict.present_tables())
        beliefs[checked.impossible] = np.nan
        dense = np.setdiff1d(np.union1d(dense, checked.too_large), checked.impossible)
    for done, row in enumerate(dense.tolist()):
        progress.report(done / len(dense))
        beliefs[row] = _by_clique_tree(network, cases, v, row, progress)
    return beliefs


def _within_reach(families: Families, cases: Cases, target: int) -> Families:
    """The families that nodes with gaps can link to the target. No row depends on any other."""
    scopes_with: dict[int, list[tuple[int, ...]]] = {}
    for scope in families.scopes:
        for v in scope:
            scopes_with.setdefault(v, []).append(scope)
    unreached, reached = set(np.flatnonzero(cases.has_gaps).tolist()) - {target}, [target]
    for v in reached:
        for scope in scopes_with[v]:
            reached += unreached.intersection(scope)
            unreached.difference_update(scope)
    return families.where(families.touching(np.isin(np.arange(len(cases.nodes)), reached)))


def _by_clique_tree(network: Network, cases: Cases, target: int, row: int, progress: Progress) -> Floats:
    question = pose(network, None, None).asking(WANTED, [target])
    known = cases.codes[:, row] != MISSING
    question.findings[known] = cases.codes[known, row]
    question.findings[target] = NO_FINDING
    if len(cases.set_in) and cases.set_in[row] >= 0:
        question.roles[cases.set_in[row]] |= INTERVENED
    start, end = question.graph.state_starts[target : target + 2]
    try:
        beliefs = clique_tree.solve(question, None, progress).beliefs[start:end]
    except ImpossibleFindings:
        return np.full(end - start, np.nan)
    # A target that was set, and that no finding depends on, is in no clique.
    return beliefs if beliefs.any() else np.full(end - start, 1 / (end - start))
