"""The table preview: the rows, the columns or their match to the network, with an editor beside them."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QStackedWidget, QWidget

from bnstudio.data.dataset import Dataset
from bnstudio.data.raw_table import TableRefused
from bnstudio.model.recipe import Recipe
from bnstudio.ui import theme
from bnstudio.ui.search_field import SearchField
from bnstudio.ui.session import Session
from bnstudio.ui.table.absence import Absence
from bnstudio.ui.table.column_editor import ColumnEditor
from bnstudio.ui.table.matching import MatchList
from bnstudio.ui.table.notes import Notes
from bnstudio.ui.table.reading_form import ReadingForm
from bnstudio.ui.table.selection import ColumnSelection
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.table.views import ColumnList, RowGrid
from bnstudio.ui.widgets import ElidedLabel, button, column, finish_typing, holding, row, scrolling
from bnstudio.wording import amount, counted

ROWS, COLUMNS, MATCHING = "Rows", "Columns", "Matching"
_SIDE_WIDTH = 300


class TablePage(QFrame):
    def __init__(self, session: Session, source: TableSource) -> None:
        super().__init__()
        self._session, self._source = session, source
        self._view = ROWS
        self._shown: Dataset | None = None
        self.selection = ColumnSelection(source, self)
        self.grid, self.columns = RowGrid(self.selection), ColumnList(self.selection)
        self.matching, self.absence, self.notes = (
            MatchList(session, source),
            Absence(session, source),
            Notes(source),
        )
        self.editor, self.reading = ColumnEditor(session, self.selection), ReadingForm(source)
        self._views: dict[str, QWidget] = {ROWS: self.grid, COLUMNS: self.columns, MATCHING: self.matching}
        self.tabs = {name: button(name, partial(self.show_view, name), "tab") for name in self._views}
        self.reading_switch = button("Reading", self._arrange, tip="Sheet, header row, separator; more files")
        for toggle in (*self.tabs.values(), self.reading_switch):
            toggle.setCheckable(True)
        self.summary = ElidedLabel("status")
        self.finder = SearchField("Find a column", self._findable, self._found)
        self.finder.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.finder.setFixedWidth(170)
        tools = row(
            *self.tabs.values(),
            8,
            self.summary,
            self.finder,
            4,
            self.reading_switch,
            spacing=2,
            margins=(14, 6),
        )
        tools.setStretchFactor(self.summary, 1)
        self._tools = holding(tools, "topBar")
        self._middle, self._editors = QStackedWidget(), QStackedWidget()
        self.stage = self._middle  # where messages may float
        for view in (*self._views.values(), self.absence):
            self._middle.addWidget(view)
        self._panels = {
            panel: scrolling(panel) for panel in (self.editor, self.reading, self.matching.detail)
        }
        for area in self._panels.values():
            self._editors.addWidget(area)
        self._side = holding(column(self._editors, margins=(1, 0)), "side")
        self._side.setFixedWidth(_SIDE_WIDTH)
        body = row(column(self._middle, self.notes, spacing=0), self._side, spacing=0)
        self.setObjectName("panel")
        self.setLayout(column(self._tools, body, spacing=0))
        source.changed.connect(self._refresh)
        session.edited.connect(self._arrange)
        session.opened.connect(self._start_over)
        self.selection.picked.connect(self._edit_selection)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._activate()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Not a focus proxy, with which Tab would jump over the buttons at the top."""
        (self.absence.first_offer() if self.absence.isVisible() else self._views[self._view]).setFocus()

    def _activate(self) -> None:
        if self.isVisible():
            self._source.activate()
            self._arrange()

    def _start_over(self) -> None:
        self._view = ROWS
        self.reading_switch.setChecked(False)
        # Later, because opening a project may take the window to another workspace.
        QTimer.singleShot(0, self, self._activate)

    def show_view(self, name: str) -> None:
        """ROWS, COLUMNS or MATCHING."""
        finish_typing()
        self._view = name
        self.reading_switch.setChecked(False)
        self._arrange()

    def edit_copy(self) -> None:
        """This also keeps the Edit menu from acting on the canvas, which is out of sight."""
        (self.columns if self._view == COLUMNS else self.grid).edit_copy()

    def _findable(self) -> list[tuple[str, int, str]]:
        columns = () if self._shown is None else self._shown.recipe.columns
        return [(each.name, place, each.heading) for place, each in enumerate(columns)]

    def _found(self, place: int) -> None:
        if self._view == MATCHING:
            self.show_view(ROWS)
        self.selection.pick(place)
        self.setFocus()

    def _edit_selection(self) -> None:
        self.reading_switch.setChecked(False)
        self.editor.refresh()
        self._arrange()

    def _refresh(self) -> None:
        source, dataset = self._source, self._source.latest
        if dataset is not None and dataset is not self._shown:
            self.selection.follow_table()
            for view in (self.grid, self.columns, self.notes):
                view.show_dataset(dataset)
        elif dataset is None:
            self.grid.forget()
            self.columns.forget()
        earlier, self._shown = self._shown, dataset
        if earlier is not None and dataset is not None and earlier.table is dataset.table:
            self._turn_to_new_outcome(earlier.recipe, dataset.recipe)
        if isinstance(source.error, TableRefused):
            self.reading_switch.setChecked(True)
        if not source.is_busy:
            self.editor.refresh()
            self.reading.refresh()
        self.absence.refresh()
        self.summary.setText(self._summary())
        self._arrange()

    def _turn_to_new_outcome(self, before: Recipe, now: Recipe) -> None:
        """Its values are what the user will want to check next."""
        if now.outcome and now.outcome.heading != (before.outcome and before.outcome.heading):
            self.selection.pick(now.place(now.outcome.name))

    def _summary(self) -> str:
        if self._shown is None:
            return ""
        columns = self._shown.recipe.columns
        out = sum(each.role == "left out" for each in columns)
        size = f"{counted(self._shown.rows, 'row')}, {counted(len(columns), 'column')}"
        return size + (f", {amount(out)} left out" if out else "")

    def _arrange(self) -> None:
        source, has_nodes = self._source, bool(self._session.network.nodes)
        has_table = self._shown is not None and not source.error and not source.is_reading
        if self._view == MATCHING and not has_nodes:
            self._view = ROWS
        for name, tab in self.tabs.items():
            tab.setChecked(name == self._view)
        self.tabs[MATCHING].setVisible(has_nodes)
        is_refused = isinstance(source.error, TableRefused) and source.lost_file is None
        # While a new choice is tried, the form stays, and the keyboard stays in it.
        is_choosing = self.reading_switch.isChecked() and source.is_busy and self._side.isVisibleTo(self)
        self._tools.setVisible(has_table or (is_choosing and not source.error))
        self._side.setVisible(has_table or is_refused or is_choosing)
        self.notes.setVisible(has_table and self._view != MATCHING and bool(self.notes.texts))
        front = self._views[self._view] if has_table else self.absence
        self._middle.setCurrentWidget(front)
        editor = self.matching.detail if self._view == MATCHING else self.editor
        self._editors.setCurrentWidget(
            self._panels[self.reading if self.reading_switch.isChecked() else editor]
        )
        if front is self.matching and self.isVisible():
            self.matching.refresh()
