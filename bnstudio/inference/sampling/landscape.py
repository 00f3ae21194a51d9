"""A product of tables over some variables, which is what proposals and chains are planned on."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from types import ModuleType

import numpy as np

from bnstudio.errors import ImpossibleFindings
from bnstudio.inference.lower import starts_of
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.kernels.sampling.lanes import LANES, Lanes, States
from bnstudio.kernels.sampling.programs import WEIGH, Program
from bnstudio.kernels.sampling.tables import Tables

Scope = tuple[int, ...]


def tables_over(scopes: Sequence[Scope], sizes: Sequence[int]) -> Tables:
    """Their values are yet to be written."""
    strides, cells = [], []
    for scope in reversed(scopes):
        stride = 1
        for v in reversed(scope):
            strides.append(stride)
            stride *= sizes[v]
        cells.append(stride)
    places = starts_of(cells[::-1])
    members = np.fromiter(chain.from_iterable(scopes), np.int64, len(strides))
    starts = starts_of([len(scope) for scope in scopes])
    return Tables(starts, members, np.array(strides[::-1], np.int64), places, np.empty(places[-1]))


NO_TABLES = tables_over((), ())


class Landscape:
    """`variables` are those in some scope, parents first. `factors` holds logarithms; some are constants."""

    def __init__(
        self, kernels: ModuleType, sizes: Ints, variables: Ints, scopes: list[Scope], factors: Tables
    ) -> None:
        self.kernels, self.variables, self.scopes, self.factors = kernels, variables, scopes, factors
        self.sizes, self.state_starts = sizes, starts_of(sizes)
        self.size_of: list[int] = sizes.tolist()
        self.widest = int(sizes.max(initial=1))

    @cached_property
    def log_constant(self) -> float:
        factors = self.factors
        total = float(factors.values[factors.places[:-1][np.diff(factors.starts) == 0]].sum())
        if total == -math.inf:
            raise ImpossibleFindings
        return total

    def new_lanes(self, count: int = LANES) -> Lanes:
        # Rows a power of two apart would compete for the same few lines of the cache.
        width = count + 32 if count == LANES else count
        numbers, offsets = np.empty((3, count)), np.empty((3, count), np.uint32)
        states, room = np.zeros((len(self.sizes), width), np.uint16), np.empty(count * (self.widest + 3))
        return Lanes(states, numbers[0], numbers[1], numbers[2], offsets[0], offsets[1], offsets[2], room)

    def weigh(self, program: Program, states: States) -> Floats:
        """The logarithm of the weight that the program gives to each column."""
        lanes = self.new_lanes(columns := states.shape[1])
        lanes.states[:, :columns] = states
        self.kernels.run(program, self.sizes, lanes, 0, 0, columns, WEIGH)
        return lanes.log_weights

    def heights(self, states: States) -> Floats:
        """For each column, the logarithm of the product."""
        none, nothing = np.empty(0, np.int64), np.empty(0)
        undrawn = Program(none, none, none, NO_TABLES, np.empty(0, np.uint32), nothing, self.factors, nothing)
        return self.weigh(undrawn, states)

    def raised_to(self, power: float) -> "Landscape":
        factors = self.factors._replace(values=self.factors.values * power)
        return Landscape(self.kernels, self.sizes, self.variables, self.scopes, factors)

    def with_copies(self, shared: Ints, copies: int) -> "Landscape":
        """Its product with itself, where only `shared` variables are common. Copy k of v is v + k × count."""
        count = len(self.sizes)
        own = np.ones(count, np.int64)
        own[shared] = 0
        places = [np.arange(count) + own * k * count for k in range(copies)]
        scopes = [tuple(place[list(scope)].tolist()) for place in places for scope in self.scopes]
        variables = dict.fromkeys(np.stack(places, axis=1)[self.variables].ravel().tolist())
        sizes = np.tile(self.sizes, copies)
        factors = tables_over(scopes, sizes.tolist())._replace(values=np.tile(self.factors.values, copies))
        return Landscape(self.kernels, sizes, np.array(list(variables), np.int64), scopes, factors)
