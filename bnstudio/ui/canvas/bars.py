"""Draws a belief's bar, with its tick and the whisker of an estimate."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen

from bnstudio.ui.theme import Theme, colour, translucent

_CAP, _DOT = 3.0, 1.9


class Bar(NamedTuple):
    value: float
    tick: float | None = None
    margin: float = 0.0  # half the width of the 95 % interval
    is_fixed: bool = False
    is_stale: bool = False
    is_doubtful: bool = False


def paint_bar(painter: QPainter, track: QRectF, bar: Bar, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(theme.track))
    painter.drawRoundedRect(track, 2.5, 2.5)
    if bar.value > 0:
        filled = QRectF(track.x(), track.y(), max(track.width() * bar.value, 1), track.height())
        if bar.is_stale:
            painter.setBrush(QBrush(colour(theme.faint), Qt.BrushStyle.BDiagPattern))
        elif bar.is_doubtful:
            painter.setPen(QPen(colour(theme.bar), 1))
            painter.setBrush(colour(theme.surface, theme.bar, 0.25))
            filled.adjust(0.5, 0.5, -0.5, -0.5)
        else:
            painter.setBrush(colour(theme.observed_bar if bar.is_fixed else theme.bar))
        painter.drawRoundedRect(filled, 2.5, 2.5)
    painter.setPen(QPen(translucent(theme.surface, 150), 1))
    places = (track.x() + track.width() * quarter / 4 for quarter in (1, 2, 3))
    painter.drawLines([QLineF(x, track.top() + 0.5, x, track.bottom() - 0.5) for x in places])
    if bar.is_stale:
        return
    if bar.tick is not None:
        x = track.x() + track.width() * bar.tick
        # Beside a whisker, the tick steps back.
        painter.setPen(QPen(colour(theme.faint if bar.margin else theme.text), 1.5))
        painter.drawLine(QLineF(x, track.top() - 1, x, track.bottom() + 1))
    if bar.margin:
        _paint_whisker(painter, track, bar, theme)


def _paint_whisker(painter: QPainter, track: QRectF, bar: Bar, theme: Theme) -> None:
    """The dot is what remains of a narrow interval, and tells it from the tick."""
    low, middle, high = (
        track.x() + track.width() * min(max(bar.value + side * bar.margin, 0), 1) for side in (-1, 0, 1)
    )
    y, ink = track.center().y(), colour(theme.text)
    if high - low > _DOT:
        painter.setPen(QPen(ink, 1.2))
        caps = [QLineF(x, y - _CAP, x, y + _CAP) for x in (low, high)]
        painter.drawLines([QLineF(low, y, high, y), *caps])
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawEllipse(QPointF(middle, y), _DOT, _DOT)
