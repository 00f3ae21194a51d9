"""Draws one node in full: its title, its marks, and a bar for each state."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from bnstudio.layout import sizes
from bnstudio.ui.canvas import marks
from bnstudio.ui.canvas.bars import paint_bar
from bnstudio.ui.canvas.looks import Look
from bnstudio.ui.canvas.scene import NodeBox
from bnstudio.ui.theme import Theme, colour, font

RADIUS = 8.0
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def body_colours(paint: str, is_fixed: bool, theme: Theme) -> tuple[QColor, QColor]:
    """The fill and the outline."""
    fill = colour(theme.observed if is_fixed else theme.surface, paint, 0.12)
    return fill, colour(theme.faint if is_fixed else theme.border, paint, 0.6)


def number_colour(look: Look, theme: Theme) -> QColor:
    if look.stale or not look.beliefs:
        return colour(theme.faint)
    return colour(theme.warning if look.is_doubtful else theme.text)


def elided(painter: QPainter, text: str, width: float) -> str:
    return QFontMetricsF(painter.font()).elidedText(text[:300], Qt.TextElideMode.ElideRight, width)


def paint_node(painter: QPainter, box: NodeBox, look: Look, theme: Theme) -> None:
    paint_frame(painter, box, look, theme)
    paint_beliefs(painter, box, look, theme)


def paint_frame(painter: QPainter, box: NodeBox, look: Look, theme: Theme) -> None:
    """All that depends only on the look's marks and finding."""
    fill, outline = body_colours(box.colour, look.is_fixed, theme)
    rim = QPen(colour(theme.accent), 1.8) if "target" in look.marks else QPen(outline, 1)
    if look.is_doubtful:
        rim = QPen(colour(theme.warning), max(rim.widthF(), 1.2), Qt.PenStyle.DashLine)
    painter.setPen(rim)
    painter.setBrush(fill)
    painter.drawRoundedRect(box.rect, RADIUS, RADIUS)
    _paint_header(painter, box, look, theme)
    state_width, excluded = sizes.state_column(box.node), look.ruled_out
    plain, struck = font(13), font(13)
    struck.setStrikeOut(True)
    for index, state in enumerate(box.node.states):
        painter.setFont(struck if state in excluded else plain)
        painter.setPen(colour(theme.faint if state in excluded else theme.text))
        painter.drawText(_line(box, index), LEFT, elided(painter, state, state_width - 3))


def paint_beliefs(painter: QPainter, box: NodeBox, look: Look, theme: Theme) -> None:
    state_width, numbers, ink = sizes.state_column(box.node), look.numbers, number_colour(look, theme)
    painter.setFont(font(13))
    for index, state in enumerate(box.node.states):
        line = _line(box, index)
        painter.setPen(ink)
        painter.drawText(line, RIGHT, numbers[index] if numbers else "–")
        track = line.adjusted(state_width, 4, -sizes.NUMBER_COLUMN, -4)
        paint_bar(painter, track, look.bar(index, state), theme)


def _line(box: NodeBox, index: int) -> QRectF:
    return box.row_rect(index).adjusted(sizes.PADDING, 0, -sizes.PADDING, 0)


def _paint_header(painter: QPainter, box: NodeBox, look: Look, theme: Theme) -> None:
    line = QRectF(box.rect.x() + sizes.PADDING, box.rect.y() + 7, box.rect.width() - 2 * sizes.PADDING, 22)
    title_font, mark_font = font(13, bold=True), font(11)
    room = line.width() - QFontMetricsF(title_font).horizontalAdvance(box.node.label[:300])
    room -= (marks.SIZE + 6) * len(look.marks)
    painter.setFont(mark_font)
    for mark in look.marks:
        # A mark has its word beside it where the title leaves room.
        if (width := QFontMetricsF(mark_font).horizontalAdvance(mark) + 4) <= room:
            painter.setPen(marks.mark_colour(mark, theme))
            painter.drawText(line, RIGHT, mark)
            line.setWidth(line.width() - width)
            room -= width
        marks.paint_mark(
            painter, mark, QPointF(line.right() - marks.SIZE, line.center().y() - marks.SIZE / 2), theme
        )
        line.setWidth(line.width() - marks.SIZE - 6)
    painter.setFont(title_font)
    painter.setPen(colour(theme.text))
    painter.drawText(line, LEFT, elided(painter, box.node.label, line.width() + 1))
