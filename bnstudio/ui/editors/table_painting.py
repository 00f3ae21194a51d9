"""Draws the table editor's cells and headers straight from the arrays, so that any size scrolls smoothly."""

from PySide6.QtCore import QAbstractItemModel, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from bnstudio.model.node import Node
from bnstudio.ui import theme
from bnstudio.ui.canvas.node_painter import LEFT, RIGHT, elided
from bnstudio.ui.editors.table_model import Index, TableModel
from bnstudio.ui.theme import colour

HEADER_HEIGHT = 28


def _paint_heading(
    painter: QPainter, rect: QRect, text: str, align: int, *, bold: bool, faint: bool = False
) -> None:
    shades = theme.current()
    painter.fillRect(rect, colour(shades.hover))
    painter.setPen(colour(shades.line))
    painter.drawLine(rect.bottomLeft(), rect.bottomRight())
    painter.drawLine(rect.topRight(), rect.bottomRight())
    painter.setFont(theme.font(13, bold=bold))
    painter.setPen(colour(shades.muted if faint else shades.text))
    inset = 9 if rect.width() > 70 or painter.fontMetrics().horizontalAdvance(text) < rect.width() - 16 else 3
    inside = rect.adjusted(inset, 0, -inset, 0)
    painter.drawText(inside, align, elided(painter, text, inside.width() + 2))


class CellField(QLineEdit):
    """As in a spreadsheet, Left and Right leave a cell that is being overwritten, not one being edited."""

    is_overwriting = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_overwriting and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            event.ignore()
        else:
            super().keyPressEvent(event)


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self.accepted = True  # whether the last thing typed was a valid number

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, shades, row, column = self._model, theme.current(), index.row(), index.column()
        rect, state = option.rect, option.state
        inside = rect.adjusted(6, 0, -9, 0)
        painter.save()
        if column == model.rows.shape[1]:
            finished = model.is_finished(row)
            painter.fillRect(rect, colour(shades.surface if finished else shades.error_soft))
            ink = shades.muted if finished else shades.error
        else:
            strength = round(0.42 * float(model.rows[row, column]), 2)
            painter.fillRect(rect, colour(shades.surface, shades.bar, strength))
            if state & QStyle.StateFlag.State_Selected:
                focused = bool(state & QStyle.StateFlag.State_HasFocus)
                painter.setPen(QPen(colour(shades.accent), 2 if focused else 1, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRect(rect.adjusted(focused, focused, -1, -1))
            ink = shades.text
        if model.shows_cases:
            painter.setFont(theme.font(11))
            painter.setPen(colour(shades.muted))
            painter.drawText(inside.adjusted(0, 20, 0, -3), RIGHT, model.detail(row, column))
            inside.setHeight(26)
        painter.setPen(colour(ink))
        painter.setFont(option.font)
        painter.drawText(inside, RIGHT, elided(painter, model.text(row, column), inside.width()))
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = CellField(parent)
        field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.accepted = True
        return field

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified() and editor.text().strip():
            editor.setModified(False)  # the edit may close the field, which would commit it again
            self.accepted = model.setData(index, editor.text())
            editor.setModified(not self.accepted)
        else:
            self.accepted = True


class StateHeader(QHeaderView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, HEADER_HEIGHT)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        is_state = section < self.count() - 1
        text = self.model().headerData(section, Qt.Orientation.Horizontal)
        _paint_heading(painter, rect, text, RIGHT, bold=is_state, faint=not is_state)


class ParentHeader(QHeaderView):
    """A column for each parent, which stays in place while the states scroll."""

    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, parent)
        self._model = model
        self.columns: list[tuple[Node, int]] = []
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setSectionsClickable(True)

    def measure(self, room: int) -> None:
        node, advance = self._model.node, self.fontMetrics().horizontalAdvance
        parents = [self._model.network.by_id[key] for key in node.parents] if node else []
        widths = [int(max(1.06 * advance(p.label), *map(advance, p.states[:200]))) + 22 for p in parents]
        # The widest columns give way first, so that short names stay whole.
        most = next((most for most in range(220, 0, -2) if sum(min(w, most) for w in widths) <= room), 1)
        self.columns = [(parent, min(width, most)) for parent, width in zip(parents, widths, strict=True)]
        self.setFixedWidth(sum(width for _, width in self.columns))

    def sizeHint(self) -> QSize:
        return QSize(self.minimumWidth(), 0)

    def paint_row(self, painter: QPainter, rect: QRect, texts: list[str], *, bold: bool) -> None:
        x = rect.x()
        for text, (_, width) in zip(texts, self.columns, strict=False):
            _paint_heading(
                painter, QRect(x, rect.y(), width, rect.height()), text, LEFT, bold=bold, faint=bold
            )
            x += width

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if node := self._model.node:
            self.paint_row(painter, rect, self._model.network.row_states(node, section), bold=False)


class ParentNames(QWidget):
    """The corner above the parents' columns."""

    def __init__(self, header: ParentHeader, parent: QWidget) -> None:
        super().__init__(parent)
        self._header = header

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._header.paint_row(
                painter, self.rect(), [node.label for node, _ in self._header.columns], bold=True
            )
