"""The drawing as a PNG, SVG or PDF picture: all of it, in the light theme, with the beliefs on show."""

import math
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter

from bnstudio.document.beliefs import Beliefs, brought_up_to_date
from bnstudio.document.case import Case
from bnstudio.document.estimate_words import caption
from bnstudio.errors import FileError
from bnstudio.formats.disk import write_atomically
from bnstudio.model.project import Project
from bnstudio.progress import Progress
from bnstudio.ui.canvas.looks import look_of
from bnstudio.ui.canvas.node_painter import paint_node
from bnstudio.ui.canvas.scene import Scene
from bnstudio.ui.canvas.scene_painter import paint_case_arcs, paint_notes
from bnstudio.ui.theme import LIGHT, colour, font

PICTURES = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
_MOST_PIXELS, _LONGEST_SIDE, _LONGEST_PAGE = 100e6, 32_000, 14_400


def export_picture(path: Path, project: Project, case: Case, beliefs: Beliefs, progress: Progress) -> None:
    """May run on any thread: it makes a scene of its own."""
    if not beliefs.are_for(project.network, case.findings):
        beliefs = brought_up_to_date(beliefs, project.network, case.findings, progress)
    scene = Scene()
    scene.reconcile(project)
    area = QRectF(scene.bounds.adjusted(-24, -24, 24, 24).toAlignedRect())
    legend = caption(beliefs.estimates) if beliefs.estimates else ""
    # Large enough to read when a large network is seen whole.
    legend_font, inside = font(max(13, round(area.width() / 110))), area.adjusted(24, 0, -24, 0)
    legend_area = QFontMetricsF(legend_font).boundingRect(inside, Qt.TextFlag.TextWordWrap, legend)
    legend_area = QRectF(inside.left(), area.bottom(), inside.width(), legend_area.height())
    if legend:
        area.setBottom(math.ceil(legend_area.bottom()) + 16)
    longest = max(area.width(), area.height())

    def draw(device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            painter.fillRect(area, colour(LIGHT.surface))
            paint_notes(painter, scene, LIGHT)
            paint_case_arcs(painter, scene, scene.arcs.values(), case, colour(LIGHT.arc), 1)
            for done, box in enumerate(scene.nodes.values()):
                progress.report(done / len(scene.nodes))
                paint_node(painter, box, look_of(box.node, project.network, case, beliefs), LIGHT)
            if legend:
                painter.setFont(legend_font)
                painter.setPen(colour(LIGHT.warning))
                painter.drawText(legend_area, Qt.TextFlag.TextWordWrap, legend)

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    match path.suffix.lower():
        case ".png":
            scale = min(2, math.sqrt(_MOST_PIXELS / area.width() / area.height()), _LONGEST_SIDE / longest)
            image = QImage(
                max(int(area.width() * scale), 1),
                max(int(area.height() * scale), 1),
                QImage.Format.Format_RGB32,
            )
            image.fill(colour(LIGHT.surface))
            draw(image, scale)
            image.save(buffer, "PNG")  # type: ignore[call-overload]
        case ".svg":
            from PySide6.QtSvg import QSvgGenerator

            drawing = QSvgGenerator()
            drawing.setOutputDevice(buffer)
            drawing.setTitle(project.title or path.stem)
            drawing.setDescription("A Bayesian network")
            drawing.setResolution(96)
            drawing.setSize(area.size().toSize())
            drawing.setViewBox(QRectF(0, 0, area.width(), area.height()))
            draw(drawing, 1)
            # Readers without the font should fall back on its kind, and not on a serif.
            buffer.buffer().replace(b'font-family="Inter"', b'font-family="Inter, Arial, sans-serif"')
        case ".pdf":
            scale = min(1, _LONGEST_PAGE / longest)
            pages = QPdfWriter(buffer)
            pages.setTitle(project.title or path.stem)
            pages.setResolution(96)
            size = QSizeF(area.size() * scale * 72 / 96)
            pages.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
            pages.setPageMargins(QMarginsF())
            draw(pages, scale)
        case _:
            raise FileError(f"The name of {path.name} must end in .png, .svg or .pdf.")
    progress.check()
    write_atomically(path, bytes(buffer.data().data()))
