"""A widget that looks at a plane: zoom, pan and the mapping between the two."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from bnstudio.model.project import FARTHEST

_LEAST_ZOOM, _MOST_ZOOM, _MARGIN = 0.002, 3.0, 28


class Camera(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.zoom, self.centre = 1.0, QPointF()
        # What was last fitted stays fitted when the widget is resized, until the user moves the view.
        self._fitted: QRectF | None = None

    def transform(self) -> QTransform:
        corner = self.visible_area().topLeft()
        return QTransform(self.zoom, 0, 0, self.zoom, -corner.x() * self.zoom, -corner.y() * self.zoom)

    def visible_area(self) -> QRectF:
        half = QPointF(self.width(), self.height()) / (2 * self.zoom)
        return QRectF(self.centre - half, self.centre + half)

    def to_scene(self, point: QPointF) -> QPointF:
        return self.visible_area().topLeft() + point / self.zoom

    def look_at(self, centre: QPointF, zoom: float | None = None) -> None:
        limit = FARTHEST / 2
        self.centre = QPointF(min(max(centre.x(), -limit), limit), min(max(centre.y(), -limit), limit))
        self.zoom = min(max(zoom or self.zoom, _LEAST_ZOOM), _MOST_ZOOM)
        self._fitted = None
        self.update()
        self.moved.emit()

    def bring_into_view(self, area: QRectF) -> None:
        """Scroll no further than it takes. Of an area that is too large, the top left corner is shown."""
        margin = _MARGIN / 2 / self.zoom
        room = self.visible_area().adjusted(margin, margin, -margin, -margin)
        dx = min(max(area.right() - room.right(), 0), area.left() - room.left())
        dy = min(max(area.bottom() - room.bottom(), 0), area.top() - room.top())
        if dx or dy:
            self.look_at(self.centre + QPointF(dx, dy))

    def hold_still(self) -> None:
        self._fitted = None

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        """The point `around`, in the widget's coordinates, stays where it is."""
        fixed = self.centre if around is None else self.to_scene(around)
        zoom = min(max(self.zoom * factor, _LEAST_ZOOM), _MOST_ZOOM)
        self.look_at(fixed + (self.centre - fixed) * (self.zoom / zoom), zoom)

    def fit(self) -> None:
        """Show all that there is."""
        raise NotImplementedError

    def fit_area(self, area: QRectF) -> None:
        across, down = (
            (self.width() - 2 * _MARGIN) / (area.width() or 1),
            (self.height() - 2 * _MARGIN) / (area.height() or 1),
        )
        self.look_at(area.center(), max(min(across, down, 1.0), _LEAST_ZOOM))
        self._fitted = area

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted is not None:
            self.fit_area(self._fitted)
        elif event.oldSize().isValid():  # the top left corner stays, so nothing moves under the pointer
            grown = event.size() - event.oldSize()
            self.look_at(self.centre + QPointF(grown.width(), grown.height()) / (2 * self.zoom))

    def wheelEvent(self, event: QWheelEvent) -> None:
        is_touchpad = (
            event.deviceType() == QInputDevice.DeviceType.TouchPad and not event.pixelDelta().isNull()
        )
        angle, modifiers = event.angleDelta(), event.modifiers()
        if is_touchpad and not modifiers & Qt.KeyboardModifier.ControlModifier:
            self.look_at(self.centre - QPointF(event.pixelDelta()) / self.zoom)
        elif modifiers & Qt.KeyboardModifier.ShiftModifier or not angle.y():
            self.look_at(self.centre - QPointF(angle.x() + angle.y(), 0) / self.zoom)
        else:
            self.zoom_by(math.pow(1.18, angle.y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)
