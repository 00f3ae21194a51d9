"""The geometry of what is drawn, and the reconciler that keeps it equal to a project."""

import math
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPolygonF

from bnstudio.layout import sizes
from bnstudio.model.node import Node
from bnstudio.model.project import Note, Point, Project, Selection
from bnstudio.ui import theme

NOTE_FLAGS = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop
_HEAD_LENGTH, _HEAD_HALF_WIDTH = 11.0, 4.5


@dataclass(eq=False, slots=True)
class NodeBox:
    node: Node
    centre: Point
    colour: str
    rect: QRectF
    cache: dict[str, Any] = field(default_factory=dict)  # for the painter

    def row_rect(self, index: int) -> QRectF:
        return QRectF(
            self.rect.left(), self.rect.top() + sizes.HEADER + index * sizes.ROW, self.rect.width(), sizes.ROW
        )

    def state_at(self, point: QPointF) -> int | None:
        index = math.floor((point.y() - self.rect.top() - sizes.HEADER) / sizes.ROW)
        return index if 0 <= index < len(self.node.states) and self.rect.contains(point) else None


@dataclass(eq=False, slots=True)
class ArcLine:
    start: QRectF
    end: QRectF
    line: QLineF
    head: QPolygonF
    bounds: QRectF


@dataclass(eq=False, slots=True)
class NoteBox:
    note: Note
    rect: QRectF


def _rim_point(rect: QRectF, towards: QPointF, gap: float) -> QPointF:
    way = towards - rect.center()
    reach = max(abs(way.x()) / (rect.width() / 2 + gap), abs(way.y()) / (rect.height() / 2 + gap), 1.0)
    return rect.center() + way / reach


def arc_between(start: QRectF, end: QRectF) -> ArcLine:
    tail, tip = _rim_point(start, end.center(), 0), _rim_point(end, start.center(), 2)
    way = end.center() - start.center()
    way /= math.hypot(way.x(), way.y()) or 1.0
    neck, across = tip - way * _HEAD_LENGTH, QPointF(-way.y(), way.x()) * _HEAD_HALF_WIDTH
    bounds = QRectF(tail, tip).normalized().adjusted(-6, -6, 6, 6)
    return ArcLine(start, end, QLineF(tail, neck), QPolygonF([tip, neck + across, neck - across]), bounds)


def _note_box(note: Note) -> NoteBox:
    inside = QRectF(0, 0, sizes.NOTE_WIDTH - 2 * sizes.PADDING, 1e6)
    height = QFontMetricsF(theme.font(13)).boundingRect(inside, NOTE_FLAGS, note.text or " ").height()
    return NoteBox(note, QRectF(*note.position, sizes.NOTE_WIDTH, height + 2 * sizes.PADDING))


def _distance(arc: ArcLine, point: QPointF) -> float:
    line = QLineF(arc.line.p1(), arc.head.at(0))
    way, offset = line.p2() - line.p1(), point - line.p1()
    along = min(max(QPointF.dotProduct(offset, way) / (line.length() ** 2 or 1.0), 0.0), 1.0)
    return QLineF(line.pointAt(along), point).length()


class Scene:
    """Plain objects and no Qt items, so that a thousand nodes can be drawn in a few calls."""

    def __init__(self) -> None:
        self.nodes: dict[int, NodeBox] = {}
        self.arcs: dict[tuple[int, int], ArcLine] = {}
        self.notes: dict[int, NoteBox] = {}
        self.bounds = QRectF()

    def reconcile(self, project: Project) -> None:
        """Rebuild only what differs."""
        diagram = project.diagram
        nodes, arcs, bounds = {}, {}, QRectF()
        for node in project.network.nodes:
            centre, colour = diagram.positions[node.id], diagram.colours.get(node.id, "")
            box = self.nodes.get(node.id)
            if not box or box.node is not node or box.centre != centre or box.colour != colour:
                same = box if box and box.node is node else None
                width, height = (same.rect.width(), same.rect.height()) if same else sizes.node_size(node)
                rect = QRectF(centre[0] - width / 2, centre[1] - height / 2, width, height)
                box = NodeBox(node, centre, colour, rect, same.cache if same else {})
            nodes[node.id] = box
            bounds |= box.rect
        for child, box in nodes.items():
            for parent in box.node.parents:
                arc, start = self.arcs.get((parent, child)), nodes[parent].rect
                fits = arc and arc.start is start and arc.end is box.rect
                arcs[parent, child] = arc if arc and fits else arc_between(start, box.rect)
        self.notes = {
            key: self.notes[key] if key in self.notes and self.notes[key].note is note else _note_box(note)
            for key, note in diagram.notes.items()
        }
        for note_box in self.notes.values():
            bounds |= note_box.rect
        self.nodes, self.arcs, self.bounds = nodes, arcs, bounds

    def node_at(self, point: QPointF, margin: float = 0.0) -> NodeBox | None:
        """The topmost node at a point, or else one within the margin."""
        near = QRectF(
            point.x() - margin - 0.01, point.y() - margin - 0.01, 2 * margin + 0.02, 2 * margin + 0.02
        )
        found = [box for box in reversed(self.nodes.values()) if box.rect.intersects(near)]
        return next((box for box in found if box.rect.contains(point)), found[0] if found else None)

    def item_at(self, point: QPointF, reach: float) -> Selection:
        if box := self.node_at(point):
            return Selection.of_nodes(box.node.id)
        around = QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)
        near = {key: _distance(arc, point) for key, arc in self.arcs.items() if arc.bounds.intersects(around)}
        if near and near[closest := min(near, key=near.__getitem__)] <= reach:
            return Selection(arcs=frozenset([closest]))
        notes = [key for key, note in self.notes.items() if note.rect.contains(point)]
        return Selection(notes=frozenset(notes[-1:]))

    def items_in(self, area: QRectF) -> Selection:
        return Selection(
            nodes=frozenset(key for key, box in self.nodes.items() if box.rect.intersects(area)),
            notes=frozenset(key for key, note in self.notes.items() if note.rect.intersects(area)),
        )
