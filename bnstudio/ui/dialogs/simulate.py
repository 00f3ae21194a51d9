"""Asks how many cases to draw from the network, and writes them to a table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from bnstudio.errors import Error
from bnstudio.kernels.loader import SAMPLING
from bnstudio.model.findings import query_arguments
from bnstudio.progress import Progress
from bnstudio.simulation import simulate_to_file
from bnstudio.ui.learn.fields import NumberField, side_by_side
from bnstudio.ui.session import Message, Session
from bnstudio.ui.widgets import STRETCH, button, column, label, row
from bnstudio.wording import counted

_ROWS = 1_000
# Closing the document waits for a table of up to this many cells, and cancels a larger one.
_CELLS_WAITED_FOR = 50_000_000


class SimulateDialog(QDialog):
    """`ask_where` gives the file to write, if any; `open_table` is offered once that is written."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        ask_where: Callable[[], Path | None],
        open_table: Callable[[Path], object],
    ) -> None:
        super().__init__(parent)
        self._session, self._ask_where, self._open_table = session, ask_where, open_table
        self.rows = NumberField("Cases", f"{_ROWS:,}", "A row for each case, and a column for each node.")
        self.seed = NumberField("Seed", "0", "The same seed always gives the same cases.")
        self.missing = NumberField(
            "Cells removed, %", "0", "Each cell is removed at random with this chance."
        )
        self.given = QCheckBox("Given the present findings and interventions")
        self.given.setEnabled(bool(session.case.findings))
        self.mistake = label(role="error", wrap=True)
        self.save = button("Save as CSV…", self.accept, "primary")
        self.save.setDefault(True)
        self.setWindowTitle("Simulate cases")
        self.setLayout(column(
            label("Draws cases at random from the network, and saves them as a table.", "hint", wrap=True),
            side_by_side(self.rows, self.seed, self.missing), self.given, self.mistake, STRETCH,
            row(STRETCH, button("Cancel", self.reject), self.save), spacing=10, margins=(18, 16),
        ))  # fmt: skip
        self.setMinimumSize(470, 230)
        self.finished.connect(self.deleteLater)
        SAMPLING.warm_in_background()

    def accept(self) -> None:
        session, network = self._session, self._session.network
        try:
            rows, seed, missing = self.rows.count(_ROWS), self.seed.whole() or 0, self.missing.share(0)
        except Error as error:
            self.mistake.setText(str(error))
            return
        self.mistake.clear()
        if not (path := self._ask_where()):
            return
        seen, done = query_arguments(network, session.case.findings if self.given.isChecked() else {})
        news = f"Wrote {counted(rows, 'case')} to {path.name}" + (
            ", given the findings." if seen or done else "."
        )
        message = Message(news, offers=[("Use this table…", partial(self._open_table, path))])

        def work(progress: Progress) -> None:
            simulate_to_file(
                network, rows, path, seen, do=done, missing=missing, seed=seed, progress=progress
            )

        super().accept()
        session.jobs.run(
            f"export {path}",
            "Simulating cases",
            work,
            lambda _: session.said.emit(message),
            session.report,
            writes=rows * len(network) <= _CELLS_WAITED_FOR,
        )
