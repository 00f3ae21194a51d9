"""The scores of a graph."""

import math
from dataclasses import dataclass

import numpy as np

from bnstudio.checks import check_choice, check_number
from bnstudio.errors import QueryError
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.structure.terms import BDEU, K2, LIKELIHOOD, Formula

TITLES = {"bic": "BIC", "aic": "AIC", "log-likelihood": "Log-likelihood", "bdeu": "BDeu", "k2": "K2"}
# Beyond this, the score is a small difference of huge logarithms, and rounding takes it over.
_MOST_SAMPLE_SIZE = 1_000_000


@dataclass(frozen=True)
class Score:
    """Natural logarithms; higher is better. `sample_size` is that of BDeu's prior."""

    name: str = "bic"
    sample_size: float = 1.0

    def __post_init__(self) -> None:
        check_choice(self.name, TITLES, "score")
        check_number(self.sample_size, "The prior's equivalent sample size")
        if self.name == "bdeu" and float(self.sample_size) < 1e-100:
            raise QueryError("BDeu needs a prior whose equivalent sample size is above 0.")
        if self.name == "bdeu" and self.sample_size > _MOST_SAMPLE_SIZE:
            raise QueryError(f"BDeu's equivalent sample size can be at most {_MOST_SAMPLE_SIZE:,}.")

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def is_bayesian(self) -> bool:
        return self.name in ("bdeu", "k2")

    @property
    def with_gaps(self) -> str:
        """What the score of a graph means where cells are missing."""
        if self.is_bayesian:
            return f"Cells are missing, so {self.title} is approximate, by Cheeseman and Stutz's formula."
        return "Cells are missing, so the likelihood is that of the known cells, at the tables that EM finds."

    def formula(self, rows: int, weight: float = 1.0) -> Formula:
        """For counts of `rows` rows, each of which stands for `weight` cases."""
        kind = {"bdeu": BDEU, "k2": K2}.get(self.name, LIKELIHOOD)
        counts = np.arange(rows + 1 if kind == LIKELIHOOD else 1, dtype=np.float64) * weight
        counts[1:] *= np.log(counts[1:])
        return Formula(kind, self._penalty(rows * weight), float(self.sample_size), float(weight), counts)

    def of_counts(self, counts: Floats, rows: int) -> float:
        """One family's share, from counts with the child last. Unlike the kernels', they may be fractions."""
        counts = counts.reshape(-1, counts.shape[-1])
        totals, states = counts.sum(axis=1), counts.shape[1]
        if self.is_bayesian:
            from scipy.special import gammaln

            def rising(start: float, steps: Floats) -> float:
                return float((gammaln(start + steps[steps > 0]) - gammaln(start)).sum())

            prior = float(self.sample_size) / counts.size if self.name == "bdeu" else 1.0
            return rising(prior, counts) - rising(prior * states, totals)
        cells, sums = counts[counts > 0], totals[totals > 0]
        fit = (cells * np.log(cells)).sum() - (sums * np.log(sums)).sum()
        return float(fit) - self._penalty(rows) * len(counts) * (states - 1)

    def _penalty(self, cases: float) -> float:
        return {"bic": math.log(max(cases, 1)) / 2, "aic": 1.0}.get(self.name, 0.0)
