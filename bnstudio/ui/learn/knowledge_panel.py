"""What the expert knows, as a list, with the means to add to it from the keyboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from bnstudio.document.strokes import Stroke
from bnstudio.learning.structure.rules import check_knowledge
from bnstudio.model.knowledge import Knowledge, NamedArc, Ruling
from bnstudio.ui.learn.fields import NumberField, side_by_side
from bnstudio.ui.session import Session
from bnstudio.ui.table.fields import Choice, is_delete, retitle, reveal, titled
from bnstudio.ui.widgets import STRETCH, button, column, label, row, tooltip, wrapping_list

_KINDS = (
    ("A required arc", "required"),
    ("A forbidden arc", "forbidden"),
    ("An arc's prior probability", "prior"),
    ("A node's tier", "tier"),
)
MOST_TIERS = 9
_REST = object()


def change_knowledge(session: Session, label: str, change: Callable[[Knowledge], Knowledge]) -> None:
    """What would contradict the rest is refused at once, with the reason."""
    with session.reporting():
        knowledge = change(session.project.knowledge)
        check_knowledge(knowledge)
        session.edit(label, replace(session.project, knowledge=knowledge))


def rule(session: Session, arc: NamedArc, ruling: Ruling) -> None:
    names = {"required": "Require an arc", "forbidden": "Forbid an arc", None: "Free an arc"}
    name = "Set an arc's prior" if isinstance(ruling, float) else names[ruling]
    change_knowledge(session, name, lambda knowledge: knowledge.with_ruling(arc, ruling))


def set_tier(session: Session, names: list[str], tier: int | None) -> None:
    change_knowledge(session, "Set a tier", lambda knowledge: knowledge.with_tier(names, tier))


class KnowledgePanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._names: Sequence[str] = ()
        self._entries: list[NamedArc | str] = []
        self._chosen = {"kind": "required", "first": "", "second": "", "tier": 0}
        self.kind, self.first, self.second, self.tier = (
            Choice(name, lambda value, key=key: self._choose(key, value), "")  # type: ignore[misc]
            for name, key in zip(("Add", "From", "To", "Tier"), self._chosen, strict=True)
        )
        self.probability = NumberField(
            "Probability", "0.9", "Between 0 and 1. With 0.5 the data decides alone."
        )
        self.add, self.remove = button("Add", self._add), button("Remove", self.edit_delete, "link")
        self.list = wrapping_list("What is known")
        about = "Every search obeys this. No arc points back to an earlier tier, so put causes in tier 1."
        self.setLayout(column(
            label(about, "status", wrap=True), titled(self.kind),
            side_by_side(self.first, self.second, self.tier), titled(self.probability), self.add, 4,
            row(label("Known", "heading"), STRETCH, self.remove), self.list, spacing=8,
        ))  # fmt: skip
        self.list.currentRowChanged.connect(lambda place: self.remove.setEnabled(place >= 0))
        self._show_form()

    def _choose(self, key: str, value: object) -> None:
        self._chosen[key] = value
        self._show_form()

    def _show_form(self) -> None:
        chosen, names = self._chosen, list[tuple[str, object]]((name, name) for name in self._names)
        self.kind.show_options(_KINDS, chosen["kind"])
        is_tier = chosen["kind"] == "tier"
        self.first.show_options([("All with no tier", _REST)] * is_tier + names, chosen["first"])
        self.second.show_options(names, chosen["second"])
        self.tier.show_options(((str(place + 1), place) for place in range(MOST_TIERS)), chosen["tier"])
        retitle(self.first, "Node" if is_tier else "From")
        reveal(self.second, not is_tier)
        reveal(self.tier, is_tier)
        reveal(self.probability, chosen["kind"] == "prior")
        self.add.setEnabled(self.first.currentIndex() >= 0 and (is_tier or self.second.currentIndex() >= 0))

    def _add(self) -> None:
        kind, first, second = (str(self._chosen[key]) for key in ("kind", "first", "second"))
        if kind == "tier":
            rest = [name for name in self._names if name not in self._session.project.knowledge.tier_of]
            set_tier(
                self._session, rest if self._chosen["first"] is _REST else [first], self.tier.currentIndex()
            )
            return
        with self._session.reporting():
            ruling = self.probability.number(0.9) if kind == "prior" else kind
            rule(self._session, (first, second), ruling)  # type: ignore[arg-type]

    def edit_delete(self) -> None:
        if (place := self.list.currentRow()) >= 0:
            entry = self._entries[place]
            set_tier(self._session, [entry], None) if isinstance(entry, str) else rule(
                self._session, entry, None
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.edit_delete() if is_delete(event) else super().keyPressEvent(event)

    def refresh(self, names: Sequence[str]) -> None:
        self._names, knowledge, known = names, self._session.project.knowledge, set(names)
        texts: dict[NamedArc | str, str] = {
            arc: str(Stroke("", *arc, ruling)) for arc, ruling in knowledge.rulings.items()
        }
        texts |= {name: f"{name}: tier {place + 1}" for name, place in knowledge.tier_of.items()}
        self._entries, place = list(texts), self.list.currentRow()
        self.list.clear()
        for entry, text in texts.items():
            is_used = known.issuperset([entry] if isinstance(entry, str) else entry)
            self.list.addItem(text if is_used else f"(no such column) {text}")
            self.list.item(self.list.count() - 1).setToolTip(tooltip(text))
        self.list.setCurrentRow(min(place, len(texts) - 1))
        self.remove.setEnabled(self.list.currentRow() >= 0)
        self._show_form()
