"""Draws a sampler's present sample over the network, with the nodes that are being drawn standing out."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from bnstudio.ui.canvas import overlays
from bnstudio.ui.canvas.node_painter import RADIUS
from bnstudio.ui.canvas.scene import NodeBox, Scene
from bnstudio.ui.canvas.scene_painter import BARS_ZOOM, LABELS_ZOOM, paint_arcs
from bnstudio.ui.session import Spotlight
from bnstudio.ui.theme import Theme, colour, translucent

# Thinner than a question's, because the estimates on the other nodes are worth watching too.
_VEIL = 90


def paint_sample(
    painter: QPainter, scene: Scene, sample: Spotlight, visible: QRectF, zoom: float, theme: Theme
) -> None:
    shown = {key: box for key, box in scene.nodes.items() if visible.intersects(box.rect)}
    if sample.focus:
        overlays.dim(painter, [box for key, box in shown.items() if key not in sample.tags], theme, _VEIL)
    arcs = [scene.arcs[key] for key in sample.arcs if key in scene.arcs]
    paint_arcs(painter, arcs, colour(theme.accent), 2.5 / zoom, zoom)
    # In rising order of interest, so that no tag hides a more important one.
    for key in sorted(shown, key=lambda key: (key in sample.focus, key in sample.tags)):
        box, role, state = shown[key], sample.tags.get(key), sample.states.get(key)
        if role:
            _paint_halo(painter, box, key in sample.focus, zoom, theme)
        if state not in box.node.states or zoom < LABELS_ZOOM:
            continue
        if zoom >= BARS_ZOOM:
            painter.setPen(QPen(colour(theme.text), 1.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.row_rect(box.node.states.index(state)).adjusted(6, 0, -6, 0), 4, 4)
        fill = theme.text if key in sample.focus else theme.accent if role else theme.muted
        text = f"{role}: {state}" if role and (zoom >= BARS_ZOOM or key in sample.focus) else state
        # Far out, tags of full size on every node would hide the network.
        least = overlays.TAG_ZOOM if key in sample.focus else min(overlays.TAG_ZOOM, 3.2 * zoom)
        overlays.paint_tag(painter, overlays.foot_of(box, zoom, least), text, zoom, fill, theme, least)


def _paint_halo(painter: QPainter, box: NodeBox, is_drawn: bool, zoom: float, theme: Theme) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    glow = translucent(theme.accent, 90)  # soft, unlike the ring of a selected node
    for shade, pixels in [(glow, 11.0), (colour(theme.text), 3.0)] if is_drawn else [(glow, 5.0)]:
        gap = pixels / 2 / zoom
        painter.setPen(QPen(shade, pixels / zoom))
        painter.drawRoundedRect(box.rect.adjusted(-gap, -gap, gap, gap), RADIUS + gap, RADIUS + gap)
