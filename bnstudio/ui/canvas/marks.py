"""The small signs of a node's status. Each has a shape of its own, so colour is never the only clue."""

import math
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from bnstudio.document.estimate_words import APPROXIMATE, NOT_CONVERGED
from bnstudio.ui.theme import Theme, colour

SIZE = 12.0
Stroke = tuple[float, float, float, float]


def _wave(y: float) -> list[Stroke]:
    points = [(1 + 1.25 * step, y - 1.3 * math.sin(step * math.pi / 4)) for step in range(9)]
    return [(*start, *end) for start, end in pairwise(points)]


_STROKES: dict[str, list[Stroke]] = {
    "observed": [(1.5, 6.5, 4.5, 9.5), (4.5, 9.5, 10.5, 2.5)],
    "ruled out": [(1.5, 4, 10.5, 4), (1.5, 8, 10.5, 8), (8.5, 1, 3.5, 11)],
    "likelihood": [(2, 10.5, 2, 6.5), (6, 10.5, 6, 1.5), (10, 10.5, 10, 4.5)],
    "intervened": [(6, 0.5, 6, 8), (3, 5, 6, 8), (9, 5, 6, 8), (1.5, 11, 10.5, 11)],
    "unfinished": [(6, 3.2, 6, 6.4), (6, 8.7, 6, 8.8)],
    "check": [(6, 4.8, 6, 7.2), (6, 9.1, 6, 9.2)],
    "target": [],
    APPROXIMATE: [*_wave(3.8), *_wave(8.2)],
    NOT_CONVERGED: [*_wave(3.8), *_wave(8.2)],
}
_LINES = {mark: [QLineF(*stroke) for stroke in strokes] for mark, strokes in _STROKES.items()}


def mark_colour(mark: str, theme: Theme) -> QColor:
    if mark in ("check", APPROXIMATE, NOT_CONVERGED):
        return colour(theme.warning)
    return colour({"target": theme.accent, "unfinished": theme.error}.get(mark, theme.muted))


def paint_mark(painter: QPainter, mark: str, corner: QPointF, theme: Theme, scale: float = 1.0) -> None:
    painter.save()
    painter.translate(corner)
    painter.scale(scale, scale)
    painter.setPen(
        QPen(mark_colour(mark, theme), 1.4, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    )
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if lines := _LINES[mark]:
        painter.drawLines(lines)
    if mark in ("target", "unfinished"):
        painter.drawEllipse(QRectF(0.7, 0.7, 10.6, 10.6))
    if mark == "target":
        painter.drawEllipse(QRectF(4, 4, 4, 4))
    if mark == "check":
        painter.drawPolygon(QPolygonF([QPointF(6, 0.8), QPointF(11.7, 11), QPointF(0.3, 11)]))
    painter.restore()
