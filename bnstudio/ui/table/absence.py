"""What stands in the grid's place while there is no table: an invitation, or why the file was not read."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QFontDatabase, QTextFormat
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QWidget

from bnstudio.data.excerpt import excerpt
from bnstudio.data.raw_table import TableRefused
from bnstudio.errors import Cancelled
from bnstudio.ui import theme
from bnstudio.ui.session import Session
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import STRETCH, button, column, label, row

_INVITATION = (
    "Open or drop a spreadsheet with a row for each case and a column for each variable, "
    "and check here how it was read."
)


class Absence(QFrame):
    def __init__(self, session: Session, source: TableSource) -> None:
        super().__init__()
        self._session, self._source = session, source
        self.title, self.cause = label(role="strong", wrap=True), label(role="hint", wrap=True)
        for text in (self.title, self.cause):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cause.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.lines = QPlainTextEdit()
        self.lines.setAccessibleName("Lines of the file")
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

    def first_offer(self) -> QWidget:
        return next((offer for offer in (self.find_it, self.retry, self.open) if offer.isVisible()), self)

    def refresh(self) -> None:
        source, error = self._source, None if self._source.is_busy else self._source.error
        names = [Path(each.path).name for each in source.recipe.sources] if source.recipe else []
        lost = None if source.is_busy else source.lost_file
        self._session.jobs.drop("excerpt")
        self.lines.hide()
        if source.is_busy:
            title, cause = f"Reading {', '.join(names[:3])}…", ""
        elif source.recipe and lost is not None:
            title = f"{names[lost]} is not where it was"
            path = source.recipe.sources[lost].path
            cause = f"The project keeps your choices, but no rows. Those were in {path}."
        elif isinstance(error, TableRefused):
            title = f"{Path(error.reading.source.path).name} cannot be read this way"
            cause = f"Line {error.line}: {error.cause}" if error.line else error.cause
            show = partial(self._show_lines, error.line)
            self._session.jobs.run("excerpt", "", partial(excerpt, error), show, self._session.report)
        elif error:
            title, cause = "The table has not been read", "" if isinstance(error, Cancelled) else str(error)
        else:
            title, cause = "Learn from a table of cases", _INVITATION
        self.title.setText(title)
        self.cause.setText(cause[:1500])
        self.find_it.setVisible(lost is not None)
        self.retry.setVisible(error is not None and lost is None and not isinstance(error, TableRefused))
        self.open.setVisible(not source.is_busy)
        self.open.setText("Open another table…" if names else "Open a table…")

    def _show_lines(self, at_fault: int | None, lines: list[tuple[int, str]]) -> None:
        width = len(str(lines[-1][0])) if lines else 0
        self.lines.setPlainText(
            "\n".join(f"{'>' if n == at_fault else ' '} {n:>{width}}  {text}" for n, text in lines)
        )
        self.lines.setVisible(bool(lines))
        marks = []
        if self.lines.find(QRegularExpression("^>")):
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self.lines.textCursor()
            mark.cursor.clearSelection()
            mark.format.setBackground(theme.translucent(theme.PAINTS["Yellow"], 70))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            self.lines.setTextCursor(mark.cursor)
            marks.append(mark)
        self.lines.setExtraSelections(marks)
