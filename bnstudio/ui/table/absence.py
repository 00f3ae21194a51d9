"""What stands in the grid's place while there is no table: an invitation, or why the file was not read."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from bnstudio.data.raw_table import TableRefused
from bnstudio.errors import Cancelled
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import STRETCH, button, column, label, row

_INVITATION = (
    "Open or drop a spreadsheet with a row for each case and a column for each variable, "
    "and check here how it was read."
)


class Absence(QFrame):
    def __init__(self, source: TableSource) -> None:
        super().__init__()
        self._source = source
        self.title, self.cause = label(role="strong", wrap=True), label(role="hint", wrap=True)
        for text in (self.title, self.cause):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cause.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.lines = QPlainTextEdit()
        self.lines.setAccessibleName("The first lines of the file")
        self.lines.setReadOnly(True)
        self.lines.setTabChangesFocus(True)
        self.lines.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.find_it = button("Find the file…", source.find_lost_file, "primary")
        self.retry = button("Read again", source.reload, "primary")
        self.open = button("Open a table…", partial(source.choose, "open"))
        offers = row(STRETCH, self.find_it, self.retry, self.open, STRETCH)
        layout = column(STRETCH, self.title, self.cause, 4, offers, 4, self.lines, STRETCH, margins=(24, 14))
        layout.setStretchFactor(self.lines, 100)
        self.setLayout(layout)
        self.setFocusProxy(self.open)

    def refresh(self) -> None:
        source, error = self._source, None if self._source.is_busy else self._source.error
        names = [Path(each.path).name for each in source.recipe.sources] if source.recipe else []
        lost, top = None if source.is_busy else source.lost_file, tuple[str, ...]()
        if source.is_busy:
            title, cause = f"Reading {', '.join(names[:3])}…", ""
        elif source.recipe and lost is not None:
            title = f"{names[lost]} is not where it was"
            path = source.recipe.sources[lost].path
            cause = f"The project keeps your choices, but no rows. Those were in {path}."
        elif isinstance(error, TableRefused):
            title, top = f"{Path(error.reading.source.path).name} cannot be read this way", error.reading.top
            cause = f"Line {error.line}: {error.cause}" if error.line else error.cause
        elif error:
            title, cause = "The table has not been read", "" if isinstance(error, Cancelled) else str(error)
        else:
            title, cause = "Learn from a table of cases", _INVITATION
        self.title.setText(title)
        self.cause.setText(cause[:1500])
        self.lines.setPlainText("\n".join(f"{number:>3}  {text}" for number, text in enumerate(top, 1)))
        self.lines.setVisible(bool(top))
        self.find_it.setVisible(lost is not None)
        self.retry.setVisible(error is not None and lost is None and not isinstance(error, TableRefused))
        self.open.setVisible(not source.is_busy)
