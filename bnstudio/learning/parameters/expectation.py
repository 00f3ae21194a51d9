"""What the network expects of the missing cells: their counts, or a draw of them."""

from dataclasses import replace

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.errors import ImpossibleFindings, QueryError
from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints
from bnstudio.learning.parameters.chains import Chains
from bnstudio.learning.parameters.density import rows_to_sample
from bnstudio.learning.parameters.families import Families, log_weighted
from bnstudio.learning.parameters.solver import RowSolver, Solved
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished
from bnstudio.progress import UNWATCHED, Progress
from bnstudio.wording import amount, listed

_ROWS_AT_A_TIME = 2**16
_SWEEPS_BEFORE_COPIES, _SWEEPS_FOR_A_COPY = 50, 4


def expected_counts(
    network: Network, cases: Cases, progress: Progress = UNWATCHED
) -> tuple[list[Floats], float]:
    """For each node, counts shaped like its table; and the log-likelihood of the known cells. Exact."""
    require_finished(network)
    families = Families.of(network, cases)
    tables, counts = families.present_tables(), families.counted(cases, progress)
    log_likelihood = log_weighted(counts, tables)
    with RowSolver(families, cases, progress) as solver:
        log_likelihood += _all_possible(solver.add_counts(tables, counts, barren_too=True)).log_likelihood
    by_id = {node.id: table for node, table in zip(families.nodes, families.split(counts), strict=True)}
    return [by_id[node.id] for node in network.nodes], log_likelihood


def completed(
    network: Network, cases: Cases, copies: int, seed: int, progress: Progress = UNWATCHED
) -> Cases:
    """All the rows, `copies` times over, with the missing cells drawn from their joint posterior.

    The draws are exact, but for rows that are too dense: their copies are successive states of a chain.
    """
    if copies < 1:
        raise QueryError(f"The number of copies must be at least 1, not {copies}.")
    require_finished(network)
    families = Families.of(network, cases)
    codes, set_in = np.tile(cases.codes, copies), np.tile(cases.set_in, copies)
    dense, others = rows_to_sample(families, cases, "auto", progress), cases
    if len(dense):
        _draw_by_chains(families, cases, dense, codes, seed, progress)
        others = replace(cases, codes=cases.codes.copy())
        others.codes[:, dense] = MISSING  # all barren, so the solver passes over them
    with RowSolver(families, others, progress) as solver:
        _all_possible(solver.draw(families.present_tables(), codes, copies, seed))
    # What is still empty has no known descendant, so it follows from its parents alone.
    random = np.random.default_rng([seed, 0])
    for node, (*parents, v) in zip(families.nodes, families.scopes, strict=True):
        progress.check()
        empty, bounds = np.flatnonzero(codes[v] == MISSING), network.table(node.name).cumsum(-1)
        for first in range(0, len(empty), _ROWS_AT_A_TIME):
            rows = empty[first : first + _ROWS_AT_A_TIME]
            given = bounds[tuple(codes[parent, rows] for parent in parents)]
            codes[v, rows] = (random.random((len(rows), 1)) * given[..., -1:] >= given[..., :-1]).sum(-1)
        if len(set_in):
            rows = empty[set_in[empty] == v]
            codes[v, rows] = random.integers(len(node.states), size=len(rows))
    return replace(cases, codes=codes, set_in=set_in)


def _draw_by_chains(
    families: Families, cases: Cases, rows: Ints, drawn: Codes, seed: int, progress: Progress
) -> None:
    tables = families.present_tables()
    with Chains(families, cases.of_rows(rows), np.random.default_rng(seed), progress) as chains:
        chains.start(tables)
        chains.mean_counts(tables, _SWEEPS_BEFORE_COPIES)
        if len(unfilled := rows[chains.unfilled(tables)]):
            raise ImpossibleFindings(
                f"No way was found to fill {case_numbers(unfilled)} that the network allows."
            )
        for first in range(0, drawn.shape[1], cases.rows):
            chains.mean_counts(tables, _SWEEPS_FOR_A_COPY)
            drawn[:, first + rows] = chains.states


def case_numbers(rows: Ints) -> str:
    """
    >>> case_numbers(np.array([0])), case_numbers(np.arange(9))
    ('case 1', 'cases 1, 2, 3, 4, 5 and 4 more')
    """
    return f"case{'s' if len(rows) > 1 else ''} {listed((amount(row + 1) for row in rows.tolist()), most=5)}"


def _all_possible(solved: Solved) -> Solved:
    if len(rows := solved.impossible):
        raise ImpossibleFindings(f"The network gives a probability of zero to {case_numbers(rows)}.")
    return solved
