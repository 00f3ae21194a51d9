"""Draws a belief's bar, with its tick and the whisker of an estimate."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen

from bnstudio.ui.theme import Theme, colour, translucent

_CAP, _DOT = 3.0, 1.9
_NO_PEN = QPen(Qt.PenStyle.NoPen)


class Bar(NamedTuple):
    value: float
    tick: float | None = None
    margin: float = 0.0  # half the width of the 95 % interval
    is_fixed: bool = False
    is_stale: bool = False
    is_doubtful: bool = False


@cache
def _pen(shade: str, width: float, alpha: int = 255) -> QPen:
    return QPen(translucent(shade, alpha), width)


def paint_bar(painter: QPainter, track: QRectF, bar: Bar, theme: Theme) -> None:
    left, top, width, height = track.x(), track.y(), track.width(), track.height()
    painter.setPen(_NO_PEN)
    painter.setBrush(colour(theme.track))
    painter.drawRoundedRect(track, 2.5, 2.5)
    if bar.value > 0:
        filled = QRectF(left, top, max(width * bar.value, 1), height)
        if bar.is_stale:
            painter.setBrush(QBrush(colour(theme.faint), Qt.BrushStyle.BDiagPattern))
        elif bar.is_doubtful:
            painter.setPen(_pen(theme.bar, 1))
            painter.setBrush(colour(theme.surface, theme.bar, 0.25))
            filled.adjust(0.5, 0.5, -0.5, -0.5)
        else:
            painter.setBrush(colour(theme.observed_bar if bar.is_fixed else theme.bar))
        painter.drawRoundedRect(filled, 2.5, 2.5)
    painter.setPen(_pen(theme.surface, 1, 150))
    places = (left + width / 4, left + width / 2, left + 3 * width / 4)
    painter.drawLines([QLineF(x, top + 0.5, x, top + height - 0.5) for x in places])
    if bar.is_stale:
        return
    if bar.tick is not None:
        x = left + width * bar.tick
        painter.setPen(_pen(theme.faint if bar.margin else theme.text, 1.5))  # it yields to a whisker
        painter.drawLine(QLineF(x, top - 1, x, top + height + 1))
    if bar.margin:
        low, high = max(bar.value - bar.margin, 0), min(bar.value + bar.margin, 1)
        dot = QPointF(left + width * bar.value, top + height / 2)
        _paint_whisker(painter, left + width * low, left + width * high, dot, theme)


def _paint_whisker(painter: QPainter, low: float, high: float, dot: QPointF, theme: Theme) -> None:
    """The dot is what remains of a narrow interval, and tells it from the tick."""
    if high - low > _DOT:
        y = dot.y()
        painter.setPen(_pen(theme.text, 1.2))
        painter.drawLines([QLineF(low, y, high, y), *[QLineF(x, y - _CAP, x, y + _CAP) for x in (low, high)]])
    painter.setPen(_NO_PEN)
    painter.setBrush(colour(theme.text))
    painter.drawEllipse(dot, _DOT, _DOT)
