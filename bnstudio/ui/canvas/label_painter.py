"""Draws nodes as they are seen from far out: boxes, then titles, then a strip that follows the beliefs."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QStaticText, QTextOption

from bnstudio.document.case import Case
from bnstudio.document.estimate_words import NOT_CONVERGED
from bnstudio.model.findings import Finding
from bnstudio.ui.canvas import marks
from bnstudio.ui.canvas.looks import Look, is_fixed, marks_of
from bnstudio.ui.canvas.node_painter import body_colours
from bnstudio.ui.canvas.scene import NodeBox
from bnstudio.ui.theme import Theme, colour, font

_SIZES, _LARGE_SIZES = (30, 26, 22), (56, 42)
_INSET, _STRIP = 6.0, 9.0
_SHADES, _SIGN = 4, 50


def paint_boxes(
    painter: QPainter, boxes: Collection[NodeBox], case: Case, theme: Theme, *, dashed: bool
) -> None:
    """`dashed` marks approximate beliefs where there is no room for a sign."""
    groups = defaultdict(list)
    for box in boxes:
        groups[box.colour, box.node.id in case.findings].append(box.rect)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for (paint, has_finding), rects in groups.items():
        fill, _ = body_colours(paint, False, theme)
        painter.setBrush(colour(theme.border) if has_finding else fill)
        rim = QPen(
            colour(theme.text if has_finding else paint or (theme.warning if dashed else theme.faint)), 0
        )
        if dashed and not has_finding:
            rim.setDashPattern([2, 2])
        painter.setPen(rim)
        painter.drawRects(rects)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _label(box: NodeBox, finding: Finding | None, sizes: tuple[int, ...]) -> tuple[int, QStaticText]:
    """The title at the largest size at which it fits, or else shortened."""
    width, height = box.rect.width() - 2 * _INSET, box.rect.height() - _STRIP
    title = (box.node.label[:120] + (f": {finding.text[:60]}" if finding else "")).replace("_", "_\u200b")
    metrics, right = QFontMetricsF(font(_SIZES[-1])), Qt.TextElideMode.ElideRight
    short = re.sub(r"[^\s\u200b]+", lambda word: metrics.elidedText(word[0], right, width), title)
    short = metrics.elidedText(short, right, 0.8 * max(height // metrics.height(), 1) * width)
    for size, words in [*((size, title) for size in sizes), (_SIZES[-1], short)]:
        option = QTextOption(Qt.AlignmentFlag.AlignHCenter)
        option.setWrapMode(QTextOption.WrapMode.WordWrap)
        text = QStaticText(words)
        text.setTextFormat(Qt.TextFormat.PlainText)
        text.setTextOption(option)
        text.setTextWidth(width)
        text.prepare(font=font(size))
        if text.size().height() <= height - 4 and text.size().width() <= width + 1:
            break
    return size, text


def paint_labels(
    painter: QPainter, boxes: Collection[NodeBox], case: Case, theme: Theme, *, large: bool
) -> None:
    by_size, sizes = defaultdict(list), _LARGE_SIZES + _SIZES if large else _SIZES
    for box in boxes:
        if box.cache.get("label of") != (key := (case.findings.get(box.node.id), sizes)):
            box.cache["label of"], box.cache["label"] = key, _label(box, *key)
        size, text = box.cache["label"]
        top = box.centre[1] - (text.size().height() + _STRIP + 2) / 2
        by_size[size].append((QPointF(box.rect.x() + _INSET, top), text))
        for index, mark in enumerate(marks_of(box.node, case), 1):
            marks.paint_mark(painter, mark, box.rect.topRight() - QPointF(34 * index, 32), theme, 2.4)
    painter.setPen(colour(theme.text))
    for size, texts in by_size.items():
        painter.setFont(font(size))
        for corner, text in texts:
            painter.drawStaticText(corner, text)


def sign_of(standing: str) -> str:
    return "≈?" if standing == NOT_CONVERGED else "≈"


def paint_signs(
    painter: QPainter, boxes: Collection[NodeBox], case: Case, standing: str, theme: Theme
) -> None:
    """Says of each node that its beliefs are approximate. As text, which is the quickest to draw."""
    sign = QStaticText(sign_of(standing))
    painter.setFont(font(_SIGN, bold=True))
    painter.setPen(colour(theme.warning))
    for box in boxes:
        if not is_fixed(case.findings.get(box.node.id)):
            painter.drawStaticText(box.rect.topLeft() - QPointF(0, _SIGN), sign)


def _segments(rect: QRectF, beliefs: tuple[float, ...]) -> list[tuple[int, QRectF]]:
    """The states side by side, from dark to pale, with the shade of each."""
    segments, x, last = [], rect.x() + _INSET, max(len(beliefs) - 1, 1)
    for index, belief in enumerate(beliefs):
        width = belief * (rect.width() - 2 * _INSET)
        if width > 1:
            segments.append((_SHADES * index // last, QRectF(x, rect.bottom() - _STRIP - 4, width, _STRIP)))
        x += width
    return segments


def paint_strips(
    painter: QPainter, boxes: Collection[NodeBox], look_at: Callable[[NodeBox], Look], theme: Theme
) -> None:
    by_shade = defaultdict(list)
    for box in boxes:
        look = look_at(box)
        if look.stale or look.is_fixed:
            continue
        if box.cache.get("strip of") != (key := (look.beliefs, box.centre)):
            box.cache["strip of"], box.cache["strip"] = key, _segments(box.rect, look.beliefs)
        for shade, rect in box.cache["strip"]:
            by_shade[shade, look.is_doubtful].append(rect)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    for (shade, is_doubtful), rects in by_shade.items():
        painter.setBrush(colour(theme.warning if is_doubtful else theme.accent, theme.track, shade / _SHADES))
        painter.drawRects(rects)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
