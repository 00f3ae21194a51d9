"""Some nodes' tables laid end to end, so that one array operation treats them all."""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.errors import ModelError
from bnstudio.inference.lower import starts_of
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.learning.counts import count_tables
from bnstudio.model.network import Network
from bnstudio.progress import Progress


class Families:
    """A family is a node with its parents. `scopes` has their places in the network, each child last.

    Families come parents first.
    """

    def __init__(self, network: Network, scopes: Iterable[tuple[int, ...]]) -> None:
        self.network, self.scopes = network, list(scopes)
        self.nodes = [network.nodes[scope[-1]] for scope in self.scopes]
        self.shapes = [network.table_shape(node) for node in self.nodes]

    @classmethod
    def of(cls, network: Network, cases: Cases) -> "Families":
        """All of the network's families, once it is sure that the cases are about its nodes."""
        if [len(node.states) for node in network.nodes] != cases.sizes.tolist():
            raise ModelError("The cases do not have the network's nodes and states.")
        place = {node.id: v for v, node in enumerate(network.nodes)}
        return cls(network, (tuple([place[i] for i in (*n.parents, n.id)]) for n in network.parents_first))

    def where(self, chosen: Iterable[bool]) -> "Families":
        return Families(
            self.network, (scope for scope, kept in zip(self.scopes, chosen, strict=True) if kept)
        )

    def touching(self, nodes: np.typing.NDArray[np.bool_]) -> list[bool]:
        """For each family, whether one of these nodes is in it."""
        places = set(np.flatnonzero(nodes).tolist())
        return [not places.isdisjoint(scope) for scope in self.scopes]

    @cached_property
    def starts(self) -> Ints:
        return starts_of([math.prod(shape) for shape in self.shapes])

    @cached_property
    def row_widths(self) -> Ints:
        widths = np.array([shape[-1] for shape in self.shapes], np.int64)
        return np.repeat(widths, np.diff(self.starts) // widths)

    @cached_property
    def _row_starts(self) -> Ints:
        return starts_of(self.row_widths)[:-1]

    @cached_property
    def members(self) -> Ints:
        return np.fromiter(chain.from_iterable(self.scopes), np.int64)

    def each_cell(self, per_family: np.typing.ArrayLike) -> np.typing.NDArray[np.generic]:
        return np.repeat(per_family, np.diff(self.starts))

    def split(self, cells: Floats) -> list[Floats]:
        bounds = self.starts.tolist()
        return [cells[bounds[f] : bounds[f + 1]].reshape(shape) for f, shape in enumerate(self.shapes)]

    def present_tables(self) -> Floats:
        return joined(self.network.table(node.name) for node in self.nodes)

    def counted(self, cases: Cases, progress: Progress) -> Floats:
        """The counts of the rows in which a whole family is known."""
        return joined(count_tables(cases, self.scopes, progress))

    def row_sums(self, cells: Floats) -> Floats:
        """The sum of its row, for each cell."""
        return np.repeat(np.add.reduceat(cells, self._row_starts), self.row_widths)

    def normalised(self, counts: Floats) -> Floats:
        """Each row as a distribution; a row of zeros as the uniform one."""
        sums = self.row_sums(counts)
        return np.divide(counts, sums, out=np.repeat(1 / self.row_widths, self.row_widths), where=sums > 0)


def joined(tables: Iterable[Floats]) -> Floats:
    return np.concatenate([np.empty(0), *tables], axis=None)


def log_weighted(counts: Floats, probabilities: Floats) -> float:
    """The sum of count times logarithm, where no count times the logarithm of zero is zero."""
    counted = counts > 0
    with np.errstate(divide="ignore"):
        return float((counts[counted] * np.log(probabilities[counted])).sum())
