"""The score of one table of counts."""

import math
from typing import NamedTuple

from bnstudio.kernels.marks import Floats, Offsets, loop

LIKELIHOOD, BDEU, K2 = range(3)


class Formula(NamedTuple):
    kind: int
    penalty: float  # for each free parameter
    sample_size: float  # of BDeu's prior
    weight: float  # of one row
    count_logs: Floats  # c log c, by the number of rows


@loop
def table_score(formula: Formula, counts: Offsets, states: int) -> float:
    """`counts` has a row of `states` cells for each parent configuration."""
    score, rows, cell = 0.0, len(counts) // states, 0
    if formula.kind == LIKELIHOOD:
        logs = formula.count_logs
        for _ in range(rows):
            total, row_score = 0, 0.0
            for _ in range(states):
                total += counts[cell]
                row_score += logs[counts[cell]]
                cell += 1
            score += row_score - logs[total]
        return score - formula.penalty * rows * (states - 1)
    prior = formula.sample_size / len(counts) if formula.kind == BDEU else 1.0
    empty_cell, empty_row = math.lgamma(prior), math.lgamma(prior * states)
    for _ in range(rows):
        total = 0
        for _ in range(states):
            if counts[cell]:
                total += counts[cell]
                score += math.lgamma(prior + formula.weight * counts[cell]) - empty_cell
            cell += 1
        if total:
            score -= math.lgamma(prior * states + formula.weight * total) - empty_row
    return score


@loop
def scaled_up(formula: Formula, gain: float, parameters: int, used: int, rows: int) -> float:
    """A gain that was made on `used` rows with so many more parameters, as it would be on all `rows`.

    What chance could have given is not scaled, or a column with a few known cells would outdo the rest.
    Nor can a small part of the rows speak for more parameters than it has rows.
    """
    scale, chance = max(rows, 1) / max(used, 1), math.log(max(rows, 1))
    if gain <= 0:
        return gain * scale
    if scale > 2 and parameters > used:
        return 0.0
    if formula.kind == LIKELIHOOD:
        chance += parameters * max(chance / 2 - formula.penalty, 0.0)
    return gain + (scale - 1) * max(gain - chance, 0.0)
