"""Plans an elimination: its order, and how each bucket is split so that no cluster is too large."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from bnstudio.inference.lower import starts_of
from bnstudio.inference.sampling.landscape import Landscape, Scope, tables_over
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.sampling.clusters import Clusters

_STEP_COST = 2.0


@dataclass
class _Cluster:
    members: set[int]
    cells: int
    operands: list[int]


class Order(NamedTuple):
    variables: list[int]
    cells: Floats  # of each one's clique

    def cap_for(self, budget: float) -> float:
        """How large a clique may be, if all together are to have no more cells than that."""
        cells = np.sort(self.cells)
        shares = (budget - (np.cumsum(cells) - cells)) / np.arange(len(cells), 0, -1)
        return float(shares[shares < cells][0]) if (shares < cells).any() else math.inf


def find_order(
    landscape: Landscape, scopes: Sequence[Scope], most_cells: float, most_steps: float
) -> Order | None:
    """A good order of elimination for the scopes' variables, unless it passes `most_cells`."""
    variables, members = np.unique(np.fromiter(chain.from_iterable(scopes), np.int64), return_inverse=True)
    starts, sizes = starts_of([len(scope) for scope in scopes]), landscape.sizes[variables]
    late = np.zeros_like(variables)
    order = landscape.kernels.find_order(
        sizes, starts, members, late, float(most_cells), _STEP_COST, most_steps
    )
    if order.cells > most_cells:
        return None
    logs = np.append(0.0, np.log(sizes[order.separators[: order.starts[-1]]]).cumsum())
    return Order(
        variables[order.variables].tolist(), sizes[order.variables] * np.exp(np.diff(logs[order.starts]))
    )


def children_first(landscape: Landscape) -> list[int]:
    """Each variable goes as soon as all its children have, which keeps loops short."""
    variables = landscape.variables.tolist()
    place, height = {v: i for i, v in enumerate(variables)}, dict.fromkeys(variables, 0)
    families = [sorted(scope, key=place.__getitem__) for scope in landscape.scopes if len(scope) > 1]
    for *parents, child in sorted(families, key=lambda family: -place[family[-1]]):
        for v in parents:
            height[v] = max(height[v], height[child] + 1)
    return sorted(variables, key=height.__getitem__)


@dataclass
class BucketPlan:
    """Several eliminations can be added, one after another."""

    sizes: list[int]
    variables: list[int] = field(default_factory=list)
    cluster_counts: list[int] = field(default_factory=list)
    scopes: list[Scope] = field(default_factory=list)  # of each cluster
    operands: list[list[int]] = field(default_factory=list)
    is_rough: list[bool] = field(default_factory=list)  # bucket -> whether it is split, or hears from one

    def add(self, order: Sequence[int], factors: Iterable[tuple[int, Scope]], most_cells: float) -> None:
        """With `most_cells` 0 no two factors meet, unless one of them is over a single variable."""
        rank = {v: step for step, v in enumerate(order)}
        waiting: list[list[tuple[int, Scope]]] = [[] for _ in order]
        rough: set[int] = set()
        for f, scope in factors:
            if scope:
                waiting[min(map(rank.__getitem__, scope))].append((f, scope))
        for v, held in zip(order, waiting, strict=True):
            clusters = self._split(held, most_cells)
            is_rough = len(clusters) > 1 or v in rough
            for cluster in clusters:
                scope = tuple(sorted(cluster.members, key=rank.__getitem__, reverse=True))
                if len(scope) > 1:
                    waiting[rank[scope[-2]]].append((~len(self.scopes), scope[:-1]))
                    rough.update(scope[-2:-1] if is_rough else ())
                self.scopes.append(scope)
                self.operands.append(cluster.operands)
            self.variables.append(v)
            self.cluster_counts.append(len(clusters))
            self.is_rough.append(is_rough)

    def _cells(self, variables: Iterable[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, variables))

    def _split(self, held: list[tuple[int, Scope]], most_cells: float) -> list[_Cluster]:
        """The largest go first, each to the cluster that it enlarges least."""
        if len(held) == 1 or most_cells == math.inf:
            return [_Cluster({v for _, scope in held for v in scope}, 0, [operand for operand, _ in held])]
        clusters: list[_Cluster] = []
        for cells, operand, scope in sorted(((self._cells(s), o, s) for o, s in held), reverse=True):
            home, growth = None, cells + 1
            for cluster in clusters[-32:] if most_cells or len(scope) == 1 else ():
                more = self._cells([v for v in scope if v not in cluster.members])
                if more < growth and (more == 1 or cluster.cells * more <= most_cells):
                    home, growth = cluster, more
            if home:
                home.members.update(scope)
                home.cells *= growth
                home.operands.append(operand)
            else:
                clusters.append(_Cluster(set(scope), cells, [operand]))
        return clusters

    def clusters(self) -> Clusters:
        cliques = tables_over(self.scopes, self.sizes)
        return Clusters(
            np.array(self.variables, np.int64),
            starts_of(self.cluster_counts),
            starts_of([len(operands) for operands in self.operands]),
            np.fromiter(chain.from_iterable(self.operands), np.int64),
            cliques,
            tables_over([scope[:-1] for scope in self.scopes], self.sizes),
            np.empty(np.diff(cliques.places).max(initial=1), np.uint32),
            np.zeros(len(self.sizes), np.int64),
        )
