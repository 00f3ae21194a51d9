"""What the screen shows on top of the network, and an export does not."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from bnstudio.document.estimate_words import NOT_CONVERGED
from bnstudio.model.project import Selection
from bnstudio.ui.canvas.label_painter import sign_of
from bnstudio.ui.canvas.scene import NodeBox, Scene
from bnstudio.ui.canvas.scene_painter import LABELS_ZOOM, paint_arcs, paint_ring
from bnstudio.ui.session import Spotlight
from bnstudio.ui.theme import Theme, colour, font, translucent

TAG_ZOOM = 0.85


def paint_selection(painter: QPainter, scene: Scene, selection: Selection, zoom: float, theme: Theme) -> None:
    accent = colour(theme.accent)
    paint_arcs(painter, [scene.arcs[key] for key in selection.arcs], accent, 3 / zoom, zoom)
    for rect in [
        *(scene.nodes[k].rect for k in selection.nodes),
        *(scene.notes[k].rect for k in selection.notes),
    ]:
        paint_ring(painter, rect, accent, zoom)


def paint_tag(
    painter: QPainter,
    anchor: QPointF,
    text: str,
    zoom: float,
    fill: str,
    theme: Theme,
    least: float = TAG_ZOOM,
) -> None:
    """A pill that stands on the anchor, and shrinks no further than to the zoom `least`."""
    scale = max(zoom, least) / zoom
    painter.save()
    painter.translate(anchor)
    painter.scale(scale, scale)
    painter.setFont(font(11, bold=True))
    metrics = QFontMetricsF(painter.font())
    text = metrics.elidedText(" ".join(text[:200].split()), Qt.TextElideMode.ElideRight, 420)
    width = metrics.horizontalAdvance(text) + 14
    pill = QRectF(-width / 2, -14, width, 18)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(fill))
    painter.drawRoundedRect(pill, 9, 9)
    painter.setPen(colour(theme.surface))
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def paint_standing(painter: QPainter, height: float, standing: str, theme: Theme) -> None:
    """Says, in the corner of a canvas of that height, that the beliefs are approximate."""
    text = f"{sign_of(standing)}  Approximate" + (f", {standing}" if standing == NOT_CONVERGED else "")
    half = QFontMetricsF(font(11, bold=True)).horizontalAdvance(text) / 2
    paint_tag(painter, QPointF(half + 17, height - 10), text, 1, theme.warning, theme)


def top_of(box: NodeBox) -> QPointF:
    return QPointF(box.centre[0], box.rect.top())


def foot_of(box: NodeBox, zoom: float, least: float = TAG_ZOOM) -> QPointF:
    """Where a tag stands: below the node, because above it the tag would hide the arrowheads."""
    return QPointF(box.centre[0], box.rect.bottom() + 11 / min(zoom / least, 1))


def dim(painter: QPainter, boxes: list[NodeBox], theme: Theme, alpha: int = 175) -> None:
    veil = translucent(theme.canvas, alpha)
    for box in boxes:
        painter.fillRect(box.rect.adjusted(-1.5, -1.5, 1.5, 1.5), veil)


def paint_spotlight(
    painter: QPainter, scene: Scene, spotlight: Spotlight, visible: QRectF, zoom: float, theme: Theme
) -> None:
    shown = {key: box for key, box in scene.nodes.items() if visible.intersects(box.rect)}
    dim(painter, [box for key, box in shown.items() if key not in spotlight.tags], theme)
    arcs = [scene.arcs[key] for key in spotlight.arcs if key in scene.arcs]
    paint_arcs(painter, arcs, colour(theme.accent), 2.5 / zoom, zoom)
    for key, tag in spotlight.tags.items():
        if tag and key in shown and zoom >= LABELS_ZOOM:
            paint_tag(painter, foot_of(shown[key], zoom), tag, zoom, theme.accent, theme)


def paint_handles(painter: QPainter, box: NodeBox, zoom: float, theme: Theme) -> None:
    """Dots on the rim, which say that an arc can be drawn from it."""
    rect, (x, y) = box.rect, box.centre
    painter.setPen(QPen(colour(theme.accent), 1.5 / zoom))
    painter.setBrush(colour(theme.surface))
    for point in ((x, rect.top()), (x, rect.bottom()), (rect.left(), y), (rect.right(), y)):
        painter.drawEllipse(QPointF(*point), 3.5 / zoom, 3.5 / zoom)


def paint_hovered_state(painter: QPainter, box: NodeBox, index: int, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(theme.accent, 26))
    painter.drawRoundedRect(box.row_rect(index).adjusted(6, 0, -6, 0), 4, 4)


def paint_dots(painter: QPainter, visible: QRectF, zoom: float, theme: Theme) -> None:
    """The faint grid, in screen coordinates."""
    if zoom < 0.6:
        return
    xs, ys = np.meshgrid(
        (np.arange(visible.left() // 20, visible.right() / 20) * 20 - visible.left()) * zoom,
        (np.arange(visible.top() // 20, visible.bottom() / 20) * 20 - visible.top()) * zoom,
    )
    painter.setPen(QPen(colour(theme.border), 0))
    painter.drawPointsNp(xs.ravel(), ys.ravel())  # type: ignore[arg-type]
