"""Chances as bars. Where a random number chose among them, they lie end to end and it cuts through one."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from bnstudio.ui import theme
from bnstudio.ui.canvas.node_painter import LEFT, RIGHT, elided
from bnstudio.ui.theme import colour, font
from bnstudio.wording import counted, percent

_HEADING, _SCALE, _LEAST_ROW, _MOST_ROW = 22, 22, 18, 30
_NUMBER = 62


class Chance(NamedTuple):
    name: str
    value: float
    is_chosen: bool = False


def folded(chances: Sequence[Chance], most: int) -> list[Chance]:
    """At most so many rows, in order: those far from the chosen one are added up."""
    if len(chances) <= most:
        return list(chances)
    chosen = next((index for index, chance in enumerate(chances) if chance.is_chosen), 0)
    start = min(max(chosen - (most - 2) // 2, 1), len(chances) - most + 1)
    end = start + most - 2

    def total(part: Sequence[Chance]) -> Chance:
        return part[0] if len(part) == 1 else Chance(counted(len(part), "state"), sum(c.value for c in part))

    return [total(chances[:start]), *chances[start:end], total(chances[end:])]


class ChanceBars(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.heading, self.chances = "", list[Chance]()
        self.random: float | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(180, _HEADING + 3 * _LEAST_ROW + _SCALE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_chances(self, heading: str, chances: Sequence[Chance], random: float | None) -> None:
        self.heading, self.chances, self.random = heading, list(chances), random
        spoken = (f"{chance.name}: {percent(chance.value)} %" for chance in chances[:20])
        self.setAccessibleDescription(f"{heading}. {', '.join(spoken)}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.chances:
            return
        shades, room = theme.current(), self.height() - _HEADING - _SCALE
        rows = folded(self.chances, max(room // _LEAST_ROW, 3))
        height = min(room / len(rows), _MOST_ROW)
        widest = max(QFontMetricsF(font(14, bold=True)).horizontalAdvance(row.name[:99]) for row in rows)
        names = min(widest + 12, 0.4 * self.width())
        tracks = QRectF(names, _HEADING, self.width() - names - _NUMBER, height * len(rows))
        starts = accumulate((row.value * (self.random is not None) for row in rows), initial=0.0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12, bold=True))
            painter.setPen(colour(shades.muted))
            painter.drawText(
                QRectF(0, 0, self.width(), 16), LEFT, elided(painter, self.heading, self.width())
            )
            for index, (row, start) in enumerate(zip(rows, starts, strict=False)):
                line = QRectF(0, _HEADING + index * height, self.width(), height)
                painter.setFont(font(14, bold=row.is_chosen))
                painter.setPen(colour(shades.text if row.is_chosen else shades.muted))
                painter.drawText(line, LEFT, elided(painter, row.name, names - 8))
                painter.drawText(line, RIGHT, f"{percent(row.value)} %")
                track = QRectF(names, line.top() + 0.17 * height, tracks.width(), 0.66 * height)
                self._paint_bar(painter, track, start, row, shades)
            if self.random is not None:
                self._paint_needle(painter, tracks, self.random, shades)

    def _paint_bar(
        self, painter: QPainter, track: QRectF, start: float, row: Chance, shades: theme.Theme
    ) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(shades.track))
        painter.drawRoundedRect(track, 3, 3)
        if row.value > 0:
            painter.setBrush(colour(shades.bar, shades.track, 0 if row.is_chosen else 0.55))
            left, width = track.x() + track.width() * start, max(track.width() * row.value, 1.5)
            painter.drawRoundedRect(QRectF(left, track.y(), width, track.height()), 3, 3)

    def _paint_needle(self, painter: QPainter, tracks: QRectF, random: float, shades: theme.Theme) -> None:
        x, scale = tracks.x() + tracks.width() * random, QRectF(tracks)
        scale.setTop(tracks.bottom() + 4)
        scale.setHeight(_SCALE - 4)
        painter.setPen(QPen(colour(shades.text), 2))
        painter.drawLine(QLineF(x, tracks.top(), x, scale.top()))
        painter.setFont(font(12, bold=True))
        number = QRectF(0, 0, 44, scale.height())
        number.moveCenter(QPointF(x, scale.center().y()))
        painter.drawText(number, Qt.AlignmentFlag.AlignCenter, f"{random:.3f}")
        painter.setFont(font(12))
        painter.setPen(colour(shades.muted))
        if number.left() > scale.left() + 8:
            painter.drawText(scale, LEFT, "0")
        if number.right() < scale.right() - 8:
            painter.drawText(scale, RIGHT, "1")
