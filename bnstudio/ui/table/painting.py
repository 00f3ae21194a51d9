"""Draws the preview's cells and headings. What is missing is hatched, and what is left out is slanted."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QBrush, QFont, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from bnstudio.ui import theme
from bnstudio.ui.canvas.node_painter import LEFT, RIGHT, elided
from bnstudio.ui.editors.table_model import Index
from bnstudio.ui.table.captions import heading_lines
from bnstudio.ui.table.selection import ColumnSelection
from bnstudio.ui.theme import colour

if TYPE_CHECKING:
    from bnstudio.data.column import Column

_INSET, _GRIP = 8, 4


class Look(NamedTuple):
    """`place` is that of the table's column which the cell is about."""

    place: int
    text: str
    is_missing: bool = False
    is_out: bool = False
    is_number: bool = False
    is_strong: bool = False


class CellPainter(QStyledItemDelegate):
    def __init__(self, look: Callable[[int, int], Look], selection: ColumnSelection, parent: QWidget) -> None:
        super().__init__(parent)
        self._look, self._selection = look, selection

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, shades, rect = self._look(index.row(), index.column()), theme.current(), option.rect
        if look.place in self._selection.places:
            painter.fillRect(rect, colour(shades.surface, shades.accent_soft, 0.7))
        elif look.is_out:
            painter.fillRect(rect, colour(shades.hover))
        if look.is_missing:
            painter.fillRect(rect, QBrush(colour(shades.border), Qt.BrushStyle.BDiagPattern))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(colour(shades.accent))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        font = theme.font(13, bold=look.is_strong)
        font.setItalic(look.is_out)
        painter.setFont(font)
        painter.setPen(colour(shades.muted if look.is_out or look.is_missing else shades.text))
        inside = rect.adjusted(_INSET, 0, -_INSET, 0)
        painter.drawText(
            inside, RIGHT if look.is_number else LEFT, elided(painter, look.text, inside.width())
        )


def _heading_fonts(column: "Column") -> tuple[QFont, QFont, QFont]:
    name = theme.font(13, bold=True)
    name.setStrikeOut(column.recipe.role == "left out")
    return name, theme.font(11, bold=column.recipe.role != "used"), theme.font(11)


def heading_width(column: "Column") -> int:
    lines = zip(_heading_fonts(column), heading_lines(column), strict=True)
    name, kind, states = (QFontMetrics(font).horizontalAdvance(text[:60]) for font, text in lines)
    return max(name, kind, min(states, 130)) + 2 * _INSET + 4


class ColumnHeader(QHeaderView):
    def __init__(
        self, column_at: Callable[[int], "Column"], selection: ColumnSelection, parent: QWidget
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._column_at, self._selection, self._view = column_at, selection, parent

    def sizeHint(self) -> QSize:
        return QSize(0, 62)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = round(event.position().x())
        place = self.logicalIndexAt(x - _GRIP if x > _GRIP else x)
        if place >= 0 and place == self.logicalIndexAt(x + _GRIP):
            self._view.setFocus()
            self._selection.pick(place, event.modifiers())
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Qt would fit the column to its cells, and so cut off the heading."""

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        column, shades = self._column_at(section), theme.current()
        is_selected, role = section in self._selection.places, column.recipe.role
        painter.fillRect(rect, colour(shades.accent_soft if is_selected else shades.hover))
        painter.setPen(colour(shades.line))
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        if is_selected:
            painter.fillRect(rect.adjusted(0, rect.height() - 2, 0, 0), colour(shades.accent))
        inks = (
            shades.muted if role == "left out" else shades.text,
            shades.accent if role in ("outcome", "interventions") else shades.muted,
            shades.muted,
        )
        for top, text, font, ink in zip(
            (5, 23, 38), heading_lines(column), _heading_fonts(column), inks, strict=True
        ):
            line = QRect(rect.x() + _INSET, rect.y() + top, rect.width() - 2 * _INSET, 18)
            painter.setFont(font)
            painter.setPen(colour(ink))
            painter.drawText(line, LEFT, elided(painter, text, line.width()))
