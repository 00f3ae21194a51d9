"""How a plot's curves, level lines and marks are told apart, and the legend that says so."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bnstudio.ui import theme
from bnstudio.ui.canvas.node_painter import LEFT, elided
from bnstudio.ui.theme import colour

LINE = 16
_DASHES: tuple[list[float], ...] = (
    [], [4, 3], [1, 2], [6, 2, 1, 2], [9, 3], [2, 1], [5, 2, 1, 2, 1, 2], [1, 4],
)  # fmt: skip
STYLES = len(_DASHES)

# A text, the width of its sample, and what paints that along a line.
Entry = tuple[str, float, Callable[[QLineF], object]]


def curve_pen(style: int, *, is_main: bool = False) -> QPen:
    """No two styles share a colour or a pattern of dashes."""
    shades, paints = theme.current(), theme.PAINTS
    inks = (
        shades.bar, shades.text, shades.warning, paints["Green"], paints["Red"], paints["Purple"],
        shades.muted, shades.accent,
    )  # fmt: skip
    pen = QPen(colour(inks[style % STYLES]))
    pen.setWidthF(2.4 if is_main else 1.5)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes := _DASHES[style % STYLES]:
        pen.setDashPattern(dashes)
    return pen


def paint_line(painter: QPainter, pen: QPen, line: QLineF) -> None:
    painter.setPen(pen)
    painter.drawLine(line)


def paint_level(painter: QPainter, line: QLineF) -> None:
    paint_line(painter, QPen(colour(theme.current().text), 1.0), line)


def paint_band_sample(painter: QPainter, line: QLineF) -> None:
    painter.fillRect(QRectF(line.x1(), line.y1() - 5, line.dx(), 10), band_colour())


def band_colour() -> QColor:
    return theme.translucent(theme.current().bar, 64)


def paint_pin(painter: QPainter, style: int, centre: QPointF) -> None:
    """The head of a mark: a dot, then a ring, so that they differ in more than colour."""
    ink = curve_pen(style).color()
    painter.setPen(QPen(ink, 1.4))
    painter.setBrush(colour(theme.current().surface) if style % 2 else ink)
    painter.drawEllipse(centre, 3.2, 3.2)


def paint_legend(painter: QPainter, room: float, *groups: Sequence[Entry]) -> float:
    """Each group starts a line, and an entry without a text is left out. Returns the height."""
    y = 0.0
    for entries in groups:
        x = 0.0
        for text, sample, paint_sample in entries:
            if not text:
                continue
            width = sample + 5 + painter.fontMetrics().horizontalAdvance(text) + 2
            if x and x + width > room:
                x, y = 0.0, y + LINE
            paint_sample(QLineF(x, y + LINE / 2, x + sample, y + LINE / 2))
            painter.setPen(colour(theme.current().text))
            rest = QRectF(x + sample + 5, y, room - x - sample - 5, LINE)
            painter.drawText(rest, LEFT, elided(painter, text, rest.width()))
            x += width + 10
        y += LINE if x else 0
    return y
