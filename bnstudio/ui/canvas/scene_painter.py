"""Draws a scene, with less detail the farther out it is seen."""

import math
from collections.abc import Callable, Collection

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from bnstudio.document.case import Case
from bnstudio.layout import sizes
from bnstudio.model.findings import Kind
from bnstudio.ui.canvas.label_painter import paint_boxes, paint_labels, paint_signs, paint_strips
from bnstudio.ui.canvas.looks import Look
from bnstudio.ui.canvas.node_painter import RADIUS, paint_beliefs, paint_frame, paint_node
from bnstudio.ui.canvas.scene import NOTE_FLAGS, ArcLine, NodeBox, Scene
from bnstudio.ui.theme import PAINTS, Theme, colour, font

# Bars are drawn from the first zoom up, then strips, then only labels, and below the last only boxes.
BARS_ZOOM, _STRIPS_ZOOM, LABELS_ZOOM = 0.42, 0.22, 0.13
_MOST_CACHED_PIXELS = 400_000


def paint_arcs(
    painter: QPainter, arcs: Collection[ArcLine], shade: QColor, width: float, zoom: float
) -> None:
    # A line of one pixel takes a far faster path through Qt than any wider one.
    painter.setPen(QPen(shade, width if width * zoom > 1 else 0))
    if arcs:
        painter.drawLines([arc.line for arc in arcs])
    if zoom >= LABELS_ZOOM:
        painter.setPen(QPen(shade, 0))
        painter.setBrush(shade)
        for arc in arcs:
            painter.drawConvexPolygon(arc.head)


def paint_case_arcs(
    painter: QPainter, scene: Scene, arcs: Collection[ArcLine], case: Case, shade: QColor, zoom: float
) -> None:
    """An arc that an intervention cuts is dashed, and crossed out where its head would be."""
    forced = (key for key, finding in case.findings.items() if finding.kind is Kind.INTERVENED)
    cut = [scene.arcs[parent, key] for key in forced for parent in scene.nodes[key].node.parents]
    paint_arcs(painter, [arc for arc in arcs if arc not in cut] if cut else arcs, shade, 1.5, zoom)
    for arc in cut:
        painter.setPen(QPen(shade, 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(arc.line)
        painter.setPen(QPen(shade, 2))
        for arm in (QPointF(5, 5), QPointF(5, -5)):
            painter.drawLine(arc.line.p2() - arm, arc.line.p2() + arm)


def paint_notes(painter: QPainter, scene: Scene, theme: Theme) -> None:
    painter.setFont(font(13))
    for box in scene.notes.values():
        paint = box.note.colour or PAINTS["Yellow"]
        painter.setPen(QPen(colour(theme.surface, paint, 0.4), 1))
        painter.setBrush(colour(theme.surface, paint, 0.14))
        painter.drawRoundedRect(box.rect, 3, 3)
        painter.setPen(colour(theme.text))
        inset = sizes.PADDING
        painter.drawText(box.rect.adjusted(inset, inset, -inset, 0), NOTE_FLAGS, box.note.text)


def paint_scene(
    painter: QPainter, scene: Scene, visible: QRectF, zoom: float, case: Case,
    look: Callable[[NodeBox], Look], standing: str, theme: Theme,
) -> None:  # fmt: skip
    """For the screen. The painter maps scene coordinates. `standing` is empty for exact beliefs."""
    arcs: Collection[ArcLine] = scene.arcs.values()
    boxes: Collection[NodeBox] = scene.nodes.values()
    if not visible.contains(scene.bounds):
        meets = visible.intersects
        arcs, boxes = [arc for arc in arcs if meets(arc.bounds)], [box for box in boxes if meets(box.rect)]
    paint_notes(painter, scene, theme)
    paint_case_arcs(
        painter, scene, arcs, case, colour(theme.arc, theme.canvas, 0.3 * (zoom < BARS_ZOOM)), zoom
    )
    if zoom >= BARS_ZOOM:
        for box in boxes:
            _paint_cached(painter, box, look(box), zoom, theme)
        return
    paint_boxes(painter, boxes, case, theme, dashed=bool(standing) and zoom < LABELS_ZOOM)
    if zoom >= LABELS_ZOOM:
        paint_labels(painter, boxes, case, theme, large=zoom < _STRIPS_ZOOM)
        if standing:
            paint_signs(painter, boxes, case, standing, theme)
    if zoom >= _STRIPS_ZOOM:
        paint_strips(painter, boxes, look, theme)


def _paint_cached(painter: QPainter, box: NodeBox, look: Look, zoom: float, theme: Theme) -> None:
    ratio = painter.device().devicePixelRatioF()
    area = box.rect.adjusted(-2, -2, 2, 2)
    width, height = (math.ceil(side * zoom * ratio) for side in (area.width(), area.height()))
    if width * height > _MOST_CACHED_PIXELS:
        paint_node(painter, box, look, theme)
        return

    def painted(pixmap: QPixmap, paint: Callable[[QPainter, NodeBox, Look, Theme], None]) -> QPixmap:
        with QPainter(pixmap) as inner:
            inner.setRenderHint(QPainter.RenderHint.Antialiasing)
            inner.scale(zoom, zoom)
            inner.translate(-area.topLeft())
            paint(inner, box, look, theme)
        return pixmap

    key = (look, box.colour, zoom, ratio, theme)
    if box.cache.get("key") != key:
        frame_key = (look.marks, look.finding, *key[1:])
        kept_key, frame = box.cache.pop("frame", (None, None))
        if kept_key != frame_key:
            frame = QPixmap(width, height)
            frame.setDevicePixelRatio(ratio)
            frame.fill(Qt.GlobalColor.transparent)
            painted(frame, paint_frame)
        if look.margins:  # estimates change many times a second, and what is around them does not
            box.cache["frame"] = frame_key, frame.copy()
        box.cache.update(key=key, pixmap=painted(frame, paint_beliefs))
    corner = painter.worldTransform().map(area.topLeft()) * ratio
    painter.setWorldMatrixEnabled(False)
    painter.drawPixmap(QPointF(corner.toPoint()) / ratio, box.cache["pixmap"])
    painter.setWorldMatrixEnabled(True)


def paint_ring(painter: QPainter, rect: QRectF, shade: QColor, zoom: float) -> None:
    """Around a selected or highlighted item, equally thick at every zoom."""
    gap = 3 / max(zoom, 0.3)
    painter.setPen(QPen(shade, 2 / zoom if zoom >= LABELS_ZOOM else 0))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    radius = RADIUS + gap if zoom >= BARS_ZOOM else 0
    painter.drawRoundedRect(rect.adjusted(-gap, -gap, gap, gap), radius, radius)
