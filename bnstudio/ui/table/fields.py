"""The fields of the preview's editors."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QSizePolicy, QWidget

from bnstudio.ui.editors.fields import LineField
from bnstudio.ui.widgets import column, holding, label


class Choice(QComboBox):
    """Calls `chosen` with an option's value when the user takes another."""

    def __init__(self, name: str, chosen: Callable[[Any], object], nothing: str = "Mixed") -> None:
        super().__init__()
        self._options: list[tuple[str, Any]] = []
        self._chosen, self._shown = chosen, -1
        self.setAccessibleName(name)
        self.setPlaceholderText(nothing)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(self._take)

    def show_options(self, options: Iterable[tuple[str, Any]], value: object) -> None:
        """A value that is not among the options shows the placeholder."""
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([" ".join(text[:120].split()) for text, _ in options])
        self._shown = next((place for place, (_, own) in enumerate(options) if own == value), -1)
        self.setCurrentIndex(self._shown)

    def _take(self, place: int) -> None:
        if place != self._shown:
            self._shown = place
            self._chosen(self._options[place][1])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows open the list. Stepping through it would make an edit of each option on the way."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.showPopup()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not edit the recipe


def is_delete(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


def entry(name: str, entered: Callable[[str], object], placeholder: str = "") -> LineField:
    """A field that hands over its text on Enter, or when it is left."""
    field = LineField(name, placeholder)

    def finish() -> None:
        if field.isModified():
            field.setModified(False)
            entered(field.text())

    field.editingFinished.connect(finish)
    return field


def show_text(field: LineField, text: str) -> None:
    """A result that arrives while the user is typing leaves the typing alone."""
    if not (field.hasFocus() and field.isModified()):
        field.show_value(text)


def titled(field: QWidget) -> QFrame:
    """The field under its accessible name."""
    frame = holding(column(label(field.accessibleName(), "heading"), field, spacing=3))
    frame.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return frame


def reveal(field: QWidget, visible: bool) -> None:
    """Show or hide a titled field."""
    frame = field.parentWidget()
    assert frame is not None
    frame.setVisible(visible)


def retitle(field: QWidget, name: str) -> None:
    frame = field.parentWidget()
    assert frame is not None
    frame.findChildren(QLabel)[0].setText(name)
    field.setAccessibleName(name)
