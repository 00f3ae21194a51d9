"""Blocked Gibbs sampling of the empty cells: a chain for each row, which lasts while the tables change.

A sweep holds a few of a row's empty cells, and the exact row kernel counts and draws all the others at once.
"""

from dataclasses import replace

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.kernels.loader import CASES
from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints
from bnstudio.learning.parameters.families import Families
from bnstudio.learning.parameters.solver import RowSolver
from bnstudio.progress import Progress

# Stands for a zero, so that a chain in an impossible state moves on until it finds a possible one.
_ALL_BUT_ZERO = 1e-40
# A table with a probability below this ties its nodes: one of them can hardly change without the others.
_TIE = 0.005
# The loops among tied nodes may make a group this many times as dear as a tree, and a clique this large.
_MOST_WIDTH, _MOST_CLIQUE = 4096, 2**22
_BURN_IN = 8
# Zeros start as these, and harden. A hard zero would fix the first possible state that a chain came upon.
_SOFT_ZEROS = np.geomspace(0.2, 1e-4, 56)


def _barren(families: Families, cases: Cases) -> np.typing.NDArray[np.bool_]:
    """The empty cells with no known descendant."""
    barren: np.typing.NDArray[np.bool_] = cases.codes == MISSING
    for *parents, child in reversed(families.scopes):
        barren[parents] &= barren[child] | (cases.set_in == child) if len(cases.set_in) else barren[child]
    return barren


class Chains:
    """`states` has the known cells and the present draws; barren cells stay empty. Use it in a `with`."""

    def __init__(
        self, families: Families, cases: Cases, random: np.random.Generator, progress: Progress
    ) -> None:
        self._families, self._cases, self._random, self._progress = families, cases, random, progress
        self._held: Codes = cases.codes.copy()
        self._solver = RowSolver(families, replace(cases, codes=self._held), progress)
        self._solver.span, self._sweeps = None, 0
        self._gappy = self._solver.graph.unsure
        self._most_width = min(_MOST_WIDTH, _MOST_CLIQUE // int(np.diff(families.starts).max()))
        self.states: Codes = cases.codes.copy()
        self.states[(cases.codes == MISSING) & ~_barren(families, cases)] = 0

    def __enter__(self) -> "Chains":
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.__exit__()

    def start(self, tables: Floats) -> None:
        """From random states."""
        for v in self._gappy:
            self._progress.check()
            drawn = (self._cases.codes[v] == MISSING) & (self.states[v] != MISSING)
            self.states[v, drawn] = self._random.integers(self._cases.sizes[v], size=drawn.sum())
        ties = self._ties(tables)
        for zero in _SOFT_ZEROS if ties else ():
            self._sweep(np.maximum(tables, zero), ties)
        self.mean_counts(tables, _BURN_IN)

    def mean_counts(self, tables: Floats, sweeps: int) -> Floats:
        """An estimate of the rows' expected counts, those of known families included."""
        ties, tables = self._ties(tables), np.maximum(tables, _ALL_BUT_ZERO)
        return sum((self._sweep(tables, ties) for _ in range(sweeps)), np.zeros(len(tables))) / sweeps

    def unfilled(self, tables: Floats) -> Ints:
        """The rows whose present states are impossible."""
        self._held[...] = self.states
        return self._solver.check(tables).impossible

    def _sweep(self, tables: Floats, ties: list[tuple[int, ...]]) -> Floats:
        self._sweeps += 1
        # Every other sweep frees tied nodes together, and the wider its loops, the more rarely.
        width = min((self._sweeps & -self._sweeps) ** 2, self._most_width)
        tied = self._spread_over(ties) if self._sweeps % 2 == 0 else []
        order = self._random.permutation(self._gappy)
        if tied:
            order = np.concatenate([tied, order[~np.isin(order, tied)]])
        graph, hold = self._solver.graph, CASES.load().hold_cutsets

        def prepare(rows: slice) -> None:
            hold(
                graph.sizes, graph.use_starts, graph.uses, len(self._families.scopes), self._cases.codes,
                self.states, order, len(tied), width, rows.start, rows.stop, self._held,
            )  # fmt: skip

        return self._solver.sweep(tables, self.states, int(self._random.integers(2**63)), prepare)

    def _ties(self, tables: Floats) -> list[tuple[int, ...]]:
        least = np.minimum.reduceat(tables, self._families.starts[:-1])
        scopes, has_gaps = self._families.scopes, self._cases.has_gaps
        ties = (tuple([v for v in scopes[f] if has_gaps[v]]) for f in np.flatnonzero(least < _TIE))
        return [tie for tie in ties if len(tie) > 1]

    def _spread_over(self, ties: list[tuple[int, ...]]) -> list[int]:
        """The tied nodes, breadth first from random places, so that neighbours are freed together."""
        ties = [ties[t] for t in self._random.permutation(len(ties))]
        neighbours: dict[int, list[int]] = {}
        for tie in ties:
            for v in tie:
                neighbours.setdefault(v, []).extend(tie)
        order: list[int] = []
        for tie in ties:
            queue = list(tie)
            for v in queue:
                if v in neighbours:
                    order.append(v)
                    queue += neighbours.pop(v)
        return order
