"""Lowers a network to the factor graph that every engine works on."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.kernels.exact.factors import NO_FINDING, WANTED, Factors
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished


def starts_of(lengths: ArrayLike) -> Ints:
    """Where each run begins when runs of these lengths are laid end to end, and where the last ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def uses_of(members: Ints, lengths: ArrayLike, strides: Ints, variables: int) -> tuple[Ints, Ints, Ints]:
    """From scopes laid end to end: where each variable's uses start, and each use's scope and stride."""
    by_variable, counts = np.argsort(members, kind="stable"), np.asarray(lengths, np.int64)
    scopes = np.repeat(np.arange(len(counts), dtype=np.int64), counts)
    return starts_of(np.bincount(members, minlength=variables)), scopes[by_variable], strides[by_variable]


@dataclass(frozen=True, eq=False)
class FactorGraph:
    """Variable `v` is the network's node at position `v`. Factors come parents first, each child last."""

    sizes: list[int]
    scopes: list[tuple[int, ...]]
    tables: list[Floats]

    @cached_property
    def state_starts(self) -> list[int]:
        """Where each variable's states begin in an array over all states."""
        return list(starts_of(self.sizes).tolist())

    def owner_of(self, states: Ints) -> Ints:
        """The variable of each of these places among all states."""
        return np.searchsorted(self.flat.state_starts, states, "right") - 1

    @cached_property
    def no_findings(self) -> Ints:
        return np.full(len(self.sizes), NO_FINDING, np.int64)

    @cached_property
    def all_wanted(self) -> Ints:
        return np.full(len(self.sizes), WANTED, np.int64)

    @cached_property
    def flat(self) -> Factors:
        """The same factors as sparse flat arrays, for the kernels."""
        values = np.concatenate([np.empty(0), *(table.reshape(-1) for table in self.tables)])
        widths = np.array([table.shape[-1] for table in self.tables], np.int64)
        rows = np.array([table.size for table in self.tables], np.int64) // widths
        row_places = starts_of(np.repeat(widths, rows))
        places = np.flatnonzero(values)
        cell_starts = np.searchsorted(places, row_places)
        values, row_starts = values[places], starts_of(rows)
        return Factors(
            state_starts=starts_of(self.sizes),
            scope_starts=starts_of([len(scope) for scope in self.scopes]),
            scopes=np.fromiter(chain.from_iterable(self.scopes), np.int64),
            children=np.array([scope[-1] for scope in self.scopes], np.int64),
            row_starts=row_starts,
            cell_starts=cell_starts,
            columns=(places - np.repeat(row_places[:-1], np.diff(cell_starts))).astype(np.uint32),
            values=values,
            least=np.minimum.reduceat(values, cell_starts[row_starts[:-1]]),
        )


def lower(network: Network) -> FactorGraph:
    """The network's factor graph, made once. An unfinished network is refused."""
    graph: FactorGraph | None = network.derived.get("factor graph")
    if graph is None:
        require_finished(network)
        position = {node.id: index for index, node in enumerate(network.nodes)}
        nodes = network.parents_first
        graph = network.derived["factor graph"] = FactorGraph(
            sizes=[len(node.states) for node in network.nodes],
            scopes=[tuple(position[member] for member in (*node.parents, node.id)) for node in nodes],
            tables=[node.definition.factor() for node in nodes if node.definition],
        )
    return graph
