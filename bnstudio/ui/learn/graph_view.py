"""The graph as names and lines, on which arcs are drawn as rulings and a proposal's changes are clicked."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEasingCurve, QEvent, QPoint, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QToolTip

from bnstudio.document.strokes import Stroke
from bnstudio.layout.pills import bends, squeezed
from bnstudio.layout.sizes import pill_size
from bnstudio.model.knowledge import NamedArc, Ruling
from bnstudio.model.project import Point
from bnstudio.ui import theme
from bnstudio.ui.canvas import overlays
from bnstudio.ui.canvas.camera import Camera
from bnstudio.ui.canvas.scene_painter import paint_ring
from bnstudio.ui.learn import graph_painter
from bnstudio.ui.learn.graph_painter import Route
from bnstudio.ui.widgets import tooltip

_REACH, _MOST_GLIDING, _LEGEND_ROOM = 7, 200, 34


class GraphView(Camera):
    """With a `ruling`, a drag from node to node draws it; without, it moves the node. Elsewhere it pans."""

    drawn = Signal(str, str)
    clicked = Signal(object)  # a Stroke
    menu_asked = Signal(QPoint, object)  # for a name or a Stroke

    def __init__(self) -> None:
        super().__init__()
        self.rects: dict[str, QRectF] = {}
        self.strokes: Sequence[Stroke] = ()
        self.ruling: Ruling = None
        self.outcome, self.hint, self.is_first = "", "", True
        self.tiers: Mapping[str, int] = {}
        self.picked: NamedArc | None = None
        self._starts: dict[str, QPointF] = {}
        self._ends: dict[str, QPointF] = {}
        self._bent: tuple[object, list[float]] = (None, [])
        self._held: str | None = None
        self._pressed_at: QPointF | None = None
        self._grip, self._pointer, self._is_dragging = QPointF(), QPointF(), False
        self._hovered: Stroke | None = None
        self.glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=450)
        self.glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.glide.valueChanged.connect(self._move_along)
        self.setAccessibleName("Graph")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(200, 140)

    def place(self, positions: Mapping[str, Point]) -> None:
        """Nodes that are on show glide to their new places."""
        self.glide.stop()
        positions = squeezed(positions, (self.width() - 60, self.height() - 60 - _LEGEND_ROOM))
        self._ends = {name: QPointF(*point) for name, point in positions.items()}
        known = self.rects if len(positions) <= _MOST_GLIDING and self.isVisible() else {}
        self._starts = {
            name: known[name].center() if name in known else end for name, end in self._ends.items()
        }
        self.rects = {name: QRectF(0, 0, *pill_size(name)) for name in positions}
        self._held = None
        if self._starts == self._ends:
            self._move_along(1.0)
        else:
            self._move_along(0.0)
            self.glide.start()

    @property
    def is_gliding(self) -> bool:
        return self.glide.state() == QVariantAnimation.State.Running

    def _move_along(self, share: float) -> None:
        for name, rect in self.rects.items():
            rect.moveCenter(self._starts[name] * (1 - share) + self._ends[name] * share)
        self.fit()

    def fit(self) -> None:
        bounds = QRectF()
        for rect in self.rects.values():
            bounds |= rect
        self.fit_area(
            bounds.adjusted(0, 0, 0, _LEGEND_ROOM * max(bounds.height() / max(self.height(), 1), 1))
        )

    def lines(self) -> list[tuple[Stroke, Route]]:
        """Curved round other nodes, where those are at rest or will be."""
        rects = self.rects
        shown = [stroke for stroke in self.strokes if stroke.parent in rects and stroke.child in rects]
        ends = self._ends if self.is_gliding else {name: rect.center() for name, rect in rects.items()}
        centres = {name: (point.x(), point.y()) for name, point in ends.items()}
        wanted = centres, [stroke.arc for stroke in shown], list(map(graph_painter.least_bend, shown))
        if wanted != self._bent[0]:
            self._bent = wanted, bends(*wanted)
        pairs = zip(shown, self._bent[1], strict=True)
        return [
            (stroke, graph_painter.route(rects[stroke.parent], rects[stroke.child], bend))
            for stroke, bend in pairs
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        shades, visible = theme.current(), self.visible_area()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(shades.canvas))
            overlays.paint_dots(painter, visible, self.zoom, shades)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.transform())
            for stroke, arc in self.lines():
                if stroke is self._hovered or stroke.arc == self.picked:
                    graph_painter.paint_halo(painter, arc, shades)
                if visible.intersects(arc.path.controlPointRect().adjusted(-12, -12, 12, 12)):
                    style = graph_painter.style_of(stroke, self.is_first)
                    graph_painter.paint_stroke(painter, stroke, style, arc, self.zoom, shades)
            for name, rect in self.rects.items():
                if visible.intersects(rect):
                    tier = self.tiers.get(name)
                    graph_painter.paint_pill(
                        painter, rect, name, name == self.outcome, tier, self.zoom, shades
                    )
            if self._held and self.ruling and self._is_dragging:
                self._paint_drawing(painter, self._held, shades)
            painter.resetTransform()
            graph_painter.paint_legend(painter, self.strokes, self.is_first, QRectF(self.rect()), shades)
            painter.setFont(theme.font(13))
            painter.setPen(theme.colour(shades.muted))
            where = Qt.AlignmentFlag.AlignTop if self.rects else Qt.AlignmentFlag.AlignVCenter
            flags = where | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(12, 6, -12, 0), flags, self.hint)

    def _paint_drawing(self, painter: QPainter, source: str, shades: theme.Theme) -> None:
        target = self._name_at(self._pointer)
        end = self.rects[target] if target and target != source else QRectF(self._pointer, self._pointer)
        stroke = Stroke("", source, "", self.ruling)
        arc = graph_painter.route(self.rects[source], end)
        graph_painter.paint_stroke(
            painter, stroke, graph_painter.style_of(stroke, False), arc, self.zoom, shades
        )
        if not end.isNull():
            paint_ring(painter, end, theme.colour(shades.accent), self.zoom)

    def _name_at(self, point: QPointF) -> str | None:
        return next((name for name, rect in reversed(self.rects.items()) if rect.contains(point)), None)

    def _item_at(self, place: QPointF) -> str | Stroke | None:
        point, reach = self.to_scene(place), _REACH / self.zoom
        if name := self._name_at(point):
            return name
        near = [(arc.distance_to(point), stroke) for stroke, arc in self.lines()]
        distance, stroke = min(near, key=lambda pair: pair[0], default=(reach + 1, None))
        return stroke if distance <= reach else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed_at, self._grip = event.position(), self.to_scene(event.position())
            self._held = self._name_at(self._grip) if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = self.to_scene(event.position())
        if self._pressed_at is None:
            item, shape = self._item_at(event.position()), Qt.CursorShape
            self._hovered = item if isinstance(item, Stroke) and (item.change or item.ruling) else None
            on_node = shape.CrossCursor if self.ruling else shape.SizeAllCursor
            idle = shape.PointingHandCursor if self._hovered else shape.ArrowCursor
            self.setCursor(on_node if isinstance(item, str) else idle)
        elif (
            self._is_dragging
            or (event.position() - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()
        ):
            self._is_dragging = True
            self.glide.stop()
            if self._held is None:
                self.look_at(self.centre + self._grip - self._pointer)
            elif not self.ruling:
                self.rects[self._held].translate(self._pointer - self._grip)
                self._grip = self._pointer
                self.hold_still()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_pressed, was_dragged, source = self._pressed_at is not None, self._is_dragging, self._held
        self._pressed_at, self._is_dragging, self._held = None, False, None
        item = self._item_at(event.position())
        if was_dragged and source and self.ruling and isinstance(item, str) and item != source:
            self.drawn.emit(source, item)
        elif was_pressed and not was_dragged and isinstance(item, Stroke):
            self.clicked.emit(item)
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if item := self._item_at(QPointF(event.pos())):
            self.menu_asked.emit(event.globalPos(), item)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(
                event.globalPos(), tooltip(str(self._item_at(QPointF(event.pos())) or "")), self
            )
            return True
        return super().event(event)
