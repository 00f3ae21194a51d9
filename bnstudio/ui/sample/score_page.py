"""The expectation of numbers that the user gives to states."""

import math
from functools import partial

from PySide6.QtWidgets import QFormLayout

from bnstudio.document.score import Score
from bnstudio.errors import Error
from bnstudio.inference.sampling.options import Z_95
from bnstudio.model.node import Node
from bnstudio.ui.learn.fields import NumberField
from bnstudio.ui.panels.rows_view import RowsView
from bnstudio.ui.sample.page import Page, exact_beliefs
from bnstudio.ui.sample.runner import Runner
from bnstudio.ui.sample.subject import Subject
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import STRETCH, ElidedLabel, button, column, empty, holding, label, row, scrolling

_EMPTY = "Give numbers, such as costs, to the states of any nodes, to see the expectation of their sum."


def rounded(number: float, error: float | None = None) -> str:
    """To the second digit of its error, or else to six digits.

    >>> rounded(-1234.5678, 0.25), rounded(1234.5678, 25), rounded(1234.5678)
    ('−1,234.57', '1,235', '1,234.57')
    """
    is_usable = error and math.isfinite(error) and error > 1e-9 and abs(number) < 1e15
    form = f",.{max(1 - math.floor(math.log10(error)), 0)}f" if error and is_usable else ",.6g"
    return format(number, form).replace("-", "−")


class ScorePage(Page):
    def __init__(self, session: Session, runner: Runner, subject: Subject) -> None:
        super().__init__()
        self._session, self._runner, self._subject = session, runner, subject
        self.score = Score()
        self._node: Node | None = None
        self._entries: list[tuple[Node, str, float]] = []
        self._mistakes: dict[object, tuple[str, str]] = {}  # by state: what was typed, and why it is refused
        self.fields: list[NumberField] = []
        self._form, self._title = QFormLayout(), ElidedLabel("heading")
        self._form.setContentsMargins(0, 0, 4, 0)
        self.list = RowsView("States with a number")
        self.list.horizontalHeader().setStretchLastSection(True)
        self.list.clicked.connect(lambda index: session.reveal(self._entries[index.row()][0].id))
        self.clear = button("Clear", self._forget, "link", "Take every number away")
        self.figure, self.exact, self.note = (
            ElidedLabel("figure"),
            ElidedLabel("strong"),
            label(role="hint", wrap=True),
        )
        across = row(spacing=20)
        for parts in (
            (self._title, scrolling(holding(self._form))),
            (row(label("All numbers", "heading"), STRETCH, self.clear), self.list),
            (label("Expected score", "heading"), self.figure, self.exact, self.note, STRETCH),
        ):
            across.addLayout(column(*parts, spacing=4), 1)
        self._title.setMinimumHeight(22)
        self.setLayout(across)
        session.opened.connect(self._forget)
        for signal in (runner.sight_changed, subject.changed, session.beliefs_changed):
            signal.connect(self.refresh)

    def _forget(self) -> None:
        self.score, self._node, self._mistakes = Score(), None, {}
        self.refresh()

    def _make_fields(self, node: Node | None) -> None:
        empty(self._form)
        self._node, self.fields = node, []
        self._title.setText(f"Numbers for {node.label}" if node else "")
        for place, state in enumerate(node.states if node else ()):
            assert node is not None
            field = NumberField(state, "0", f"What it adds to the score if {node.label} is {state}.")
            number, mistake = self.score.number(node, place), self._mistakes.get(node.state_keys[place])
            field.setText(mistake[0] if mistake else f"{number:.15g}" if number else "")
            field.textEdited.connect(partial(self._take, node, place))
            self._form.addRow(label(" ".join(state[:24].split())), field)
            self.fields.append(field)

    def _take(self, node: Node, place: int, text: str) -> None:
        self._mistakes.pop(key := node.state_keys[place], None)
        try:
            number = self.fields[place].amount()
        except Error as error:
            number, self._mistakes[key] = 0.0, (text, f"{node.label}, {node.states[place]}: {error}")
        self.score.assign(node, place, number)
        self.draw()

    def draw(self) -> None:
        if self._subject.node is not self._node or self._node is None:
            self._make_fields(self._subject.node)
        if (entries := list(self.score.entries(self._session.network))) != self._entries or not entries:
            self._entries = entries
            cells = [(node.label, state, f"{number:.12g}") for node, state, number in entries]
            self.list.show_rows(
                ("Node", "State", "Number"), len(cells), cells.__getitem__, number=lambda at: entries[at][2]
            )
        self.clear.setEnabled(bool(entries or self._mistakes))
        for part, text in zip((self.figure, self.exact, self.note), self._answer(), strict=True):
            part.setText(text)
            part.setVisible(bool(text))

    def _answer(self) -> tuple[str, str, str]:
        network = self._session.network
        keys = (key for node in network.nodes for key in node.state_keys) if self._mistakes else ()
        if refusal := next((self._mistakes[key][1] for key in keys if key in self._mistakes), ""):
            return "", "", refusal
        if not self._entries:
            return "", "", _EMPTY
        score, beliefs = self.score.by_name(network), exact_beliefs(self._session)
        exact = f"Exact: {rounded(beliefs.expectation(score).mean)}" if beliefs else "No exact value"
        estimates = self._runner.sight.estimates
        if estimates is None or estimates.network is not network:
            return "", exact, "Run a method to estimate it."
        found = estimates.expectation(score)
        doubt = "" if estimates.converged else " ⚠ The run has not converged."
        if found.error is None:
            return f"≈ {rounded(found.mean)}", exact, f"This method states no error.{doubt}"
        figure = f"{rounded(found.mean, found.error)} ± {rounded(Z_95 * found.error, found.error)}"
        return (
            figure,
            exact,
            f"A 95 % interval. The standard error is {rounded(found.error, found.error)}.{doubt}",
        )
