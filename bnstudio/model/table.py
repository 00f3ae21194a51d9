"""The conditional probability table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bnstudio.errors import ModelError
from bnstudio.model.definition import Array
from bnstudio.wording import amount

MOST_CELLS = 50_000_000
MOST_PARENTS = 60
# A row is finished if only floating-point rounding keeps its sum from one.
FINISHED_WITHIN = 1e-9


def check_shape(shape: Sequence[int], whose: str = "The table") -> None:
    """Refuse a table that is too large, before it is allocated."""
    if len(shape) - 1 > MOST_PARENTS:
        raise ModelError(f"{whose} would have {len(shape) - 1} parents; the limit is {MOST_PARENTS}.")
    if math.prod(shape) > MOST_CELLS:
        raise ModelError(f"{whose} would have {amount(math.prod(shape))} cells; the limit is {MOST_CELLS:,}.")


def _frozen(values: ArrayLike) -> Array:
    shareable = isinstance(values, np.ndarray) and values.base is None and not values.flags.writeable
    array = np.array(values, dtype=np.float64, order="C", copy=None if shareable else True)
    array.flags.writeable = False
    return array


def _mixed(probabilities: Array, axis: int, mixture: Array) -> Array:
    return np.minimum(_combined(probabilities, axis, mixture), 1.0)


def _combined(counts: Array, axis: int, weights: Array) -> Array:
    return np.moveaxis(np.tensordot(weights, counts, (1, axis)), 0, axis)


def _checked_prior(given: ArrayLike, cases: Array, shape: tuple[int, ...]) -> Array | None:
    try:
        prior = np.broadcast_to(np.asarray(given, np.float64), shape)
    except ValueError:
        raise ModelError("A prior needs one count for each cell of its table.") from None
    if not 0 <= prior.min() <= prior.max() < math.inf:
        raise ModelError("A prior's counts must be finite and not negative.")
    if not cases.all():
        prior = prior * (cases > 0)[..., None]
    if prior.min() == prior.max():
        # A uniform prior takes the memory of one number.
        return np.broadcast_to(float(prior.max()), shape) if prior.max() else None
    return _frozen(prior)


@dataclass(frozen=True, eq=False)
class Table:
    """An axis for each parent, then one for the node.

    `cases` says how many cases stand behind each row, so that a row times its cases gives Dirichlet
    counts. It is 0 for a row that has none, and None if no row has any. `prior` is the part of those
    counts that came from a prior and not from data: anything that broadcasts to the table's shape.
    """

    probabilities: Array
    cases: Array | None = None
    needs_checking: bool = False
    prior: Array | None = None

    def __post_init__(self) -> None:
        probabilities = _frozen(self.probabilities)
        if probabilities.size == 0 or not 0 <= probabilities.min() <= probabilities.max() <= 1:
            raise ModelError("A probability must be a number from 0 to 1.")
        object.__setattr__(self, "probabilities", probabilities)
        if self.cases is not None:
            cases = _frozen(np.reshape(self.cases, probabilities.shape[:-1]))
            if not 0 <= cases.min() <= cases.max() < math.inf:
                raise ModelError("A number of cases must be finite and not negative.")
            object.__setattr__(self, "cases", cases if cases.any() else None)
        if self.prior is not None:
            prior = None if self.cases is None else _checked_prior(self.prior, self.cases, self.shape)
            object.__setattr__(self, "prior", prior)

    @classmethod
    def uniform(cls, shape: Sequence[int]) -> Self:
        check_shape(shape)
        return cls(np.full(shape, 1 / shape[-1]), needs_checking=True)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Table)
            and self.needs_checking == other.needs_checking
            and np.array_equal(self.probabilities, other.probabilities)
            and np.array_equal(self.row_cases, other.row_cases)
            and np.array_equal(self.row_prior, other.row_prior)
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return self.probabilities.shape

    @property
    def rows(self) -> Array:
        """A row for each parent configuration, the first parent slowest."""
        return self.probabilities.reshape(-1, self.shape[-1])

    @property
    def row_cases(self) -> Array:
        return np.zeros(len(self.rows)) if self.cases is None else self.cases.reshape(-1)

    @property
    def row_prior(self) -> Array:
        """The prior's counts, shaped like `rows`."""
        prior = np.broadcast_to(0.0, self.shape) if self.prior is None else self.prior
        return prior.reshape(-1, self.shape[-1])

    def prior_counts(self, row: int) -> Array:
        if self.prior is None:
            return np.zeros(self.shape[-1])
        return np.asarray(self.prior[np.unravel_index(row, self.shape[:-1])])

    @property
    def parameter_count(self) -> int:
        return self.probabilities.size // self.shape[-1] * (self.shape[-1] - 1)

    @cached_property
    def unfinished_rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.abs(self.rows.sum(axis=1) - 1) > FINISHED_WITHIN)

    def factor(self) -> Array:
        return self.probabilities

    def confirmed(self) -> Self:
        return replace(self, needs_checking=False)

    def with_parent(self, states: int) -> Self:
        shape = (*self.shape[:-1], states, self.shape[-1])
        check_shape(shape)
        return type(self)(np.broadcast_to(self.probabilities[..., None, :], shape), needs_checking=True)

    def without_parent(self, axis: int, weights: Array) -> Self:
        first = self.probabilities.take([0], axis)
        if (self.probabilities == first).all():
            return type(self)(first.squeeze(axis), needs_checking=self.needs_checking)
        return type(self)(_mixed(self.probabilities, axis, weights[None]).squeeze(axis), needs_checking=True)

    def with_parent_order(self, axes: Sequence[int]) -> Self:
        cases = None if self.cases is None else self.cases.transpose(axes)
        order = [*axes, len(axes)]
        prior = None if self.prior is None else self.prior.transpose(order)
        return replace(self, probabilities=self.probabilities.transpose(order), cases=cases, prior=prior)

    def with_parent_states(self, axis: int, mixture: Array) -> Self:
        check_shape((*self.shape[:axis], len(mixture), *self.shape[axis + 1 :]))
        probabilities = _mixed(self.probabilities, axis, mixture)
        copied = mixture.max(axis=1) == 1
        # A row that is copied keeps its cases. Nobody has counted a blend of rows.
        cases, prior = (
            None if counts is None else _combined(counts, axis, mixture * copied[:, None])
            for counts in (self.cases, self.prior)
        )
        guessed = not copied.all() or len(mixture) > mixture.shape[1]
        return type(self)(probabilities, cases, self.needs_checking or guessed, prior)

    def with_states(self, shares: Array) -> Self:
        check_shape((*self.shape[:-1], len(shares)))
        probabilities = _mixed(self.probabilities, len(self.shape) - 1, shares)
        cases = self.cases
        dropped = not shares.any(axis=0).all()
        if dropped:
            # The states that stay share what the others had; if they had nothing, equally.
            kept, before = probabilities.sum(-1, keepdims=True), self.probabilities.sum(-1, keepdims=True)
            even = np.full_like(probabilities, 1 / len(shares))
            probabilities = np.minimum(np.divide(probabilities, kept, out=even, where=kept > 0) * before, 1)
            cases = None if cases is None else cases * kept[..., 0]
        added = not shares.any(axis=1).all()
        # A merged cell stops at 1, which can make a row that summed to more look finished.
        capped = len(shares) < shares.shape[1] and len(self.unfinished_rows) > 0
        prior = None if self.prior is None else _combined(self.prior, len(self.shape) - 1, shares)
        return type(self)(probabilities, cases, self.needs_checking or dropped or added or capped, prior)
