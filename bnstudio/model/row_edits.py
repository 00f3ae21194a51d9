"""Edits of a table's numbers. Only what the user asks for changes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bnstudio.errors import ModelError
from bnstudio.model.definition import Array
from bnstudio.model.table import FINISHED_WITHIN, Table


def _edited(table: Table, rows: Array, cases: Array) -> Table:
    prior = table.prior
    if prior is not None:
        # Counts that fall below the prior's own cannot have come from it.
        holds = np.all(rows * cases[:, None] >= table.row_prior * (1 - FINISHED_WITHIN), 1, keepdims=True)
        prior = (table.row_prior * holds).reshape(table.shape)
    return Table(rows.reshape(table.shape), cases, prior=prior)


def _rest(others: Array) -> Array:
    """One less these, without the noise that would turn 1 - 0.95 into 0.050000000000000044."""
    return np.maximum(1 - others, 0.0).round(15)


def set_probabilities(table: Table, changes: Array) -> Table:
    """`changes` is shaped like the rows, with NaN where a cell stays.

    With two states, a cell that is changed alone takes the other along. A changed row loses its cases.
    """
    given = ~np.isnan(changes)
    rows = np.where(given, changes, table.rows)
    if rows.shape[1] == 2:
        follows = given[:, ::-1] & ~given
        # Typing what a cell already holds leaves a finished row as it is, to the last bit.
        stirred = (rows != table.rows).any(axis=1)
        stirred[table.unfinished_rows] = True
        rows = np.where(follows & stirred[:, None], _rest(rows[:, ::-1]), rows)
    return _edited(table, rows, np.where((rows != table.rows).any(axis=1), 0.0, table.row_cases))


def counts(table: Table) -> Array:
    return table.rows * table.row_cases[:, None]


def observed_counts(table: Table, row: int) -> Array:
    """A row's counts without the prior's, and without the noise of subtracting them."""
    cases = 0.0 if table.cases is None else table.cases.flat[row]
    left: Array = table.rows[row] * cases - table.prior_counts(row)
    return np.where(left > FINISHED_WITHIN * cases, left, 0.0)


def set_counts(table: Table, changes: Array) -> Table:
    """As `set_probabilities`. A row whose counts are all zero is unfinished.

    A row's first count leaves its other cells at zero, which needs checking.
    """
    given = ~np.isnan(changes)
    numbers, touched = np.where(given, changes, counts(table)), given.any(axis=1, keepdims=True)
    totals = numbers.sum(axis=1)
    shares = np.divide(numbers, totals[:, None], out=np.zeros_like(numbers), where=totals[:, None] > 0)
    edited = _edited(
        table, np.where(touched, shares, table.rows), np.where(touched.ravel(), totals, table.row_cases)
    )
    begun = touched.ravel() & ~given.all(axis=1) & (table.row_cases == 0)
    return replace(edited, needs_checking=bool(begun.any()))


def normalise(table: Table, chosen: Sequence[int]) -> Table:
    """Scale these rows to sum to one. A row of zeros becomes even."""
    rows = table.rows.copy()
    part = np.where(rows[chosen].any(axis=1, keepdims=True), rows[chosen], 1.0)
    rows[chosen] = part / part.sum(axis=1, keepdims=True)
    return _edited(table, rows, table.row_cases)


def complement(table: Table, chosen: Sequence[int], column: int) -> Table:
    """Give this column whatever the others leave of each of these rows."""
    rows = table.rows.copy()
    others = np.delete(rows[chosen], column, axis=1).sum(axis=1)
    if (others > 1 + FINISHED_WITHIN).any():
        raise ModelError(f"The other cells already sum to {others.max():.10g}. Lower one, or normalise.")
    rows[chosen, column] = _rest(others)
    return _edited(table, rows, table.row_cases)


def credible_interval(count: float, cases: float) -> tuple[float, float] | None:
    """The central 95 % interval of a cell of a Dirichlet row; None where the counts define none."""
    from scipy.special import betaincinv

    if not 0 < count < cases * (1 - 1e-12):
        return None
    low, high = betaincinv(count, cases - count, [0.025, 0.975])
    return float(low), float(high)
