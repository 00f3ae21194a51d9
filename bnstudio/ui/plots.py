"""A small line plot in the window's theme."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from bnstudio.model.definition import Array
from bnstudio.ui import theme
from bnstudio.ui.canvas.node_painter import LEFT, RIGHT, elided
from bnstudio.ui.theme import colour

_LINE, _SAMPLE, _MOST_POINTS = 16, 20, 600
_DASHES: tuple[list[float], ...] = ([], [4, 3], [1, 2], [6, 2, 1, 2])
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


class Curve(NamedTuple):
    """A curve without a name stays out of the legend. A point that is not finite is left out."""

    name: str
    x: ArrayLike
    y: ArrayLike


class Mark(NamedTuple):
    """An upright line, explained in the legend. The first has the first curve's colour, and so on."""

    text: str
    x: float


class Scale(NamedTuple):
    """Maps the numbers from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def pixel(self, number: float) -> float:
        return self.start + (number - self.low) / (self.high - self.low) * (self.end - self.start)

    def number(self, pixel: float) -> float:
        return self.low + (pixel - self.start) / (self.end - self.start) * (self.high - self.low)

    def ticks(self, pixels_apart: float, *, whole: bool = False) -> list[tuple[float, str]]:
        """
        >>> [text for _, text in Scale(0, 1, 0, 200).ticks(80)]
        ['0', '0.5', '1']
        """
        least = (self.high - self.low) / max(abs(self.end - self.start) / pixels_apart, 2)
        power = 10.0 ** math.floor(math.log10(least))
        step = max(next(power * k for k in (1, 2, 5, 10) if power * k >= least), whole)
        steps = range(math.ceil(self.low / step - 1e-6), math.floor(self.high / step + 1e-6) + 1)
        return [(k * step, f"{k * step:,.12g}".replace("-", "−")) for k in steps]


def span_of(low: float, high: float) -> tuple[float, float]:
    """A range that has some width, even for a single number."""
    size = max(abs(low), abs(high))
    slack = 0.0 if high - low > size * 1e-10 else max(size * 1e-3, 1.0)
    return low - slack, high + slack


def paint_x_ticks(painter: QPainter, scale: Scale, y: float, *, whole: bool = False) -> None:
    painter.setPen(colour(theme.current().border))
    painter.drawLine(QLineF(scale.start, y, scale.end, y))
    painter.setPen(colour(theme.current().muted))
    widest = max((painter.fontMetrics().horizontalAdvance(text) for _, text in scale.ticks(48)), default=0)
    for number, text in scale.ticks(max(48, widest + 14), whole=whole):
        width = painter.fontMetrics().horizontalAdvance(text) + 2
        left = min(max(scale.pixel(number) - width / 2, 0), painter.window().width() - width)
        painter.drawText(QRectF(left, y + 2, width, _LINE), _CENTRED, text)


def _drawable(curve: Curve) -> tuple[Array, Array]:
    x, y = np.asarray(curve.x, float), np.asarray(curve.y, float)
    kept = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(kept) > _MOST_POINTS:
        runs = np.array_split(kept, _MOST_POINTS // 2)
        peaks = [run[pick(y[run])] for run in runs for pick in (np.argmin, np.argmax)]
        kept = np.unique([kept[0], *peaks, kept[-1]])
    return x[kept], y[kept]


def _pen(place: int) -> QPen:
    shades = theme.current()
    pen = QPen(colour((shades.bar, shades.text, shades.warning, shades.muted)[place % 4]))
    pen.setWidthF(1.5 if place else 2.4)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes := _DASHES[(place + place // 4) % 4]:
        pen.setDashPattern(dashes)
    return pen


def _paint_pin(painter: QPainter, place: int, centre: QPointF) -> None:
    """The head of a mark: a dot, then a ring, so that they differ in more than colour."""
    ink = _pen(place).color()
    painter.setPen(QPen(ink, 1.4))
    painter.setBrush(colour(theme.current().surface) if place % 2 else ink)
    painter.drawEllipse(centre, 3.2, 3.2)


class Plot(QWidget):
    def __init__(self, accessible_name: str) -> None:
        super().__init__()
        self.empty_text = ""
        self.curves: list[Curve] = []
        self.marks: list[Mark] = []
        self._points: list[tuple[Array, Array]] = []
        self._x_label = self._y_label = ""
        self.setAccessibleName(accessible_name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(280, 170)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 90)

    def show_curves(
        self, curves: Sequence[Curve], marks: Sequence[Mark] = (), x_label: str = "", y_label: str = ""
    ) -> None:
        """Plain tuples will do: (name, x, y) for a curve, and (text, x) for a mark."""
        self.curves, self.marks = [Curve(*c) for c in curves], [Mark(*m) for m in marks]
        self._points = [_drawable(curve) for curve in self.curves]
        self._x_label, self._y_label = x_label, y_label
        words = [y_label, x_label, *(c.name for c in self.curves), *(mark.text for mark in self.marks)]
        self.setAccessibleDescription(". ".join(filter(None, words)) if curves else self.empty_text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(11))
            if not any(len(x) for x, _ in self._points):
                painter.setPen(colour(theme.current().muted))
                painter.drawText(self.rect(), _CENTRED, self.empty_text)
                return
            across, up = self._paint_axes(painter, self._paint_legend(painter) + 8)
            for place, (x, y) in enumerate(self._points):
                points = list(map(QPointF, map(across.pixel, x.tolist()), map(up.pixel, y.tolist())))
                painter.setPen(_pen(place))
                painter.drawPolyline(points)
                if len(points) == 1:
                    _paint_pin(painter, place, points[0])
            for place, mark in enumerate(self.marks):
                at = across.pixel(mark.x)
                painter.setPen(QPen(_pen(place).color(), 0.8))
                painter.drawLine(QLineF(at, up.end, at, up.start))
                _paint_pin(painter, place, QPointF(at, up.start))

    def _paint_legend(self, painter: QPainter) -> float:
        """Returns its height."""
        names, texts = [curve.name for curve in self.curves], [mark.text for mark in self.marks]
        y = 0.0
        for entries, are_lines in ((names, True), (texts, False)):
            x, sample = 0.0, _SAMPLE if are_lines else 8
            for place, text in enumerate(entries):
                if not text:
                    continue
                width = sample + 5 + painter.fontMetrics().horizontalAdvance(text) + 2
                if x and x + width > self.width():
                    x, y = 0.0, y + _LINE
                if are_lines:
                    painter.setPen(_pen(place))
                    painter.drawLine(QLineF(x, y + _LINE / 2, x + sample, y + _LINE / 2))
                else:
                    _paint_pin(painter, place, QPointF(x + 4, y + _LINE / 2))
                painter.setPen(colour(theme.current().text))
                room = QRectF(x + sample + 5, y, self.width() - x - sample - 5, _LINE)
                painter.drawText(room, LEFT, elided(painter, text, room.width()))
                x += width + 12
            y += _LINE if x else 0
        return y

    def _paint_axes(self, painter: QPainter, top: float) -> tuple[Scale, Scale]:
        xs = np.concatenate([*(x for x, _ in self._points), [mark.x for mark in self.marks]])
        ys = np.concatenate([y for _, y in self._points])
        bottom = max(self.height() - _LINE * (2 if self._x_label else 1) - 2.5, top + 10)
        low, high = span_of(ys.min(), ys.max())
        up = Scale(0.0 if 0 < low < high / 2 else low, high, bottom, top)
        ticks = up.ticks(26)
        widest = max((painter.fontMetrics().horizontalAdvance(text) for _, text in ticks), default=0)
        left = widest + 8 + (_LINE if self._y_label else 0)
        across = Scale(*span_of(xs.min(), xs.max()), left, self.width() - 14)
        for number, text in ticks:
            y = round(up.pixel(number)) + 0.5
            painter.setPen(colour(theme.current().line))
            painter.drawLine(QLineF(left, y, across.end, y))
            painter.setPen(colour(theme.current().muted))
            painter.drawText(QRectF(0, y - _LINE / 2, left - 5, _LINE), RIGHT, text)
        paint_x_ticks(painter, across, bottom, whole=bool((xs == xs.round()).all()))
        below = QRectF(left, bottom + _LINE + 1, across.end - left, _LINE)
        painter.drawText(below, _CENTRED, elided(painter, self._x_label, below.width()))
        painter.save()
        painter.rotate(-90)
        beside = QRectF(-bottom - _LINE, 0, bottom - top + _LINE + 6, _LINE)
        painter.drawText(beside, _CENTRED, elided(painter, self._y_label, beside.width()))
        painter.restore()
        return across, up
