"""The case at hand: findings and a target. It lives in memory only."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bnstudio.document.cells import parse_measurement
from bnstudio.errors import QueryError
from bnstudio.model.findings import Finding, Kind
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.wording import quoted


def typed_finding(node: Node, text: str) -> Finding:
    """A state's name, or a measurement with either decimal mark and perhaps its unit."""
    text = text.strip()
    if text in node.states:
        return Finding(Kind.OBSERVED, (text,))
    return Finding.measured(node, parse_measurement(text.removesuffix(node.bins.unit if node.bins else "")))


@dataclass(frozen=True)
class Case:
    findings: Mapping[int, Finding] = field(default_factory=dict)
    target: int | None = None

    def with_finding(self, node_id: int, finding: Finding | None) -> "Case":
        if finding:
            return replace(self, findings={**self.findings, node_id: finding})
        return replace(self, findings={key: kept for key, kept in self.findings.items() if key != node_id})

    def toggled(self, node: Node, state: str) -> "Case":
        """Observe a state, or retract it if it is the finding already."""
        old = self.findings.get(node.id)
        same = old and old.kind in (Kind.OBSERVED, Kind.INTERVENED) and old.states == (state,)
        return self.with_finding(node.id, None if same else Finding(Kind.OBSERVED, (state,)))

    def toggled_out(self, node: Node, state: str) -> "Case":
        """Rule a state out, or back in."""
        old = self.findings.get(node.id)
        excluded = set(old.states if old and old.kind is Kind.RULED_OUT else ()) ^ {state}
        if len(excluded) == len(node.states):
            raise QueryError(f"At least one state of {quoted(node.label)} must stay possible.")
        states = tuple(name for name in node.states if name in excluded)
        return self.with_finding(node.id, Finding(Kind.RULED_OUT, states) if states else None)

    def carried(self, old: Network, new: Network) -> "Case":
        """What still applies after any number of edits."""
        findings = {
            key: kept
            for key, finding in self.findings.items()
            if key in new.by_id and (kept := finding.carried(old.by_id[key], new.by_id[key]))
        }
        key = self.target
        target_stays = key is not None and key in new.by_id and new.by_id[key].continues(old.by_id[key])
        return Case(findings, key if target_stays else None)
