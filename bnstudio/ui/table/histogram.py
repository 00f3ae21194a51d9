"""A measurement's histogram, on which cut points are dragged, added and removed."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from bnstudio.data.preview import Histogram
from bnstudio.ui import theme
from bnstudio.ui.canvas.node_painter import LEFT, elided
from bnstudio.ui.plots import Scale, paint_x_ticks, span_of
from bnstudio.ui.table.captions import cuts_text
from bnstudio.ui.table.fields import is_delete
from bnstudio.ui.theme import colour

_TOP, _AXIS, _LEGEND, _REACH = 24, 19, 18, 6
_Style = Qt.BrushStyle
_FILLS = (
    ("Blue", _Style.NoBrush), ("Yellow", _Style.BDiagPattern), ("Green", _Style.Dense6Pattern),
    ("Purple", _Style.FDiagPattern), ("Red", _Style.HorPattern), ("Plain", _Style.DiagCrossPattern),
)  # fmt: skip


def _fill(painter: QPainter, rect: QRectF, group: int) -> None:
    shades, (paint, pattern) = theme.current(), _FILLS[group]
    painter.fillRect(rect, colour(shades.surface, theme.PAINTS[paint] or shades.faint, 0.75))
    painter.fillRect(rect, QBrush(theme.translucent(shades.text, 110), pattern))


class HistogramView(QWidget):
    """A drag is shown here alone, and announced when it ends."""

    cuts_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.histogram: Histogram | None = None
        self.cuts: list[float] = []
        self._current: int | None = None
        self._before_drag: list[float] | None = None
        self.setAccessibleName("Histogram")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(130)
        self.setMaximumHeight(260)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    def show_histogram(self, histogram: Histogram | None, cuts: tuple[float, ...]) -> None:
        held = None if self._current is None else self.cuts[self._current]
        self.histogram, self.cuts, self._before_drag = histogram, list(cuts), None
        self._current = cuts.index(held) if held in cuts else None
        self.setAccessibleDescription(f"Cut at {cuts_text(cuts)}" if cuts else "No cut points")
        self.update()

    @property
    def across(self) -> Scale:
        low, high = self.histogram.edges[[0, -1]].tolist() if self.histogram else (0.0, 1.0)
        return Scale(*span_of(low, high), 14, self.width() - 14)

    def _cut_at(self, point: QPointF) -> int | None:
        distances = [(abs(self.across.pixel(cut) - point.x()), place) for place, cut in enumerate(self.cuts)]
        distance, place = min(distances, default=(math.inf, 0))
        return place if distance <= _REACH else None

    def _number_at(self, point: QPointF) -> float:
        """With no more digits than the pointer can tell apart."""
        across = self.across
        number = min(max(across.number(point.x()), across.low), across.high)
        digits = -math.floor(math.log10(3 * (across.number(1) - across.number(0))))
        return round(number, min(digits, 0) if self.histogram and self.histogram.is_whole else digits)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._current = self._cut_at(event.position())
            self._before_drag = None if self._current is None else list(self.cuts)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._before_drag is not None and self._current is not None:
            self.cuts[self._current] = self._number_at(event.position())
            self.update()
        elif self._cut_at(event.position()) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.SplitHCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        before, self._before_drag = self._before_drag, None
        if before is not None and before != self.cuts:
            self.cuts_changed.emit(list(self.cuts))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._current, self._before_drag = self._cut_at(event.position()), None
        if self._current is not None:
            self.edit_delete()
        elif self.histogram:
            self.cuts_changed.emit([*self.cuts, self._number_at(event.position())])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._before_drag is not None:
            self.cuts, self._before_drag = self._before_drag, None
            self.update()
        elif is_delete(event):
            self.edit_delete()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._current = None
        self.update()

    def edit_delete(self) -> None:
        if self._current is not None:
            self.cuts_changed.emit([cut for place, cut in enumerate(self.cuts) if place != self._current])

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (histogram := self.histogram):
            return
        with QPainter(self) as painter:
            painter.setFont(theme.font(11))
            across, bottom = self.across, self.height() - _AXIS - (_LEGEND if histogram.groups else 0)
            up = Scale(0, max(int(histogram.counts.sum(axis=0).max()), 1), bottom, _TOP)
            edges = [round(across.pixel(edge)) for edge in histogram.edges.tolist()]
            for bar, counts in enumerate(histogram.counts.T.tolist()):
                base = float(bottom)
                for group, count in enumerate(counts):
                    height = max(bottom - up.pixel(count), 1) if count else 0
                    base -= height
                    _fill(
                        painter,
                        QRectF(edges[bar], base, max(edges[bar + 1] - edges[bar] - 1, 1), height),
                        group,
                    )
            paint_x_ticks(painter, across, bottom, whole=histogram.is_whole)
            self._paint_legend(painter, histogram.groups)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_cuts(painter, bottom)

    def _paint_legend(self, painter: QPainter, groups: tuple[str, ...]) -> None:
        x, top = 0.0, self.height() - _LEGEND + 2
        for group, name in enumerate(groups):
            text = elided(painter, name, (self.width() - x) / (len(groups) - group) - 20)
            _fill(painter, QRectF(x, top + 2, 12, 12), group)
            painter.drawText(QRectF(x + 16, top, self.width(), 16), LEFT, text)
            x += painter.fontMetrics().horizontalAdvance(text) + 26

    def _paint_cuts(self, painter: QPainter, bottom: float) -> None:
        shades, written = theme.current(), list[QRectF]()
        # The cut in hand comes first, so that it has its number where there is no room for all.
        for place, cut in sorted(enumerate(self.cuts), key=lambda each: each[0] != self._current):
            x, text = self.across.pixel(cut), cuts_text((cut,))
            ink = colour(shades.accent if place == self._current else shades.text)
            painter.setPen(QPen(ink, 2 if place == self._current else 1.2))
            painter.setBrush(colour(shades.surface))
            painter.drawLine(QLineF(x, _TOP - 4, x, bottom))
            painter.drawEllipse(QPointF(x, _TOP - 5), 3.5, 3.5)
            width = painter.fontMetrics().horizontalAdvance(text) + 4
            room = QRectF(min(max(x - width / 2, 0), self.width() - width), 0, width, 14)
            if not any(map(room.intersects, written)):
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)
                written.append(room)
