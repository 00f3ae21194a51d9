"""A small line plot in the window's theme."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from bnstudio.model.definition import Array
from bnstudio.ui import plot_legend as legend
from bnstudio.ui import theme
from bnstudio.ui.canvas.node_painter import RIGHT, elided
from bnstudio.ui.plot_legend import LINE, curve_pen, paint_pin
from bnstudio.ui.theme import colour
from bnstudio.wording import power_of_ten

_SAMPLE, _MOST_POINTS = 20, 600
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


class Level(NamedTuple):
    """A level line, such as a true value."""

    text: str
    y: float


class Band(NamedTuple):
    """A shaded range. Only its second half has to fit, so a wide start may run off the plot."""

    name: str
    x: Array
    low: Array
    high: Array


class Scale(NamedTuple):
    """Maps the numbers from `low` to `high` onto the pixels from `start` to `end`.

    A logarithmic scale holds the logarithms, to base ten, of the numbers that its ticks show.
    """

    low: float
    high: float
    start: float
    end: float
    is_log: bool = False

    def pixel(self, number: float) -> float:
        return self.start + (number - self.low) / (self.high - self.low) * (self.end - self.start)

    def number(self, pixel: float) -> float:
        return self.low + (pixel - self.start) / (self.end - self.start) * (self.high - self.low)

    def ticks(self, pixels_apart: float, *, whole: bool = False) -> list[tuple[float, str]]:
        """
        >>> [text for _, text in Scale(0, 1, 0, 200).ticks(80)]
        ['0', '0.5', '1']
        >>> [text for _, text in Scale(-5, 6, 0, 200, is_log=True).ticks(80)]
        ['10⁻⁵', '1', '10⁵']
        """
        least = (self.high - self.low) / max(abs(self.end - self.start) / pixels_apart, 2)
        power = 10.0 ** math.floor(math.log10(least))
        step = max(next(power * k for k in (1, 2, 5, 10) if power * k >= least), whole or self.is_log)
        steps = range(math.ceil(self.low / step - 1e-6), math.floor(self.high / step + 1e-6) + 1)
        if self.is_log:
            return [(k * step, _decade(round(k * step))) for k in steps]
        return [(k * step, f"{k * step:,.12g}".replace("-", "−")) for k in steps]


def _decade(power: int) -> str:
    return f"{10.0**power:,g}" if abs(power) < 4 else power_of_ten(power).rpartition(" ")[2]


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
        painter.drawText(QRectF(left, y + 2, width, LINE), _CENTRED, text)


def _along(numbers: ArrayLike, is_log: bool) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(np.asarray(numbers, float)) if is_log else np.asarray(numbers, float)


def _range(numbers: Array, is_log: bool) -> tuple[float, float]:
    """A logarithmic range holds two powers of ten at least, so that it can be read."""
    low, high = span_of(numbers.min(), numbers.max())
    if is_log and math.floor(high) <= math.ceil(low):
        return math.floor(low), math.ceil(high)
    return low, high


def _pixels(across: Scale, up: Scale, x: Array, y: Array) -> list[QPointF]:
    return list(map(QPointF, map(across.pixel, x.tolist()), map(up.pixel, y.tolist())))


def _drawable(x: Array, y: Array) -> tuple[Array, Array]:
    kept = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(kept) > _MOST_POINTS:
        runs = np.array_split(kept, _MOST_POINTS // 2)
        peaks = [run[pick(y[run])] for run in runs for pick in (np.argmin, np.argmax)]
        kept = np.unique([kept[0], *peaks, kept[-1]])
    return x[kept], y[kept]


class Plot(QWidget):
    """The first curve is the main one, and drawn thicker, unless the curves are `peers`."""

    def __init__(
        self, accessible_name: str, *, log_x: bool = False, log_y: bool = False, peers: bool = False
    ) -> None:
        super().__init__()
        self.log_x, self._log_y, self._peers = log_x, log_y, peers
        self.y_limits = -math.inf, math.inf  # the axis never goes beyond them
        self.least_height = 0.0  # of the range shown, so that rounding is not magnified
        self.levels: list[Level] = []
        self.band: Band | None = None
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
        self, curves: Sequence[Curve], marks: Sequence[Mark] = (), x_label: str = "", y_label: str = "",
        *, levels: Sequence[Level] = (), band: Band | None = None,
    ) -> None:  # fmt: skip
        """Plain tuples will do: (name, x, y) for a curve, and (text, x) for a mark."""
        self.curves, self.marks = [Curve(*c) for c in curves], [Mark(*m) for m in marks]
        self.levels, self.band = list(levels), band
        self._points = [_drawable(_along(x, self.log_x), _along(y, self._log_y)) for _, x, y in self.curves]
        self._x_label, self._y_label = x_label, y_label
        texts = [*(level.text for level in self.levels), *(mark.text for mark in self.marks)]
        words = [y_label, x_label, *(curve.name for curve in self.curves), *texts]
        self.setAccessibleDescription(". ".join(filter(None, words)) if curves else self.empty_text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(11))
            if not any(len(x) for x, _ in self._points):
                painter.setPen(colour(theme.current().muted))
                wrapped = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), wrapped, self.empty_text)
                return
            across, up = self._paint_axes(painter, self._paint_legend(painter) + 8)
            if self.band:
                self._paint_band(painter, self.band, across, up)
            for y in map(up.pixel, self._heights.tolist()):
                legend.paint_level(painter, QLineF(across.start, y, across.end, y))
            for place, (x, heights) in enumerate(self._points):
                points = _pixels(across, up, x, heights)
                painter.setPen(self._pen(place))
                painter.drawPolyline(points)
                if len(points) == 1:
                    paint_pin(painter, place, points[0])
            for place, at in enumerate(map(across.pixel, self._marked.tolist())):
                painter.setPen(QPen(curve_pen(place).color(), 0.8))
                painter.drawLine(QLineF(at, up.end, at, up.start))
                paint_pin(painter, place, QPointF(at, up.start))

    @property
    def _heights(self) -> Array:
        return _along([level.y for level in self.levels], self._log_y)

    @property
    def _marked(self) -> Array:
        return _along([mark.x for mark in self.marks], self.log_x)

    def _pen(self, place: int) -> QPen:
        return curve_pen(place, is_main=not (place or self._peers))

    def _paint_band(self, painter: QPainter, band: Band, across: Scale, up: Scale) -> None:
        x = _along(np.concatenate([band.x, band.x[::-1]]), self.log_x)
        y = _along(np.concatenate([band.low, band.high[::-1]]), self._log_y)
        painter.save()
        painter.setClipRect(QRectF(across.start, up.end, across.end - across.start, up.start - up.end))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(legend.band_colour())
        reach = 10 * (up.high - up.low)
        painter.drawPolygon(_pixels(across, up, x, y.clip(up.low - reach, up.high + reach)))
        painter.restore()

    def _paint_legend(self, painter: QPainter) -> float:
        """Returns its height."""

        def pin(place: int, line: QLineF) -> None:
            paint_pin(painter, place, line.center())

        lines: list[legend.Entry] = [
            (curve.name, _SAMPLE, partial(legend.paint_line, painter, self._pen(place)))
            for place, curve in enumerate(self.curves)
        ]
        if self.band:
            lines.append((self.band.name, 12, partial(legend.paint_band_sample, painter)))
        lines += [(level.text, 12, partial(legend.paint_level, painter)) for level in self.levels]
        marks = [(mark.text, 8, partial(pin, place)) for place, mark in enumerate(self.marks)]
        return legend.paint_legend(painter, self.width(), lines, marks)

    def _paint_axes(self, painter: QPainter, top: float) -> tuple[Scale, Scale]:
        xs = np.concatenate([*(x for x, _ in self._points), self._marked])
        edges = (self.band.low, self.band.high) if self.band else ()
        fitted = (_along(edge[len(edge) // 2 :], self._log_y) for edge in edges)
        ys = np.concatenate([*(y for _, y in self._points), self._heights, *fitted])
        bottom = max(self.height() - LINE * (2 if self._x_label else 1) - 2.5, top + 10)
        ys = np.append(ys, ys.mean() + np.array([-0.5, 0.5]) * self.least_height)
        low, high = np.clip(_range(ys, self._log_y), *self.y_limits).tolist()
        up = Scale(0.0 if 0 < low < high / 2 and not self._log_y else low, high, bottom, top, self._log_y)
        ticks = up.ticks(26)
        widest = max((painter.fontMetrics().horizontalAdvance(text) for _, text in ticks), default=0)
        left = widest + 8 + (LINE if self._y_label else 0)
        across = Scale(*_range(xs, self.log_x), left, self.width() - 14, self.log_x)
        for number, text in ticks:
            y = round(up.pixel(number)) + 0.5
            painter.setPen(colour(theme.current().line))
            painter.drawLine(QLineF(left, y, across.end, y))
            painter.setPen(colour(theme.current().muted))
            painter.drawText(QRectF(0, y - LINE / 2, left - 5, LINE), RIGHT, text)
        paint_x_ticks(painter, across, bottom, whole=bool((xs == xs.round()).all()))
        below = QRectF(left, bottom + LINE + 1, across.end - left, LINE)
        painter.drawText(below, _CENTRED, elided(painter, self._x_label, below.width()))
        painter.save()
        painter.rotate(-90)
        beside = QRectF(-bottom - LINE, 0, bottom - top + LINE + 6, LINE)
        painter.drawText(beside, _CENTRED, elided(painter, self._y_label, beside.width()))
        painter.restore()
        return across, up
