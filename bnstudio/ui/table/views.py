"""The two views of the table: its rows, and a list of its columns. In both, what is selected is columns."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from bnstudio.data.preview import label_at
from bnstudio.model import recipe_edits
from bnstudio.ui import theme
from bnstudio.ui.editors.table_model import ROOT, Index
from bnstudio.ui.table.captions import heading_lines, kind_caption, role_caption, states_caption
from bnstudio.ui.table.fields import is_delete
from bnstudio.ui.table.painting import CellPainter, ColumnHeader, Look, heading_width
from bnstudio.ui.table.selection import ColumnSelection
from bnstudio.ui.widgets import tooltip

if TYPE_CHECKING:
    from bnstudio.data.dataset import Dataset

_ROLE = Qt.ItemDataRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROW_HEIGHT, _MOST_FITTED = 24, 400
_OVERVIEW = ("Column", "Role", "Kind", "States or bins")


class _Model(QAbstractTableModel):
    dataset: "Dataset"
    size = (0, 0)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.size[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.size[1]

    def look(self, row: int, place: int) -> Look:
        raise NotImplementedError

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return None
        look = self.look(index.row(), index.column())
        text = f"{look.text} (missing)".strip() if look.is_missing else look.text
        return text if role == _ROLE.DisplayRole else tooltip(text)


class _RowsModel(_Model):
    def look(self, row: int, place: int) -> Look:
        column = self.dataset.columns[place]
        text, is_out = column.text(row), column.recipe.role == "left out"
        if label := label_at(column, row):
            text = f"{text} → {label}"
        return Look(place, text, not is_out and column.is_missing(row), is_out, column.is_measurement)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return _RIGHT if role == _ROLE.TextAlignmentRole else None
        if orientation == Qt.Orientation.Vertical:
            if section >= self.size[0]:
                return None
            if role == _ROLE.DisplayRole:
                return str(self.dataset.lines[section])
            return tooltip(self.dataset.table.place(section))
        if section >= self.size[1]:
            return None
        text = "\n".join(filter(None, heading_lines(self.dataset.columns[section])))
        return text if role == _ROLE.DisplayRole else tooltip(text)


class _ColumnsModel(_Model):
    def look(self, row: int, place: int) -> Look:
        column = self.dataset.columns[row]
        recipe = column.recipe
        texts = (column.name, role_caption(recipe), kind_caption(recipe), states_caption(column))
        is_strong = place == 0 or (place == 1 and recipe.role == "outcome")
        return Look(row, texts[place], is_out=recipe.role == "left out", is_strong=is_strong)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        return (
            _OVERVIEW[section]
            if role == _ROLE.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )


class _View(QTableView):
    def __init__(self, name: str, cells: _Model, selection: ColumnSelection) -> None:
        super().__init__()
        self.cells, self._selection = cells, selection
        cells.setParent(self)
        self.setModel(cells)
        self.setItemDelegate(CellPainter(cells.look, selection, self))
        self.setAccessibleName(name)
        self.setProperty("role", "sheet")
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.verticalHeader().setSectionsClickable(False)
        selection.picked.connect(self._show_selection)

    def _place(self, index: QModelIndex) -> int:
        return index.column()

    def _index(self, place: int) -> QModelIndex:
        here, top = self.currentIndex().row(), max(self.rowAt(0), 0)
        return self.cells.index(
            here if 0 <= self.rowViewportPosition(here) < self.viewport().height() else top, place
        )

    def _take(self, dataset: "Dataset", size: tuple[int, int]) -> None:
        """The view stays where it is scrolled to, unless its size changes."""
        if resized := size != self.cells.size:
            self.cells.beginResetModel()
        self.cells.dataset, self.cells.size = dataset, size
        if resized:
            self.cells.endResetModel()
            self.setCurrentIndex(self._index(self._selection.current))
        self._repaint()

    def forget(self) -> None:
        """Let go of the rows, which may be most of the program's memory."""
        if self.cells.size != (0, 0):
            self.cells.beginResetModel()
            self.cells.size = (0, 0)
            del self.cells.dataset
            self.cells.endResetModel()

    def _repaint(self) -> None:
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def _show_selection(self) -> None:
        if self._place(self.currentIndex()) != self._selection.current:
            self.setCurrentIndex(self._index(self._selection.current))
        self._repaint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self._selection.pick(self._place(index), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.buttons() and index.isValid() and self._place(index) != self._selection.current:
            self._selection.pick(self._place(index), Qt.KeyboardModifier.ShiftModifier)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """As in a file manager, Ctrl and an arrow move without selecting, and Space then adds."""
        before, control = self._place(self.currentIndex()), Qt.KeyboardModifier.ControlModifier
        if event.key() == Qt.Key.Key_Space and before >= 0:
            self._selection.pick(before, control)
        elif is_delete(event):
            self.edit_delete()
        else:
            super().keyPressEvent(event)
        if (place := self._place(self.currentIndex())) != before and not event.modifiers() & control:
            self._selection.pick(place, event.modifiers())

    def keyboardSearch(self, search: str) -> None:
        """Qt's would go through a million cells."""

    def edit_select_all(self) -> None:
        self._selection.pick_all()

    def edit_delete(self) -> None:
        self._selection.edit(
            "Leave out", lambda recipe, name: recipe_edits.set_role(recipe, name, "left out")
        )

    def edit_copy(self) -> None:
        if (here := self.currentIndex()).isValid():
            QApplication.clipboard().setText(self.cells.look(here.row(), here.column()).text)


class RowGrid(_View):
    def __init__(self, selection: ColumnSelection) -> None:
        super().__init__("Rows of the table", _RowsModel(), selection)
        self._fitted: dict[int, object] = {}
        header = ColumnHeader(lambda place: self.cells.dataset.columns[place], selection, self)
        self.setHorizontalHeader(header)
        header.setSectionsClickable(False)
        header.setDefaultSectionSize(140)

    def show_dataset(self, dataset: "Dataset") -> None:
        if not self.cells.size[1] or dataset.table is not self.cells.dataset.table:
            self._fitted.clear()
        left = self.columnViewportPosition(self._selection.current)
        is_in_view = bool(self._fitted) and 0 <= left < self.viewport().width()
        self._take(dataset, (dataset.rows, len(dataset.columns)))
        advance = self.fontMetrics().horizontalAdvance
        self.verticalHeader().setFixedWidth(advance("0" * len(str(dataset.lines.max(initial=0)))) + 22)
        for place, column in enumerate(dataset.columns[:_MOST_FITTED]):
            if self._fitted.get(place) != column.recipe:
                texts = {self.cells.look(row, place).text[:40] for row in range(min(dataset.rows, 15))}
                width = min(max(heading_width(column), *(advance(text) + 20 for text in texts), 76), 240)
                # A column never narrows after an edit, so that the next one stays under the pointer.
                self.setColumnWidth(place, max(width, self.columnWidth(place) * (place in self._fitted)))
                self._fitted[place] = column.recipe
        if is_in_view:
            self.updateGeometries()
            self.scrollTo(self._index(self._selection.current))


class ColumnList(_View):
    def __init__(self, selection: ColumnSelection) -> None:
        super().__init__("Columns of the table", _ColumnsModel(), selection)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT + 2)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setStretchLastSection(True)
        header.setFont(theme.font(12, bold=True))
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def _place(self, index: QModelIndex) -> int:
        return index.row()

    def _index(self, place: int) -> QModelIndex:
        return self.cells.index(place, 0)

    def show_dataset(self, dataset: "Dataset") -> None:
        self._take(dataset, (len(dataset.columns), len(_OVERVIEW)))
        advance, rows = self.fontMetrics().horizontalAdvance, range(min(len(dataset.columns), _MOST_FITTED))
        for place in range(len(_OVERVIEW) - 1):
            widest = max((advance(self.cells.look(row, place).text[:60]) for row in rows), default=0)
            self.setColumnWidth(place, min(max(int(1.06 * widest) + 28, 90), 260))
