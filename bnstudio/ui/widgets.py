"""Small widgets and layouts. Text from files passes through these, which never take it for markup."""

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QLayoutItem,
    QListWidget,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpacerItem,
    QToolButton,
    QWidget,
)

from bnstudio.ui import theme

STRETCH = None
Part = QWidget | QLayout | int | None


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(40)
    return made


class ElidedLabel(QLabel):
    """One line that gives way when there is no room."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)


def tooltip(text: str) -> str:
    """Tooltips guess at markup, so plain text has to be escaped into it."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text[:1500])}</p>" if text else ""


def literal(text: str) -> str:
    """Text for a menu or a button, where an ampersand would mark a shortcut."""
    return " ".join(text[:60].split()).replace("&", "&&") + ("…" if len(text) > 60 else "")


def button(text: str, pressed: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return made


def add_segments(
    holder: QWidget, names: Sequence[str], chosen: Callable[[str], object]
) -> dict[str, QPushButton]:
    """Buttons that stand shoulder to shoulder in the holder's row, of which one is checked."""
    made = {name: button(name, partial(chosen, name), "segment") for name in names}
    layout = holder.layout()
    assert layout is not None
    for name, segment in made.items():
        segment.setCheckable(True)
        segment.setProperty("end", {names[0]: "first", names[-1]: "last"}.get(name, ""))
        if name in names[2:-1]:  # two in the middle share a border
            layout.addItem(QSpacerItem(-1, 0, QSizePolicy.Policy.Fixed))
        layout.addWidget(segment)
    return made


def icon_button(icon: str, name: str, pressed: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    if icon:
        made.setIcon(theme.icon(icon))
    made.setAccessibleName(name)
    made.setToolTip(name)
    made.clicked.connect(lambda: pressed())
    return made


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int]
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif part is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(part)
    return layout


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    """A number among the parts is a gap."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def holding(layout: QLayout, name: str = "") -> QFrame:
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget, *, sideways: bool = False) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def empty(layout: QLayout) -> None:
    item: QLayoutItem | None
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


def wrapping_list(name: str) -> QListWidget:
    """Its long entries run over several lines."""
    made = QListWidget()
    made.setAccessibleName(name)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setWordWrap(True)
    made.setResizeMode(QListWidget.ResizeMode.Adjust)
    return made


class ShortList(QListWidget):
    """A list that is as tall as its rows, up to a limit."""

    def __init__(self, name: str, most_rows: int) -> None:
        super().__init__()
        self._most_rows = most_rows
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setUniformItemSizes(True)
        self.model().rowsInserted.connect(self.updateGeometry)
        self.model().modelReset.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(100, min(self.count(), self._most_rows) * max(self.sizeHintForRow(0), 0) + 6)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


def finish_typing() -> None:
    """Make the field that has the focus hand over what was typed, as when the user clicks elsewhere."""
    if focused := QApplication.focusWidget():
        focused.clearFocus()
        if focused.isVisible():
            focused.setFocus()
