"""Rows as state numbers, which is all that learning and prediction know of a table."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bnstudio.kernels.marks import MISSING, Codes, Ints, Shorts
from bnstudio.model.node import Node

MOST_STATES = MISSING


@dataclass(frozen=True, eq=False)
class Cases:
    """`codes[v, row]` is the state of `nodes[v]` in that row, or MISSING. The array is C-contiguous.

    `set_in[row]` is the place of the node that an intervention set in that row, or -1. It is empty where
    the data has no interventions.
    """

    nodes: tuple[Node, ...]
    codes: Codes
    set_in: Shorts = field(default_factory=lambda: np.empty(0, np.int16))

    @property
    def rows(self) -> int:
        return int(self.codes.shape[1])

    @cached_property
    def sizes(self) -> Ints:
        return np.array([len(node.states) for node in self.nodes], np.int64)

    @cached_property
    def has_gaps(self) -> np.typing.NDArray[np.bool_]:
        """For each node, whether any of its cells is missing."""
        return np.asarray(self.codes.max(axis=1, initial=0) == MISSING)

    @cached_property
    def hidden(self) -> set[int]:
        """The places of the nodes whose cells are all missing."""
        return {v for v in np.flatnonzero(self.has_gaps).tolist() if self.codes[v].min() == MISSING}

    def of_rows(self, rows: Ints) -> "Cases":
        set_in = self.set_in[rows] if len(self.set_in) else self.set_in
        return replace(self, codes=self.codes.take(rows, axis=1), set_in=set_in)

    def of_nodes(self, places: list[int]) -> "Cases":
        if places == list(range(len(self.nodes))):
            return self
        place_now = np.full(len(self.nodes) + 1, -1, np.int16)
        place_now[places] = range(len(places))
        return Cases(tuple(self.nodes[v] for v in places), self.codes[places], place_now[self.set_in])
