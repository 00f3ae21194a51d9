"""The Dirichlet counts that the tables have before the cases are added, and the tables that they become."""

from typing import NamedTuple

import numpy as np

from bnstudio.kernels.marks import Floats
from bnstudio.learning.parameters.families import Families, joined
from bnstudio.learning.parameters.options import FitOptions
from bnstudio.model.node import Node
from bnstudio.model.table import Table
from bnstudio.wording import listed, quoted


class Prior(NamedTuple):
    counts: Floats
    imagined: Floats  # the part of the counts that no earlier case stands behind


def prior_of(families: Families, options: FitOptions) -> Prior:
    if options.prior_from == "uniform":
        cells = np.diff(families.starts)
        counts = np.repeat(options.prior / cells, cells)
        return Prior(counts, counts)
    parts = [_from_table(n, shape, options) for n, shape in zip(families.nodes, families.shapes, strict=True)]
    return Prior(joined(part.counts for part in parts), joined(part.imagined for part in parts))


def _from_table(node: Node, shape: tuple[int, ...], options: FitOptions) -> Prior:
    table = node.definition
    if table is None or node.is_unfinished:
        table = Table.uniform(shape)
    rows = table.factor().reshape(-1, shape[-1])
    shared = rows * (options.prior / len(rows))
    if options.prior_from == "tables" or not isinstance(table, Table) or table.cases is None:
        return Prior(shared, shared)
    # In a counted table that needs checking, the rows without counts are the guesses.
    shared *= (table.row_cases == 0)[:, None] & (not table.needs_checking)
    return Prior(rows * table.row_cases[:, None] + shared, table.row_prior + shared)


def prior_notes(nodes: list[Node], options: FitOptions) -> list[str]:
    """Where the prior could not come from the source that was chosen."""
    notes = []
    if options.prior_from != "uniform" and (names := [quoted(n.name) for n in nodes if n.is_unfinished]):
        notes.append(f"The prior is uniform where there was no finished table: {listed(names)}.")
    if options.prior_from == "counts":
        finished = (node for node in nodes if not node.is_unfinished)
        if names := [quoted(n.name) for n in finished if getattr(n.definition, "cases", None) is None]:
            notes.append(
                f"These tables had no counts to add to, so each was given a sample size of "
                f"{options.prior:g}: {listed(names)}."
            )
    return notes


def posterior_tables(families: Families, counts: Floats, prior: Prior, options: FitOptions) -> list[Table]:
    """A row with neither cases nor a prior is uniform, and marks its table as needing a check.

    Under a positive prior a row that no case reached is the prior, which the user chose, so it is no guess.
    """
    counts = counts + prior.counts
    sums = families.row_sums(counts)
    probabilities = families.normalised(counts)
    if options.prior_from == "uniform" and options.prior:
        return _valid_tables(families, probabilities, sums, prior.counts)
    guessed = np.logical_or.reduceat(sums == 0, families.starts[:-1]).tolist()
    parts = (families.split(cells) for cells in (probabilities, sums, prior.imagined))
    return [
        Table(rows, cases[..., 0], mark, imagined)
        for rows, cases, imagined, mark in zip(*parts, guessed, strict=True)
    ]


def _valid_tables(families: Families, probabilities: Floats, sums: Floats, prior: Floats) -> list[Table]:
    """Under a positive uniform prior nothing can be amiss, and `Table`'s checks would take as long as the
    counting does."""
    tables = []
    each_cell = prior[families.starts[:-1]].tolist()
    for rows, row_sums, count in zip(
        families.split(probabilities), families.split(sums), each_cell, strict=True
    ):
        rows, cases = rows.copy(), row_sums[..., 0].copy()
        rows.flags.writeable = cases.flags.writeable = False
        tables.append(object.__new__(Table))
        vars(tables[-1]).update(probabilities=rows, cases=cases, prior=np.broadcast_to(count, rows.shape))
    return tables
