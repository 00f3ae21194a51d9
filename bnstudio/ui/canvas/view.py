"""The canvas widget: it paints the scene, and turns the pointer into gestures."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from bnstudio.document.estimate_words import standing
from bnstudio.model import project_edits
from bnstudio.model.project import Point, Selection
from bnstudio.ui import theme
from bnstudio.ui.canvas import keys, overlays
from bnstudio.ui.canvas.camera import Camera
from bnstudio.ui.canvas.close_up import CloseUp
from bnstudio.ui.canvas.gestures import Connect, Gesture, Marquee, Move, Pan, snapped
from bnstudio.ui.canvas.inline_editors import InlineEditors
from bnstudio.ui.canvas.looks import Look, look_of, spoken
from bnstudio.ui.canvas.overview import Overview
from bnstudio.ui.canvas.sample_painter import paint_sample
from bnstudio.ui.canvas.scene import NodeBox, Scene
from bnstudio.ui.canvas.scene_painter import BARS_ZOOM, LABELS_ZOOM, paint_scene
from bnstudio.ui.session import Session, Spotlight
from bnstudio.ui.widgets import tooltip

# In pixels on the screen.
_RIM_OUTSIDE, _RIM_INSIDE, _ARC_REACH = 8, 5, 6
_HINT = "Double-click anywhere to add a node.\nThen drag from its rim to another node to draw an arc."
_FAR_HINT = "Click a node, or zoom in, to see its beliefs"


class Canvas(Camera):
    menu_asked = Signal(QPoint, QPointF)  # on the screen, and in the scene

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.scene = session, Scene()
        self.editors = InlineEditors(self)
        self.overview = Overview(self)
        self.relatives: Callable[[], Spotlight | None] = lambda: None
        self._looks: dict[int, Look] = {}
        self._gesture: Gesture | None = None
        self._dragging = self._space_is_down = self._pressed_a_state = False
        self._pressed_at = self._pointer = QPointF()
        self._hover: tuple[NodeBox | None, int | None, bool] = (None, None, False)
        self._edge_timer = QTimer(self, interval=16)
        self._edge_timer.timeout.connect(self._scroll_at_edge)
        self.setAccessibleName("Network canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(300, 140)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        session.opened.connect(self._show_document)
        session.edited.connect(self._reconcile)
        session.shown_beliefs_changed.connect(self._forget_looks)
        session.selection_changed.connect(self._show_selection)
        session.spotlight_changed.connect(self._follow_spotlight)
        session.reveal_asked.connect(self.reveal)

    @property
    def shows_bars(self) -> bool:
        return self.zoom >= BARS_ZOOM

    @property
    def close_up(self) -> CloseUp | None:
        node = self.session.current_node
        if self.shows_bars or not node or (self._dragging and not isinstance(self._gesture, Pan)):
            return None
        box, visible = self.scene.nodes[node.id], self.visible_area()
        return CloseUp(box, visible, self.zoom) if visible.intersects(box.rect) else None

    def look(self, box: NodeBox) -> Look:
        if box.node.id not in self._looks:
            session = self.session
            self._looks[box.node.id] = look_of(box.node, session.network, session.case, session.keeper.shown)
        return self._looks[box.node.id]

    def selected_area(self) -> QRect:
        """Where the selected node is in the widget; empty if there is none."""
        box = self.session.current_node and self.scene.nodes.get(self.session.current_node.id)
        return self.transform().mapRect(box.rect).toRect() if box else QRect()

    def fit(self) -> None:
        self.fit_area(self.scene.bounds)

    def reveal(self, node_id: int) -> None:
        rect = self.scene.nodes[node_id].rect
        if not (self.shows_bars and self.visible_area().intersects(rect)):
            self.look_at(rect.center(), self.zoom if self.shows_bars else 0.9)
        if not self.visible_area().contains(rect):
            self.bring_into_view(rect)

    def _follow_spotlight(self) -> None:
        """Keeps in view the node that a sampler draws, and its neighbours if there is room."""
        self.update()
        spotlight = self.session.spotlight
        if not spotlight or not spotlight.focus or self._gesture:
            return
        rect, around = self.scene.nodes[spotlight.focus[0]].rect, QRectF()
        if self.zoom < LABELS_ZOOM:
            self.reveal(spotlight.focus[0])
        for key in spotlight.tags:
            around |= self.scene.nodes[key].rect
        visible = self.visible_area()
        if around.width() < visible.width() and around.height() < visible.height():
            rect = around
        if not visible.contains(rect):
            self.look_at(rect.center())

    def add_node(self, position: Point) -> None:
        project, node_id = project_edits.add_node(
            self.session.project, (snapped(position[0]), snapped(position[1]))
        )
        gesture = object()
        self.session.edit("Add node", project, Selection.of_nodes(node_id), gesture)
        self.editors.rename(node_id, "Add node", gesture)

    def _show_document(self) -> None:
        self.scene = Scene()
        self._reconcile()
        self.fit()

    def _reconcile(self) -> None:
        self._end_gesture()
        self._hover = (None, None, False)
        bounds = self.scene.bounds
        self.scene.reconcile(self.session.project)
        if bounds != self.scene.bounds:
            self.hold_still()
        self.overview.refresh()
        self._forget_looks()

    def _forget_looks(self) -> None:
        self._looks.clear()
        self._show_selection()

    def _show_selection(self) -> None:
        node = self.session.current_node
        self.setAccessibleDescription(spoken(node, self.look(self.scene.nodes[node.id])) if node else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        shades, visible, session = theme.current(), self.visible_area(), self.session
        trust = standing(session.keeper.shown.estimates)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(shades.canvas))
            overlays.paint_dots(painter, visible, self.zoom, shades)
            if self.scene.bounds.isNull():
                painter.setPen(theme.colour(shades.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, _HINT)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.transform())
            paint_scene(painter, self.scene, visible, self.zoom, session.case, self.look, trust, shades)
            overlays.paint_selection(painter, self.scene, session.selection, self.zoom, shades)
            if spotlight := session.spotlight or self.relatives():
                paint = paint_sample if spotlight.states else overlays.paint_spotlight
                paint(painter, self.scene, spotlight, visible, self.zoom, shades)
            self._paint_pointed_at(painter, shades)
            painter.resetTransform()
            if trust:
                overlays.paint_standing(painter, self.height(), trust, shades)
            if not (self.shows_bars or session.selection or spotlight):
                overlays.paint_tag(
                    painter, QPointF(self.width() / 2, self.height() - 10), _FAR_HINT, 1, shades.muted, shades
                )

    def _paint_pointed_at(self, painter: QPainter, shades: theme.Theme) -> None:
        (box, state, _), close_up = self._hover, self.close_up
        if self._gesture and self._dragging:
            self._gesture.paint(painter, shades)
        elif box and not (close_up and box is close_up.box):
            overlays.paint_handles(painter, box, self.zoom, shades)
            if state is not None:
                overlays.paint_hovered_state(painter, box, state, shades)
        if close_up:
            close_up.paint(painter, self.look(close_up.box), state if box is close_up.box else None, shades)

    def _under(self, point: QPointF) -> tuple[NodeBox | None, int | None, bool]:
        """The node at a point, the state there, and whether the point is on the rim."""
        if (close_up := self.close_up) and close_up.rect.contains(point):
            inset = _RIM_INSIDE / self.zoom
            on_rim = not close_up.rect.adjusted(inset, inset, -inset, -inset).contains(point)
            return close_up.box, None if on_rim else close_up.state_at(point), on_rim
        box = self.scene.node_at(point, min(_RIM_OUTSIDE / self.zoom, 24))
        if not box:
            return None, None, False
        inset = min(_RIM_INSIDE / self.zoom, 8)
        on_rim = not box.rect.adjusted(inset, inset, -inset, -inset).contains(point)
        return box, box.state_at(point) if self.shows_bars and not on_rim else None, on_rim

    def _item_at(self, point: QPointF) -> Selection:
        if (close_up := self.close_up) and close_up.rect.contains(point):
            return self.session.selection
        return self.scene.item_at(point, _ARC_REACH / self.zoom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.cancel_gesture()
        point = self.to_scene(event.position())
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        box, state, on_rim = self._under(point)
        self._pressed_at, self._pressed_a_state = event.position(), state is not None
        if event.button() == Qt.MouseButton.MiddleButton or self._space_is_down:
            self._gesture = Pan(self, point)
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif box and on_rim and not (shift or control):
            self._gesture = Connect(self, point, box)
        elif item := self._item_at(point):
            self._gesture = Move(self, point, item, state, shift=shift, control=control)
        else:
            self._gesture = Marquee(self, point, adding=shift or control)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if not self._gesture:
            self._set_hover(self._under(self.to_scene(self._pointer)))
        elif (
            self._dragging
            or (self._pointer - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()
        ):
            if not self._dragging and self._gesture.scrolls_at_edges:
                self._edge_timer.start()
            self._dragging = True
            self._gesture.drag(self.to_scene(self._pointer))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, dragged = self._gesture, self._dragging
        self.cancel_gesture()
        if gesture:
            with self.session.reporting():
                gesture.drop() if dragged else gesture.click()
        self._set_hover(self._under(self.to_scene(event.position())))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_scene(event.position())
        box, item = self._under(point)[0], self._item_at(point)
        modified = event.modifiers() or self._space_is_down
        # The first click counts: a close-up that it opened has put a state under the pointer.
        if self._pressed_a_state or item.arcs or modified or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif box:
            self.editors.rename(box.node.id)
        elif item.notes:
            self.editors.edit_note(next(iter(item.notes)))
        else:
            self.add_node((point.x(), point.y()))

    def _set_hover(self, hover: tuple[NodeBox | None, int | None, bool]) -> None:
        shape = Qt.CursorShape
        over_state = shape.PointingHandCursor if hover[1] is not None else shape.ArrowCursor
        self.setCursor(
            shape.OpenHandCursor if self._space_is_down else shape.CrossCursor if hover[2] else over_state
        )
        if hover != self._hover:
            self._hover = hover
            self.update()

    def _scroll_at_edge(self) -> None:
        x, y = self._pointer.x(), self._pointer.y()
        beyond = QPointF(x - min(max(x, 0), self.width()), y - min(max(y, 0), self.height()))
        if self._gesture and not beyond.isNull():
            self.look_at(self.centre + beyond * (0.2 / self.zoom))
            self._gesture.drag(self.to_scene(self._pointer))

    def _end_gesture(self) -> None:
        self._gesture, self._dragging = None, False
        self._edge_timer.stop()

    def cancel_gesture(self) -> bool:
        """Whether there was one."""
        gesture = self._gesture
        if self._dragging:
            self.scene.reconcile(self.session.project)
            self.update()
        self._end_gesture()
        return gesture is not None

    def _set_space(self, down: bool) -> None:
        self._space_is_down = down
        self._set_hover((None, None, False))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._set_space(True)
        elif not keys.handle(self, event):
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._set_space(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._set_space(False)

    def leaveEvent(self, event: QEvent) -> None:
        self._set_hover((None, None, False))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point, place = self.to_scene(QPointF(event.pos())), event.globalPos()
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            item = self._item_at(point)
            if not item or not item <= self.session.selection:
                self.session.select(item)
        elif node := self.session.current_node:
            place = self.mapToGlobal(self.transform().map(self.scene.nodes[node.id].rect.center()).toPoint())
        self.menu_asked.emit(place, point)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            box, state, _ = self._under(self.to_scene(QPointF(event.pos())))
            # Over a state the tooltip would be in the way, unless it has an interval to tell.
            look = box and self.look(box)
            text = tooltip(spoken(box.node, look)) if box and look and (state is None or look.margins) else ""
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)
