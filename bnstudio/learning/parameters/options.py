"""The choices in learning tables, checked once."""

from collections.abc import Collection
from dataclasses import dataclass

from bnstudio.checks import check_choice, check_number, check_whole
from bnstudio.errors import QueryError

PRIOR_SOURCES = ("uniform", "tables", "counts")
MONTE_CARLO = ("auto", "always", "never")
RESTARTS_WITH_HIDDEN_NODES, RESTARTS_OF_MONTE_CARLO = 9, 2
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
    random tables: by default 9 if a node is hidden (2 for Monte Carlo EM), and otherwise none.

    `monte_carlo` says which rows have their empty cells sampled: "auto", those that are too dense for exact
    EM; "always", all; "never", none, and a row that does not fit in memory is refused. Such a row gets
    `samples` samples in each of the first iterations, and more later. `tolerance` is then for each table
    that has gaps and each case, counting at least 2,000 cases.
    """

    prior: float = 1.0
    prior_from: str = "uniform"
    locked: Collection[str] = ()
    max_iterations: int = 500
    tolerance: float = 1e-6
    restarts: int | None = None
    seed: int = 0
    monte_carlo: str = "auto"
    samples: int = 2

    def __post_init__(self) -> None:
        check_number(self.prior, "The prior's equivalent sample size")
        if self.prior and not _LEAST_PRIOR <= self.prior <= _MOST_PRIOR:
            raise QueryError(
                f"The prior's equivalent sample size must be 0, or from {_LEAST_PRIOR:g} to {_MOST_PRIOR:g}."
            )
        check_number(self.tolerance, "The tolerance")
        check_whole(self.max_iterations, 1, "The limit on iterations")
        check_whole(0 if self.restarts is None else self.restarts, 0, "The number of restarts")
        check_whole(self.seed, 0, "The seed")
        check_choice(self.prior_from, PRIOR_SOURCES, "source of a prior called")
        check_choice(self.monte_carlo, MONTE_CARLO, "use of Monte Carlo EM called")
        check_whole(self.samples, 2, "The number of samples")
        try:
            locked = (self.locked,) if isinstance(self.locked, str) else tuple(self.locked)
        except TypeError:
            raise QueryError('Give the locked nodes as a list of names, such as ["smoke"].') from None
        object.__setattr__(self, "locked", locked)
