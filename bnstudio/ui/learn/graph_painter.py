"""Draws the Learn workspace's graph. Each kind of line has a dash or a sign of its own besides its colour."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF

from bnstudio.document.strokes import Stroke
from bnstudio.ui.canvas import marks
from bnstudio.ui.canvas.node_painter import LEFT, elided
from bnstudio.ui.canvas.scene import arc_between
from bnstudio.ui.theme import Theme, colour, font, translucent

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine
_SOLID, _DASHED, _DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_TEXT_ZOOM, _PAIR_GAP = 0.25, 12.0


class Style(NamedTuple):
    meaning: str
    shade: str  # a field of the theme
    dash: Qt.PenStyle = _SOLID
    sign: str = ""


_KINDS = {
    "kept": Style("", "arc"),
    "found": Style("", "accent"),
    "add": Style("new", "accent", sign="+"),
    "remove": Style("removed", "error", _DASHED, "−"),
    "reverse": Style("reversed", "warning", sign="R"),
    "declined": Style("declined", "faint", _DOTTED),
    "failed": Style("dependent in the data", "warning", _DASHED, "!"),
    "required": Style("required", "text", sign="✓"),
    "forbidden": Style("forbidden", "error", _DOTTED, "×"),
    "prior": Style("has a prior", "muted", _DOTTED, "p"),
}


def _ruling_style(stroke: Stroke) -> Style | None:
    return _KINDS["prior" if isinstance(stroke.ruling, float) else stroke.ruling] if stroke.ruling else None


def style_of(stroke: Stroke, is_first: bool) -> Style:
    """In a first graph every arc is new, so that needs no sign."""
    if not stroke.kind:
        return _ruling_style(stroke) or _KINDS["kept"]
    if stroke.is_declined:
        return _KINDS["kept" if stroke.kind == "remove" else "declined"]
    return _KINDS["found" if is_first and stroke.kind == "add" else stroke.kind]


class Route(NamedTuple):
    """A stroke's curve up to the neck of its head."""

    path: QPainterPath
    head: QPolygonF

    def distance_to(self, point: QPointF) -> float:
        if not self.path.controlPointRect().adjusted(-30, -30, 30, 30).contains(point):
            return math.inf
        steps = int(self.path.length() / 4) + 1
        return min(
            QLineF(self.path.pointAtPercent(step / steps), point).length() for step in range(steps + 1)
        )


def least_bend(stroke: Stroke) -> float:
    """Two strokes between the same nodes bow apart."""
    return _PAIR_GAP * stroke.is_paired * (-1 if stroke.kind == "failed" else 1)


def route(start: QRectF, end: QRectF, bend: float = 0.0) -> Route:
    straight = QLineF(start.center(), end.center())
    left = QPointF(straight.dy(), -straight.dx()) / (straight.length() or 1)
    pull = straight.center() + left * 2 * bend
    middle = QRectF(pull, pull).adjusted(-1, -1, 1, 1)
    leaving, arriving = arc_between(start, middle), arc_between(middle, end)
    if not bend or start.contains(pull) or end.adjusted(-12, -12, 12, 12).contains(pull):
        leaving = arriving = arc_between(start, end)
        pull = leaving.line.center()
    path = QPainterPath(leaving.line.p1())
    path.quadTo(pull, arriving.line.p2())
    return Route(path, arriving.head)


def _paint_sign(painter: QPainter, style: Style, centre: QPointF, theme: Theme) -> None:
    if style.sign:
        painter.setPen(QPen(colour(getattr(theme, style.shade)), 1.2))
        painter.setBrush(colour(theme.surface))
        painter.drawEllipse(centre, 7, 7)
        painter.setFont(font(10, bold=True))
        painter.drawText(QRectF(centre.x() - 7, centre.y() - 7, 14, 14), _CENTRED, style.sign)


def paint_stroke(
    painter: QPainter, stroke: Stroke, style: Style, arc: Route, zoom: float, theme: Theme
) -> None:
    shade = colour(getattr(theme, style.shade))
    width = 1.6 if stroke.strength is None else 0.7 + 3.0 * stroke.strength**2
    painter.setPen(QPen(shade, width if width * zoom > 1 else 0, style.dash, Qt.PenCapStyle.FlatCap))
    painter.strokePath(arc.path, painter.pen())
    if stroke.kind == "failed":
        painter.drawLine(arc.path.currentPosition(), arc.head.at(0))
    if zoom < _TEXT_ZOOM:
        return
    if stroke.kind != "failed":
        tip, left, right = (arc.head.at(corner) for corner in range(3))
        wider = (left - right) * max(width - 1.6, 0) / 12
        painter.setPen(QPen(shade, 1.2))
        painter.setBrush(colour(theme.surface) if stroke.is_undirected else shade)
        painter.drawConvexPolygon(QPolygonF([tip, left + wider, right - wider]))
    ruling = _ruling_style(stroke) if stroke.kind else None
    _paint_sign(painter, style, arc.path.pointAtPercent(0.62 if ruling else 0.5), theme)
    if ruling:
        _paint_sign(painter, ruling, arc.path.pointAtPercent(0.36 if style.sign else 0.5), theme)


def paint_halo(painter: QPainter, arc: Route, theme: Theme) -> None:
    painter.setPen(QPen(translucent(theme.accent, 45), 13, c=Qt.PenCapStyle.RoundCap))
    painter.strokePath(arc.path, painter.pen())


def paint_pill(
    painter: QPainter, rect: QRectF, name: str, is_outcome: bool, tier: int | None, zoom: float, theme: Theme
) -> None:
    painter.setPen(QPen(colour(theme.accent), 1.8) if is_outcome else QPen(colour(theme.border), 1))
    painter.setBrush(colour(theme.accent_soft if is_outcome else theme.surface))
    painter.drawRoundedRect(rect, 8, 8)
    if zoom < _TEXT_ZOOM:
        return
    inside = rect.adjusted(20 if is_outcome else 4, 0, -4, 0)
    if is_outcome:
        marks.paint_mark(painter, "target", QPointF(rect.x() + 7, rect.center().y() - marks.SIZE / 2), theme)
    painter.setFont(font(13, bold=True))
    painter.setPen(colour(theme.text))
    painter.drawText(inside, _CENTRED, elided(painter, name, inside.width()))
    if tier is not None:
        _paint_sign(painter, Style("", "muted", sign=str(tier + 1)), rect.topLeft(), theme)


def paint_legend(
    painter: QPainter, strokes: Iterable[Stroke], is_first: bool, area: QRectF, theme: Theme
) -> None:
    """Along the bottom, for what is on show."""
    samples: dict[str, tuple[Stroke, Style]] = {}
    plain, found = Stroke("add", "", ""), _KINDS["found"]
    for stroke in strokes:
        for style in filter(None, (style_of(stroke, is_first), _ruling_style(stroke))):
            samples[style.meaning] = Stroke(stroke.kind, "", ""), style
        if stroke.is_undirected:
            samples["the data cannot tell the direction"] = plain._replace(is_undirected=True), found
        if stroke.strength is not None:
            samples["thicker: in more resamples"] = plain._replace(strength=1.0), found
    x, y = area.left() + 14, area.bottom() - 16
    for meaning, (stroke, style) in sorted(samples.items(), key=lambda item: (len(item[0]), item[0])):
        painter.setFont(font(11))
        width = 62 + painter.fontMetrics().horizontalAdvance(meaning)
        if not meaning:
            continue
        if x + width > area.right():
            x, y = area.left() + 14, y - 22
        painter.fillRect(QRectF(x - 4, y - 10, width, 20), translucent(theme.canvas, 220))
        sample = route(QRectF(x - 1, y - 1, 2, 2), QRectF(x + 45, y - 1, 2, 2))
        paint_stroke(painter, stroke, style, sample, 1, theme)
        painter.setFont(font(11))
        painter.setPen(colour(theme.muted))
        painter.drawText(QRectF(x + 49, y - 10, width, 20), LEFT, meaning)
        x += width + 4
