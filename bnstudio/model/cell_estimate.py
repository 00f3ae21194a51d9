"""What a prior and the data each say about one probability. A cell of a Dirichlet row is a beta."""

import math
from typing import NamedTuple

import numpy as np

from bnstudio.model.definition import Array
from bnstudio.model.row_edits import observed_counts
from bnstudio.model.table import Table


class Counts(NamedTuple):
    """For a state, and for all the others together."""

    state: float
    others: float

    @property
    def total(self) -> float:
        return self.state + self.others


class CellEstimate(NamedTuple):
    prior: Counts
    data: Counts

    @classmethod
    def of(cls, table: Table, row: int, column: int) -> "CellEstimate":
        rows = table.prior_counts(row), observed_counts(table, row)
        return cls(*(Counts(float(part[column]), float(np.delete(part, column).sum())) for part in rows))

    @property
    def posterior(self) -> Counts:
        return Counts(self.prior.state + self.data.state, self.prior.others + self.data.others)

    @property
    def likelihood(self) -> Counts:
        """The beta distribution that has the likelihood's shape."""
        return Counts(self.data.state + 1, self.data.others + 1)


def beta_densities(betas: list[Counts]) -> list[tuple[Array, Array]]:
    """Points along each density. Where one runs off to infinity it is NaN, to keep the rest legible."""
    curves = [_density(*beta) for beta in betas]
    ceiling = max(
        y[(x > 0.03) & (x < 0.97)].max() if min(beta) < 1 else y.max()
        for beta, (x, y) in zip(betas, curves, strict=True)
    )
    return [(x, np.where(y <= ceiling, y, np.nan)) for x, y in curves]


def _density(a: float, b: float) -> tuple[Array, Array]:
    # A million cases make a peak far narrower than the step of an even grid.
    mean = a / (a + b)
    near_peak = mean + math.sqrt(mean * (1 - mean) / (a + b + 1)) * np.linspace(-6, 6, 121)
    x = np.unique(np.clip(np.concatenate([np.linspace(0, 1, 201), near_peak]), 1e-9, 1 - 1e-9))
    scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return x, np.exp(np.minimum(scale + (a - 1) * np.log(x) + (b - 1) * np.log1p(-x), 700))
