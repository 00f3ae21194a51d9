"""Everything that decides how a node is drawn, as one comparable value."""

from typing import NamedTuple

from bnstudio.document.beliefs import Beliefs
from bnstudio.document.case import Case
from bnstudio.document.estimate_words import NOT_CONVERGED, margins_of, standing
from bnstudio.model.findings import Finding, Kind
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.ui.canvas.bars import Bar
from bnstudio.wording import estimated_percent, percents, plus_or_minus

_SPOKEN_MARKS = {"check": "its table needs checking", NOT_CONVERGED: "approximate and not converged"}


def is_fixed(finding: Finding | None) -> bool:
    return finding is not None and finding.kind in (Kind.OBSERVED, Kind.INTERVENED)


class Look(NamedTuple):
    beliefs: tuple[float, ...]  # empty if there are none
    ticks: tuple[float, ...]  # where the bars stand with no findings
    stale: bool
    finding: Finding | None
    marks: tuple[str, ...]
    # Of estimates, half of each 95 % interval: 0 if the belief is known exactly, None if there is no telling.
    margins: tuple[float | None, ...] = ()

    @property
    def numbers(self) -> list[str]:
        """A number that is out of date is never shown."""
        if self.stale:
            return ["…"] * len(self.beliefs)
        if not any(margin != 0 for margin in self.margins):
            return percents(self.beliefs)
        return [
            "0" if belief == margin == 0 else estimated_percent(belief, None if self.is_doubtful else margin)
            for belief, margin in zip(self.beliefs, self.margins, strict=True)
        ]

    @property
    def is_doubtful(self) -> bool:
        return NOT_CONVERGED in self.marks

    @property
    def is_fixed(self) -> bool:
        return is_fixed(self.finding)

    @property
    def ruled_out(self) -> tuple[str, ...]:
        return self.finding.states if self.finding and self.finding.kind is Kind.RULED_OUT else ()

    def bar(self, index: int, state: str) -> Bar:
        is_stale = self.stale or not self.beliefs
        if self.finding and self.is_fixed:  # with no beliefs to show, the bars still say what was clicked
            return Bar(float(state in self.finding.states), is_fixed=True, is_stale=is_stale)
        return Bar(
            self.beliefs[index] if self.beliefs else 0.0,
            self.ticks[index] if self.ticks else None,
            (self.margins[index] or 0.0) if self.margins else 0.0,
            is_stale=is_stale,
            is_doubtful=self.is_doubtful,
        )

    def uncertainty(self, index: int) -> str:
        """What follows an estimate's number, if its error is known."""
        margin = self.margins[index] if self.margins and not self.stale else None
        return f" {plus_or_minus(margin)}" if margin else ""


def marks_of(node: Node, case: Case) -> tuple[str, ...]:
    finding, definition = case.findings.get(node.id), node.definition
    marks = (
        finding and finding.kind.value,
        case.target == node.id and "target",
        "unfinished" if node.is_unfinished else definition and definition.needs_checking and "check",
    )
    return tuple(mark for mark in marks if isinstance(mark, str))


def look_of(node: Node, network: Network, case: Case, beliefs: Beliefs) -> Look:
    then, finding = beliefs.network.by_id.get(node.id), case.findings.get(node.id)
    estimates, stale = beliefs.estimates, not beliefs.are_for(network, case.findings)
    if not ((numbers := beliefs.posterior or estimates) and then and then.states == node.states):
        # Before a first sample, the findings are all that is known.
        known = finding.states if finding and is_fixed(finding) and not (stale or beliefs.error) else ()
        bars = tuple(float(state in known) for state in node.states) if known else ()
        return Look(bars, (), stale, finding, marks_of(node, case))
    bars = tuple(numbers.array(then.name).tolist())
    ticks = tuple(beliefs.prior.array(then.name).tolist()) if beliefs.findings and beliefs.prior else ()
    look = Look(bars, ticks, stale, finding, marks_of(node, case))
    if estimates is None or look.is_fixed:
        return look
    margins: tuple[float | None, ...] = margins_of(estimates, then.name)
    if not margins:
        margins = tuple(0.0 if state in look.ruled_out else None for state in node.states)
    return look._replace(marks=(*look.marks, standing(estimates)), margins=margins)


def spoken(node: Node, look: Look) -> str:
    """The node in words, for tooltips and screen readers."""
    heading = node.label + (f" ({node.name})" if node.label != node.name else "")
    states = [
        f"{node.states[index]}: {number} %{look.uncertainty(index)}"
        for index, number in enumerate(look.numbers[:20])
    ]
    if any(look.margins):
        states.append("± gives the 95 % interval, in points")
    marks = ", ".join(_SPOKEN_MARKS.get(mark, mark) for mark in look.marks)
    return "\n".join(
        filter(None, [heading, node.description, marks.capitalize(), *([] if look.stale else states)])
    )
