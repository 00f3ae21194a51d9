"""Tests a graph against the data: which of the independences that it claims fail."""

import math
from dataclasses import dataclass

import numpy as np

from bnstudio.checks import check_share
from bnstudio.data.cases import Cases
from bnstudio.errors import QueryError
from bnstudio.kernels.marks import Ints
from bnstudio.learning.structure.g_squared import NOBODY, Tester
from bnstudio.learning.structure.scoring import graph_in
from bnstudio.model.graph import reach
from bnstudio.model.network import Network
from bnstudio.progress import Progress
from bnstudio.wording import counted, listed

MOST_NODES = 1500
_TESTS_AT_ONCE = 2000


@dataclass(frozen=True)
class Claim:
    """That two nodes are independent given others. `p` is adjusted by Holm's method."""

    first: str
    second: str
    given: tuple[str, ...]
    statistic: float
    freedom: int
    rows: int
    p: float

    @property
    def p_text(self) -> str:
        return "<0.001" if self.p < 0.001 else f"{self.p:.3f}"

    def __str__(self) -> str:
        given = f" given {listed(self.given)}" if self.given else ""
        return f"{self.first} and {self.second} are independent{given}"


@dataclass(frozen=True)
class Verdict:
    """`failed` has the worst first. `untested` counts the claims with too few complete rows to tell."""

    failed: tuple[Claim, ...]
    tested: int
    untested: int

    def __str__(self) -> str:
        if not self.tested + self.untested:
            return "The graph joins every pair of nodes, and so claims no independence."
        rest = f" {self.untested:,} more had too few cases to test." if self.untested else ""
        return (
            f"The data rejects {len(self.failed):,} of {counted(self.tested, 'independence')} tested.{rest}"
        )


def _claims(network: Network, cases: Cases) -> Ints:
    """For each pair with no arc: one node's parents, the other node (no descendant), and itself.

    Where either would do, it is the node whose parents split the rows less.
    """
    graph, names, count = graph_in(network), network.names, len(network)
    parents = np.full((count, max(map(len, graph), default=0)), NOBODY)
    is_parent, is_above = np.zeros((2, count, count), bool)
    for v, family in enumerate(graph):
        parents[v, : len(family)] = family
        is_parent[v, family] = is_above[v, list(reach([v], graph.__getitem__))] = True
    rows = [math.inf if cases.hidden & {*ps} else math.prod(cases.sizes[ps].tolist()) for ps in graph]
    rank = np.argsort(sorted(range(count), key=lambda v: (rows[v], names[v])))
    a, b = np.nonzero(np.triu(~is_parent & ~is_parent.T, 1))
    takes_b = is_above[b, a] | (~is_above[a, b] & (rank[b] < rank[a]))
    node, other = np.where(takes_b, b, a), np.where(takes_b, a, b)
    return np.column_stack([parents[node], other, node])


def check_claims(network: Network, cases: Cases, alpha: float, progress: Progress) -> Verdict:
    check_share(alpha, "The significance level")
    if len(network) > MOST_NODES:
        raise QueryError(
            f"A graph of up to {MOST_NODES:,} nodes can be tested, and this has {len(network):,}."
        )
    scopes, tester, names = _claims(network, cases), Tester(cases, progress), network.names
    parts = [np.empty((4, 0))]
    for start in range(0, len(scopes), _TESTS_AT_ONCE):
        parts.append(np.array(tester.test(scopes[start : start + _TESTS_AT_ONCE])))
        progress.report(start / len(scopes))
    statistic, freedom, rows, p = np.hstack(parts)
    # A test with no degree of freedom had no variation to look at.
    tested = np.flatnonzero(~np.isnan(p) & (freedom > 0))
    tested = tested[np.lexsort((-statistic[tested], p[tested]))]
    adjusted = np.minimum(np.maximum.accumulate(p[tested] * np.arange(len(tested), 0, -1)), 1.0)
    failed = []
    for t, value in zip(tested.tolist(), adjusted[adjusted <= alpha].tolist(), strict=False):
        progress.check()
        *given, first, second = (names[v] for v in scopes[t].tolist() if v != NOBODY)
        failed.append(
            Claim(first, second, tuple(given), float(statistic[t]), int(freedom[t]), int(rows[t]), value)
        )
    return Verdict(tuple(failed), len(tested), len(scopes) - len(tested))
