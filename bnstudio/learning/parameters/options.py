"""The choices in learning tables, checked once."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real

from bnstudio.errors import QueryError
from bnstudio.wording import listed, quoted, suggestion

PRIOR_SOURCES = ("uniform", "tables", "counts")
RESTARTS_WITH_HIDDEN_NODES = 9
# Far beyond these, a row's counts would overflow, or its probabilities underflow to zero.
_LEAST_PRIOR, _MOST_PRIOR = 1e-100, 1e100


@dataclass(frozen=True)
class FitOptions:
    """`prior` is the equivalent sample size of a Dirichlet prior, which each table's rows share equally,
    as in BDeu; 0 gives maximum likelihood. `prior_from` says how a row spreads its share:

    - "uniform": evenly over its states;
    - "tables": as the present table does;
    - "counts": the row's own counts are its prior, so the new cases add to the earlier ones. A row that
      has no counts is treated as under "tables".

    `locked` names the nodes whose tables stay as they are. EM stops once an iteration raises the
    log-posterior by less than `tolerance` for each case. `restarts` is the number of further runs from
    random tables: by default 9 if a node is hidden, and otherwise none.
    """

    prior: float = 1.0
    prior_from: str = "uniform"
    locked: Collection[str] = ()
    max_iterations: int = 500
    tolerance: float = 1e-6
    restarts: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        _check_number(self.prior, "The prior's equivalent sample size")
        if self.prior and not _LEAST_PRIOR <= self.prior <= _MOST_PRIOR:
            raise QueryError(
                f"The prior's equivalent sample size must be 0, or from {_LEAST_PRIOR:g} to {_MOST_PRIOR:g}."
            )
        _check_number(self.tolerance, "The tolerance")
        _check_whole(self.max_iterations, 1, "The limit on iterations")
        _check_whole(0 if self.restarts is None else self.restarts, 0, "The number of restarts")
        _check_whole(self.seed, 0, "The seed")
        if self.prior_from not in PRIOR_SOURCES:
            source = str(self.prior_from)
            raise QueryError(
                f"A prior cannot come from {quoted(source)}.{suggestion(source, PRIOR_SOURCES)} "
                f"The choices are {listed(PRIOR_SOURCES)}."
            )
        try:
            locked = (self.locked,) if isinstance(self.locked, str) else tuple(self.locked)
        except TypeError:
            raise QueryError('Give the locked nodes as a list of names, such as ["smoke"].') from None
        object.__setattr__(self, "locked", locked)


def _check_number(value: object, what: str) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise QueryError(f"{what} must be a finite number, 0 or more, not {value!r}.")


def _check_whole(value: object, least: int, what: str) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise QueryError(f"{what} must be a whole number, {least} or more, not {value!r}.")
