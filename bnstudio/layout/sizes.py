"""The size of a node's box, estimated from its text so that a drawing is the same on every machine."""

from functools import lru_cache

from bnstudio.model.node import Node
from bnstudio.model.project import Note, Point, Project

PADDING = 12.0
HEADER = 32.0
ROW = 21.0
FOOTER = 8.0
NUMBER_COLUMN = 46.0
MARK = 22.0
NOTE_WIDTH = 240.0
_NOTE_LINE, _NOTE_LETTERS = 17.0, 30
_BAR, _NARROWEST, _WIDEST, _WIDEST_STATE = 72.0, 190.0, 300.0, 150.0


def _character_width(character: str) -> float:
    if character in "iljI.,:;'|! ":
        return 3.7
    if character in "ftr()-/1_":
        return 5.4
    if character in "mwMW%@" or character > "\u2e7f":
        return 13.0
    return 9.2 if character.isupper() else 7.9


@lru_cache(maxsize=8192)
def _text_width(text: str) -> float:
    return sum(map(_character_width, text[:100]))


def state_column(node: Node) -> float:
    return round(min(max(map(_text_width, node.states)), _WIDEST_STATE) + 8)


def node_size(node: Node) -> tuple[float, float]:
    inside = max(state_column(node) + _BAR + NUMBER_COLUMN, 1.03 * _text_width(node.label) + MARK)
    width = min(max(2 * PADDING + inside, _NARROWEST), _WIDEST)
    return -(-width // 10) * 10, HEADER + ROW * len(node.states) + FOOTER


def pill_size(name: str) -> tuple[float, float]:
    """Of a node that is drawn as its name alone."""
    return round(min(max(1.03 * _text_width(name) + 34, 64), 0.75 * _WIDEST)), HEADER


def note_size(note: Note) -> tuple[float, float]:
    lines = sum(len(line) // _NOTE_LETTERS + 1 for line in note.text.split("\n"))
    return NOTE_WIDTH, 2 * PADDING + _NOTE_LINE * lines


def boxes(project: Project) -> list[tuple[Point, tuple[float, float]]]:
    """The centre and size of each note, and of each node that has a position."""
    positions = project.diagram.positions
    found = [(positions[n.id], node_size(n)) for n in project.network.nodes if n.id in positions]
    for note in project.diagram.notes.values():
        (left, top), (width, height) = note.position, note_size(note)
        found.append(((left + width / 2, top + height / 2), (width, height)))
    return found
