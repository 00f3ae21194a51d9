"""What the questions below the canvas share: they follow the findings, and never show an old answer."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from bnstudio.errors import Error
from bnstudio.model.findings import FindingValue, query_arguments
from bnstudio.model.network import Network
from bnstudio.progress import Progress
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import STRETCH, Part, column, icon_button, label, row

Result = TypeVar("Result")
Work = Callable[[Network, dict[str, FindingValue], dict[str, str], Progress], Result]


class QuestionPanel(QFrame):
    closed = Signal()
    title = ""
    is_wide = False  # whether it runs under the side panel too

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.verdict = label(wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setObjectName("panel")
        session.question_changed.connect(self.ask_again)
        self._selected = session.selection.nodes
        session.selection_changed.connect(self._follow_selection)

    def arrange(self, tools: list[Part], *body: Part) -> None:
        heading = label(self.title, "strong")
        top = row(heading, 8, *tools, STRETCH, icon_button("close", "Close this question", self.closed.emit))
        self.setLayout(column(top, *body, spacing=8, margins=(14, 10)))

    def start(self) -> None:
        """Take the selection, or the target, as what to ask about."""

    def take(self, selected: list[int]) -> bool:
        """Whether nodes that were just selected on the canvas become what is asked about."""
        return False

    def _follow_selection(self) -> None:
        before, self._selected = self._selected, self.session.selection.nodes
        if self._selected != before and self.isVisible() and self.take(sorted(self._selected)):
            self.ask_again()

    def forget(self) -> None:
        """Take the answer off the screen."""

    def ask(self) -> None:
        raise NotImplementedError

    def ask_again(self) -> None:
        if self.isVisible():
            self._withdraw()
            self.verdict.setText("Computing…")
            self.ask()

    def compute(
        self,
        work: Work[Result],
        done: Callable[[Result], object],
        failed: Callable[[Error], object] | None = None,
    ) -> None:
        network = self.session.network
        seen, set_to = query_arguments(network, self.session.case.findings)
        self.session.jobs.run(
            self.title, self.title, lambda p: work(network, seen, set_to, p), done, failed or self.fail
        )

    def fail(self, error: Error) -> None:
        self.verdict.setText(str(error))

    def _withdraw(self) -> None:
        self.session.jobs.drop(self.title)
        self.forget()
        self.session.set_spotlight(None)

    def showEvent(self, event: QShowEvent) -> None:
        self.ask_again()

    def hideEvent(self, event: QHideEvent) -> None:
        self._withdraw()
