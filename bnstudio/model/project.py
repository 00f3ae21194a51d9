"""What formats read and write, and what undo keeps. Findings have no place here."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from bnstudio.errors import ModelError
from bnstudio.model.knowledge import Knowledge
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.recipe import ColumnRecipe, Recipe

Point = tuple[float, float]

FARTHEST = 1e7


def _check_point(point: Point) -> None:
    if not (math.fabs(point[0]) <= FARTHEST and math.fabs(point[1]) <= FARTHEST):
        raise ModelError(f"The position {point} lies more than {FARTHEST:,.0f} from the origin.")


def _check_colour(colour: str) -> None:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise ModelError(f"{colour!r} is not a colour such as '#3b82d6'.")


def check_look(position: Point | None, colour: str) -> None:
    """Of a node or a note. An empty colour is the plain one."""
    if position is not None:
        _check_point(position)
    if colour:
        _check_colour(colour)


@dataclass(frozen=True, slots=True)
class Note:
    """Text on the canvas. `position` is its top left corner."""

    text: str
    position: Point
    colour: str = ""

    def __post_init__(self) -> None:
        check_look(self.position, self.colour)


@dataclass(frozen=True)
class Diagram:
    """The drawing: the centre and colour of nodes by their ids, and notes by ids of their own."""

    positions: Mapping[int, Point] = field(default_factory=dict)
    colours: Mapping[int, str] = field(default_factory=dict)
    notes: Mapping[int, Note] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for point in self.positions.values():
            _check_point(point)
        for colour in set(self.colours.values()):
            _check_colour(colour)

    def without(self, nodes: Iterable[int], notes: Iterable[int]) -> "Diagram":
        nodes, notes = set(nodes), set(notes)
        return Diagram(
            {key: point for key, point in self.positions.items() if key not in nodes},
            {key: colour for key, colour in self.colours.items() if key not in nodes},
            {key: note for key, note in self.notes.items() if key not in notes},
        )


@dataclass(frozen=True)
class Project:
    network: Network = field(default_factory=Network)
    diagram: Diagram = field(default_factory=Diagram)
    title: str = ""
    description: str = ""
    citation: str = ""
    recipe: Recipe | None = None
    knowledge: Knowledge = field(default_factory=Knowledge)

    def column_of(self, node: Node) -> ColumnRecipe | None:
        """In the recipe, whether or not the present file has it."""
        columns = self.recipe.every_column if self.recipe else ()
        return next((c for c in columns if c.heading == node.column or node.name in (c.node, c.name)), None)

    @property
    def outcome(self) -> Node | None:
        columns = self.recipe.every_column if self.recipe else ()
        for column in (column for column in columns if column.role == "outcome"):
            names = {name.casefold() for name in (column.node, column.name)}
            nodes = self.network.nodes
            return next((n for n in nodes if n.column == column.heading or n.name.casefold() in names), None)
        return None

    def with_network(self, network: Network) -> "Project":
        return replace(self, network=network)

    def with_positions(self, positions: Mapping[int, Point]) -> "Project":
        return replace(self, diagram=replace(self.diagram, positions={**self.diagram.positions, **positions}))

    def with_notes(self, notes: Mapping[int, Note]) -> "Project":
        return replace(self, diagram=replace(self.diagram, notes={**self.diagram.notes, **notes}))


@dataclass(frozen=True)
class Selection:
    """Some of a project: ids of nodes, (parent, child) ids of arcs, and ids of notes."""

    nodes: frozenset[int] = frozenset()
    arcs: frozenset[tuple[int, int]] = frozenset()
    notes: frozenset[int] = frozenset()

    @classmethod
    def of_nodes(cls, *nodes: int) -> "Selection":
        return cls(frozenset(nodes))

    def __bool__(self) -> bool:
        return bool(self.nodes or self.arcs or self.notes)

    def __or__(self, other: "Selection") -> "Selection":
        return Selection(self.nodes | other.nodes, self.arcs | other.arcs, self.notes | other.notes)

    def __xor__(self, other: "Selection") -> "Selection":
        return Selection(self.nodes ^ other.nodes, self.arcs ^ other.arcs, self.notes ^ other.notes)

    def __le__(self, other: "Selection") -> bool:
        return self.nodes <= other.nodes and self.arcs <= other.arcs and self.notes <= other.notes

    def within(self, project: Project) -> "Selection":
        """What is left of this selection in that project."""
        by_id = project.network.by_id
        return Selection(
            self.nodes.intersection(by_id),
            frozenset(arc for arc in self.arcs if arc[1] in by_id and arc[0] in by_id[arc[1]].parents),
            self.notes.intersection(project.diagram.notes),
        )
