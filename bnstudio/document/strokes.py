"""The lines of the Learn workspace's graph: the present arcs, a proposal's changes, and what is known."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from bnstudio.document.proposal import Change, Proposal
from bnstudio.model.knowledge import Knowledge, NamedArc, Ruling


class Stroke(NamedTuple):
    """`kind` is "kept", a kind of Change, "failed" for a rejected independence, or "" for a mere ruling."""

    kind: str
    parent: str
    child: str
    ruling: Ruling = None
    is_declined: bool = False
    is_undirected: bool = False
    strength: float | None = None
    is_paired: bool = False  # another stroke joins the same two nodes

    @property
    def arc(self) -> NamedArc:
        return self.parent, self.child

    @property
    def change(self) -> Change | None:
        return Change(self.kind, *self.arc) if self.kind in ("add", "remove", "reverse") else None  # type: ignore[arg-type]

    def __str__(self) -> str:
        if self.kind == "failed":
            return f"{self.parent} depends on {self.child}, though the graph says that it does not"
        kind = {"add": "new", "remove": "to be removed", "reverse": "reversed"}.get(self.kind)
        ruling = f"prior probability {self.ruling:g}" if isinstance(self.ruling, float) else self.ruling
        facts = (
            kind and f"{kind}{', declined' if self.is_declined else ''}",
            ruling,
            self.strength is not None and f"in {100 * self.strength:.0f} % of resamples",
            self.is_undirected and "the data cannot tell its direction",
        )
        said = "; ".join(fact for fact in facts if isinstance(fact, str))
        return f"{self.parent} → {self.child}{': ' if said else ''}{said}"


def proposed_strokes(proposal: Proposal) -> list[Stroke]:
    found = proposal.found
    undirected = set(found.undirected)
    strengths = {frozenset(arc): joined for arc, (joined, _) in found.confidence.items()}
    changed = {frozenset(change[1:]) for change in proposal.changes}
    kept = [("kept", *arc) for arc in proposal.present_arcs if frozenset(arc) not in changed]
    return [
        Stroke(
            kind,
            parent,
            child,
            is_declined=(kind, parent, child) in proposal.declined,
            is_undirected=(parent, child) in undirected,
            strength=strengths.get(frozenset((parent, child)), 0.0) if found.strengths else None,
        )
        for kind, parent, child in [*kept, *proposal.changes]
    ]


def with_rulings(strokes: Iterable[Stroke], knowledge: Knowledge, names: Iterable[str]) -> list[Stroke]:
    rulings, shown = knowledge.rulings, set(names)
    marked = [s if s.kind == "failed" else s._replace(ruling=rulings.pop(s.arc, None)) for s in strokes]
    marked += [Stroke("", *arc, ruling) for arc, ruling in rulings.items()]
    lines = Counter(frozenset(stroke.arc) for stroke in marked)
    return [s._replace(is_paired=lines[frozenset(s.arc)] > 1) for s in marked if shown.issuperset(s.arc)]
