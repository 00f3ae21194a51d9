"""Variable elimination laid out for people: each step's factors, the order's cost, and the clique tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnstudio.errors import ImpossibleFindings
from bnstudio.inference.exact import elimination
from bnstudio.inference.exact.factor import Factor, product
from bnstudio.inference.exact.plan import Plan, make_plan
from bnstudio.inference.question import pose
from bnstudio.kernels.exact.factors import JOINT, WANTED
from bnstudio.kernels.marks import Floats
from bnstudio.model.findings import FindingValue, weights_of
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.progress import UNWATCHED, Progress

_MOST_BYTES = 400e6


@dataclass(frozen=True)
class ShownFactor:
    title: str
    nodes: tuple[Node, ...]
    logs: Floats


@dataclass(frozen=True)
class Clique:
    nodes: tuple[Node, ...]
    parent: int | None  # its place in the list, which is always an earlier one
    separator: tuple[Node, ...]
    steps: tuple[int, ...]  # those that take place in it


class Steps:
    """The elimination of all but `target`. Nodes that cannot matter are dropped unless `everything`."""

    def __init__(
        self,
        network: Network,
        target: str,
        findings: Mapping[str, FindingValue],
        do: Mapping[str, str],
        order: Sequence[str] | None = None,
        everything: bool = False,
    ) -> None:
        self.network, self.target = network, network.node(target)
        self._question = pose(network, findings, do).asking(JOINT, [network.position(target)])
        starts = self._question.graph.state_starts
        for name, value in findings.items():
            if isinstance(value, Mapping):  # as it was typed, and not scaled as the engines take it
                v = network.position(name)
                self._question.weights[starts[v] : starts[v + 1]] = weights_of(network.nodes[v], value)
        if everything:
            self._question.roles[:] |= WANTED
        self.automatic: Plan = elimination.required_plan(self._question, _MOST_BYTES)
        self.plan = self.automatic if order is None else self._plan_in(order)
        start = self.plan.start
        involved = {*start.open, *start.settled}
        self.dropped = [node for v, node in enumerate(network.nodes) if v not in involved]
        self._factors: list[Factor] = []

    def _plan_in(self, order: Sequence[str]) -> Plan:
        """Nodes that need no eliminating are skipped, and those not named follow in the automatic order."""
        needed = dict.fromkeys(bucket.variable for bucket in self.automatic.buckets)
        named = dict.fromkeys(v for v in map(self.network.position, order) if v in needed)
        variables = list(named | needed)
        return make_plan(self.automatic.start, variables, self._question.graph.sizes)

    @property
    def order(self) -> list[Node]:
        return [self.network.nodes[bucket.variable] for bucket in self.plan.buckets]

    def run(self, progress: Progress = UNWATCHED) -> None:
        """Compute the factors. The order and its cost are known without this."""
        self._factors = elimination.eliminate(self._question, self.plan, _MOST_BYTES, progress)
        if self._rest().logs.max() == -np.inf:
            raise ImpossibleFindings

    def starting(self) -> list[ShownFactor]:
        return [self._numbered(f) for f in range(len(self.plan.start.factors))]

    def step(self, index: int) -> tuple[list[ShownFactor], ShownFactor, ShownFactor]:
        """The factors that mention the step's variable, their product, and its sum over the variable."""
        bucket = self.plan.buckets[index]
        last = (*bucket.clique[1:], bucket.variable)
        joined = product((self._factors[f] for f in bucket.inputs), last, self._question.graph.sizes)
        result = self._numbered(len(self.plan.start.factors) + index)
        return [self._numbered(f) for f in bucket.inputs], self._shown("Product", joined), result

    def ending(self) -> tuple[list[ShownFactor], ShownFactor, ShownFactor]:
        """The factors that are left, their product, and that scaled to sum to one."""
        rest = self._rest()
        answer = Factor(rest.variables, np.asarray(rest.logs - rest.summed_to(()).logs))
        title = f"P({self.target.label} | findings)"
        return (
            [self._numbered(f) for f in self.plan.left_over],
            self._shown("Product", rest),
            self._shown(title, answer),
        )

    def _rest(self) -> Factor:
        target = self.network.position(self.target.name)
        scope = () if target in self.plan.start.settled else (target,)
        return product((self._factors[f] for f in self.plan.left_over), scope, self._question.graph.sizes)

    def _shown(self, title: str, factor: Factor) -> ShownFactor:
        return ShownFactor(title, self._nodes(factor.variables), factor.logs)

    def _nodes(self, variables: Sequence[int]) -> tuple[Node, ...]:
        return tuple(self.network.nodes[v] for v in variables)

    def _numbered(self, f: int) -> ShownFactor:
        factor, origins = self._factors[f], self.plan.start.origins
        if f >= len(origins):
            scope = ", ".join(node.label for node in self._nodes(factor.variables))
            return self._shown(f"f{f - len(origins) + 1}({scope})", factor)
        node, is_likelihood = self.network.nodes[origins[f][0]], origins[f][1]
        if is_likelihood:
            return self._shown(f"Finding on {node.label}", factor)
        parents = ", ".join(self._term(self.network.by_id[parent]) for parent in node.parents)
        return self._shown(f"P({self._term(node)}{' | ' if parents else ''}{parents})", factor)

    def _term(self, node: Node) -> str:
        state = self.plan.start.settled.get(self.network.position(node.name))
        return node.label if state is None else f"{node.label} = {node.states[state]}"

    def cliques(self) -> list[Clique]:
        """The clique tree that this order gives: the steps' cliques, less those inside another."""
        buckets, first_message = self.plan.buckets, len(self.plan.start.factors)
        receiver = {f - first_message: b for b, bucket in enumerate(buckets) for f in bucket.inputs}
        target = self.network.position(self.target.name)
        scopes: list[tuple[int, ...]] = []
        links: list[tuple[int | None, tuple[int, ...]]] = []
        steps: list[list[int]] = []
        home: dict[int | None, int] = {}  # by step; None for the target's clique
        if target in self.plan.start.open:
            scopes, links, steps, home = [(target,)], [(None, ())], [[]], {None: 0}
        for b in reversed(range(len(buckets))):
            clique = buckets[b].clique
            above = home[receiver.get(b)] if len(clique) > 1 else None
            if above is not None and set(scopes[above]) <= set(clique):
                home[b], scopes[above] = above, clique
            else:
                home[b] = len(scopes)
                scopes.append(clique)
                links.append((above, clique[1:]))
                steps.append([])
            steps[home[b]].append(b)
        return [
            Clique(self._nodes(sorted(scope)), parent, self._nodes(separator), tuple(inside))
            for scope, (parent, separator), inside in zip(scopes, links, steps, strict=True)
        ]
