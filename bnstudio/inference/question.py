"""A query in the engines' terms: arrays of findings and roles over a factor graph."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnstudio.errors import QueryError
from bnstudio.inference.lower import FactorGraph, lower
from bnstudio.kernels.exact.factors import INTERVENED, JOINT, NO_FINDING, WANTED, WEIGHTED
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.model.findings import FindingValue, is_single, weights_of
from bnstudio.model.network import Network
from bnstudio.wording import quoted

Findings = Mapping[str, FindingValue]

_NO_WEIGHTS = np.empty(0)


class Question(NamedTuple):
    graph: FactorGraph
    findings: Ints
    weights: Floats  # over all states; each WEIGHTED variable's peak at 1
    log_scale: float  # what that took out
    roles: Ints
    joint_cells: int = 0

    def asking(self, role: int, variables: Iterable[int]) -> "Question":
        """The same findings and interventions, with this role for these variables and none for others."""
        chosen = list(variables)
        roles = self.roles & INTERVENED
        roles[chosen] |= role
        cells = math.prod(self.graph.sizes[v] for v in chosen) if role == JOINT else 0
        return self._replace(roles=roles, joint_cells=cells)

    @property
    def is_intervened(self) -> NDArray[np.bool_]:
        return self.roles & INTERVENED > 0

    @property
    def has_findings(self) -> bool:
        return bool(((self.findings != NO_FINDING) & ~self.is_intervened).any())

    def log_evidence(self, log_total: float) -> float:
        """From the logarithm of the total under the scaled weights."""
        return log_total + self.log_scale if self.has_findings else 0.0

    def _copy_of_weights(self) -> Floats:
        return self.weights.copy() if len(self.weights) else np.ones(self.graph.state_starts[-1])

    def softened(self) -> "Question":
        """With each observation as a likelihood, so that its node is drawn like any other."""
        findings, weights, starts = self.findings.copy(), self._copy_of_weights(), self.graph.state_starts
        for v in np.flatnonzero((findings >= 0) & ~self.is_intervened).tolist():
            weights[starts[v] : starts[v + 1]] = np.arange(self.graph.sizes[v]) == findings[v]
            findings[v] = WEIGHTED
        return self._replace(findings=findings, weights=weights)

    def fixing(self, states: Ints) -> "Question":
        """With these states observed, by their places among all states."""
        findings, variables = self.findings.copy(), self.graph.owner_of(states)
        findings[variables] = states - self.graph.flat.state_starts[variables]
        return self._replace(findings=findings)

    def without(self, v: int, state: int) -> "Question":
        """With a state of an unobserved variable ruled out, by its place among all states."""
        findings, weights = self.findings.copy(), self._copy_of_weights()
        findings[v], weights[state] = WEIGHTED, 0.0
        return self._replace(findings=findings, weights=weights).asking(WANTED, ())


class Answer(NamedTuple):
    """`beliefs` has a number for every state, then the joint. A maximised variable has 1 at its best."""

    beliefs: Floats
    log_total: float


def pose(
    network: Network, findings: Mapping[str, FindingValue] | None, do: Mapping[str, str | float] | None
) -> Question:
    """The question that asks for every marginal."""
    graph = lower(network)
    codes, roles = graph.no_findings.copy(), graph.all_wanted
    weights, log_scale = _NO_WEIGHTS, 0.0
    nodes = network.nodes
    for name, value in _items(findings, "findings"):
        v = network.position(name)
        if is_single(value):
            codes[v] = nodes[v].state_for(value)
            continue
        if weights is _NO_WEIGHTS:
            weights = np.ones(graph.state_starts[-1])
        likelihood = weights_of(nodes[v], value)
        peak = max(likelihood) or 1.0
        codes[v] = WEIGHTED
        weights[graph.state_starts[v] : graph.state_starts[v + 1]] = np.divide(likelihood, peak)
        log_scale += math.log(peak)
    if do is not None:
        roles = roles.copy()
        for name, value in _items(do, "do"):
            v = network.position(name)
            if findings and name in findings:
                raise QueryError(f"{quoted(name)} has both a finding and an intervention. Keep one of them.")
            codes[v] = nodes[v].state_for(value)
            roles[v] |= INTERVENED
    return Question(graph, codes, weights, log_scale, roles)


def _items(mapping: Mapping[str, FindingValue] | None, argument: str) -> Iterable[tuple[str, FindingValue]]:
    try:
        return () if mapping is None else mapping.items()
    except AttributeError:
        raise QueryError(f'Give {argument} as a mapping, such as {{"smoke": "yes"}}.') from None
