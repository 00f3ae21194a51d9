"""What the pages below the canvas share."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from bnstudio.inference.results import Posteriors
from bnstudio.ui.session import Session


def exact_beliefs(session: Session) -> Posteriors | None:
    return session.beliefs.posterior if session.beliefs_are_current else None


class Page(QFrame):
    """It is drawn anew only while it is on show."""

    def refresh(self) -> None:
        if self.isVisible():
            self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.draw()
