"""What is known about a case. Findings are never part of a project."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from numbers import Real
from typing import cast

from bnstudio.errors import QueryError
from bnstudio.model.bins import NO_STATE
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.wording import listed, quoted

# A state, a measurement for a node with bins, the states still possible, or a likelihood for each state.
FindingValue = str | float | Collection[str] | Mapping[str, float]


def is_single(value: object) -> bool:
    """Whether a finding is one state or one number."""
    return isinstance(value, str) or not isinstance(value, Collection) or getattr(value, "ndim", 1) == 0


def weights_of(node: Node, value: FindingValue) -> list[float]:
    """The likelihood that a finding gives to each state."""
    weights = [0.0] * len(node.states)
    if isinstance(value, Mapping):
        for state, weight in value.items():
            if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
                raise QueryError(
                    f"The likelihood of {quoted(str(state))} in {quoted(node.name)} is {weight!r}; "
                    "it must be a finite number, 0 or more."
                )
            weights[node.state_index(state)] = float(weight)
        if missing := [quoted(state) for state in node.states if state not in value]:
            raise QueryError(f"The likelihood of {quoted(node.name)} has no number for {listed(missing)}.")
    else:
        for named in [value] if is_single(value) else cast(Collection[str], value):
            weights[node.state_for(named)] = 1.0
    return weights


def describe(node: Node, weights: list[float]) -> str:
    """A finding as it would follow the node's name in a sentence."""
    possible = [state for state, weight in zip(node.states, weights, strict=True) if weight]
    if len(possible) == 1:
        return f"= {possible[0]}"
    if not possible:
        return "with every state ruled out"
    excluded = [state for state in node.states if state not in possible]
    return f"≠ {' or '.join(excluded)}" if excluded else "with a likelihood"


class Kind(Enum):
    OBSERVED = "observed"
    RULED_OUT = "ruled out"
    LIKELIHOOD = "likelihood"
    INTERVENED = "intervened"


@dataclass(frozen=True)
class Finding:
    """A finding as the user entered it: the state observed or set, those ruled out, or all with weights.

    `number` is the measurement, in `unit`, that an observed state was worked out from.
    """

    kind: Kind
    states: tuple[str, ...]
    weights: tuple[float, ...] = ()
    number: float | None = None
    unit: str = ""

    @classmethod
    def measured(cls, node: Node, number: float) -> "Finding":
        state = node.states[node.state_for(number)]
        return cls(Kind.OBSERVED, (state,), number=number, unit=node.bins.unit if node.bins else "")

    def value(self, node: Node) -> FindingValue:
        if self.kind is Kind.RULED_OUT:
            return frozenset(node.states) - frozenset(self.states)
        if self.kind is Kind.LIKELIHOOD:
            return dict(zip(self.states, self.weights, strict=True))
        return self.states[0]

    @property
    def text(self) -> str:
        if self.kind is Kind.LIKELIHOOD:
            return " : ".join(f"{weight:g}" for weight in self.weights)
        if self.number is not None:
            return f"{self.number:.15g} {self.unit}".rstrip() + f" ({self.states[0]})"
        prefix = {Kind.RULED_OUT: "≠ ", Kind.INTERVENED: "set to "}.get(self.kind, "")
        return ", ".join(prefix + state for state in self.states)

    def carried(self, old: Node, new: Node) -> "Finding | None":
        """This finding after any edits of its node, or None if it would no longer mean the same."""
        if self.number is not None:
            bins = new.bins if new.continues(old) else None
            holds = bins and bins.unit == self.unit and bins.state_of(self.number) != NO_STATE
            return Finding.measured(new, self.number) if holds else None
        name_now = dict(zip(new.state_keys, new.states, strict=True))
        became = {
            state: name_now[key]
            for state, key in zip(old.states, old.state_keys, strict=True)
            if key in name_now
        }
        if not became.keys() >= set(self.states):
            return None
        states = tuple(became[state] for state in self.states)
        covers_all = len(states) == len(new.states)
        if self.kind is Kind.LIKELIHOOD:
            if not covers_all:
                return None
            weight = dict(zip(states, self.weights, strict=True))
            return replace(self, states=new.states, weights=tuple(weight[state] for state in new.states))
        return None if self.kind is Kind.RULED_OUT and covers_all else replace(self, states=states)


def query_arguments(
    network: Network, findings: Mapping[int, Finding]
) -> tuple[dict[str, FindingValue], dict[str, str]]:
    """The `findings` and `do` of a query."""
    seen: dict[str, FindingValue] = {}
    done: dict[str, str] = {}
    for node_id, finding in findings.items():
        node = network.by_id[node_id]
        if finding.kind is Kind.INTERVENED:
            done[node.name] = finding.states[0]
        else:
            seen[node.name] = finding.value(node)
    return seen, done
