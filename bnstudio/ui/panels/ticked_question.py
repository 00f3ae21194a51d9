"""A question about some ticked nodes, whose answer is a table."""

from bnstudio.document.estimate_words import shortfall
from bnstudio.errors import Error, TooLarge
from bnstudio.ui.panels.node_ticks import NodeTicks
from bnstudio.ui.panels.question import QuestionPanel
from bnstudio.ui.panels.rows_view import RowsView
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import STRETCH, button, column, row


class TickedQuestion(QuestionPanel):
    """Where the exact answer will not fit it offers an approximate one, and once asked does not ask again."""

    def __init__(self, session: Session, choice: str, answer: str, offer: str) -> None:
        super().__init__(session)
        self.nodes, self.result = NodeTicks(choice), RowsView(answer)
        self.offer, self._may_approximate = button(offer, self._accept_offer, "primary"), False
        self.arrange(
            [], row(self.nodes, column(self.verdict, row(self.offer, STRETCH), self.result), spacing=14)
        )
        self.nodes.changed.connect(self.ask_again)

    def take(self, selected: list[int]) -> bool:
        """One node alone is no choice: it is selected whenever a finding is clicked."""
        if len(selected) > 1:
            self.nodes.ticked = selected
        return len(selected) > 1

    def forget(self) -> None:
        self.result.forget()
        self.offer.hide()

    def approximate(self) -> None:
        raise NotImplementedError

    def offer_to_approximate(self, error: Error) -> None:
        """For when the exact question has failed."""
        if not isinstance(error, TooLarge):
            self.fail(error)
        elif self._may_approximate:
            self.approximate()
        else:
            self.verdict.setText(shortfall(error))
            self.offer.show()

    def _accept_offer(self) -> None:
        self._may_approximate = True
        if self.offer.hasFocus():
            self.result.setFocus()
        self.offer.hide()
        self.verdict.setText("Computing…")
        self.approximate()
