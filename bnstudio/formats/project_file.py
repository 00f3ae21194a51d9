"""The `.bnstudio` project file: JSON with a table row to a line. docs/project-file.md describes it."""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from bnstudio.errors import FormatError, ModelError
from bnstudio.formats.recipe_json import recipe_from_json, recipe_to_json
from bnstudio.model.bins import Bins
from bnstudio.model.definition import Array
from bnstudio.model.knowledge import Knowledge, NamedArc
from bnstudio.model.network import Network
from bnstudio.model.node import ID_LIMIT, Node
from bnstudio.model.project import Diagram, Note, Point, Project, check_look
from bnstudio.model.table import Table, check_shape
from bnstudio.wording import counted, quoted

VERSION = 2
_KIND = "bnstudio"

_Id = Annotated[int, msgspec.Meta(ge=0, lt=ID_LIMIT)]


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    rows: list[list[float]]
    cases: list[float] | None = None
    needs_checking: bool = False
    prior: float | list[list[float]] | None = None


class _Bins(msgspec.Struct, forbid_unknown_fields=True):
    states: tuple[int, ...]
    cuts: tuple[float, ...] = ()
    unit: str = ""


class _Node(msgspec.Struct, forbid_unknown_fields=True):
    id: _Id
    name: str
    states: tuple[str, ...]
    title: str = ""
    description: str = ""
    parents: list[str] = []
    position: Point | None = None
    colour: str = ""
    table: _Table | None = None
    bins: _Bins | None = None
    column: str = ""


class _Note(msgspec.Struct, forbid_unknown_fields=True):
    id: _Id
    text: str
    position: Point
    colour: str = ""


class _Knowledge(msgspec.Struct, forbid_unknown_fields=True):
    required: tuple[NamedArc, ...] = ()
    forbidden: tuple[NamedArc, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    priors: tuple[tuple[str, str, float], ...] = ()


class _File(_Header, forbid_unknown_fields=True):
    title: str = ""
    description: str = ""
    citation: str = ""
    nodes: list[_Node] = []
    notes: list[_Note] = []
    recipe: dict[str, Any] | None = None
    knowledge: _Knowledge = msgspec.field(default_factory=_Knowledge)


def _decode(text: str, kind: type[Any]) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.ValidationError as error:
        raise FormatError(f"This is no valid project: {error}.") from None
    except RecursionError:
        raise FormatError("This is no valid project: it is nested far too deeply.") from None
    except msgspec.DecodeError as error:
        place = re.search(r" \(byte (\d+)\)", str(error))
        before = text.encode()[: int(place[1])] if place else text.rstrip().encode()
        cause = str(error).replace(place[0], "") if place else "it ends too soon"
        raise FormatError(f"The file is damaged: {cause}.", before.count(b"\n") + 1) from None


def version_of(text: str) -> int:
    header: _Header = _decode(text, _Header)
    if header.format != _KIND or header.version < 1:
        raise FormatError("This is JSON, but not a BN Studio project: its format or version is missing.")
    return header.version


@contextlib.contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise FormatError(f"{what} is wrong. {error}") from None


def read(text: str, folder: Path | None = None) -> Project:
    """`folder` is where the file lies, and where its recipe's data is looked for first."""
    if not text.strip():
        raise FormatError("The file is empty.")
    if (version := version_of(text)) > VERSION:
        raise FormatError(
            f"This project was saved by a newer BN Studio (format version {version}; this one reads up to "
            f"{VERSION}). Update BN Studio to open it."
        )
    file: _File = _decode(text, _File)
    by_name: dict[str, _Node] = {}
    by_id: dict[int, _Node] = {}
    for node in file.nodes:
        if (twin := by_id.setdefault(node.id, node)) is not node:
            raise FormatError(f"{quoted(node.name)} has the same id as {quoted(twin.name)}.")
        if by_name.setdefault(node.name, node) is not node:
            raise FormatError(f"Two nodes are called {quoted(node.name)}.")
        with _blaming(f"The drawing of {quoted(node.name)}"):
            check_look(node.position, node.colour)
    notes: dict[int, Note] = {}
    for note in file.notes:
        if note.id in notes:
            raise FormatError(f"Two notes have the id {note.id}.")
        with _blaming(f"The note with id {note.id}"):
            notes[note.id] = Note(note.text, note.position, note.colour)
    diagram = Diagram(
        {node.id: node.position for node in file.nodes if node.position},
        {node.id: node.colour for node in file.nodes if node.colour},
        notes,
    )
    network = Network(_read_node(node, by_name) for node in file.nodes)
    with _blaming("The recipe"):
        recipe = None if file.recipe is None else recipe_from_json(file.recipe, folder)
    with _blaming("The knowledge of arcs"):
        knowledge = Knowledge(**msgspec.structs.asdict(file.knowledge))
    return Project(network, diagram, file.title, file.description, file.citation, recipe, knowledge)


def _read_node(node: _Node, by_name: dict[str, _Node]) -> Node:
    for name in node.parents:
        if name not in by_name:
            raise FormatError(f"{quoted(node.name)} has an unknown parent, {quoted(name)}.")
    parents = [by_name[name] for name in node.parents]
    table = None
    if node.table:
        shape = [len(member.states) for member in (*parents, node)]
        whose = f"The table of {quoted(node.name)}"
        check_shape(shape, whose)
        rows, count, cases = node.table.rows, int(np.prod(shape[:-1])), node.table.cases
        if len(rows) != count or any(len(row) != shape[-1] for row in rows):
            raise FormatError(f"{whose} needs {counted(count, 'row')} of {counted(shape[-1], 'number')}.")
        if cases is not None and len(cases) != count:
            raise FormatError(f"{whose} needs one number of cases for each of its {counted(count, 'row')}.")
        prior = node.table.prior
        if isinstance(prior, list) and list(map(len, prior)) != list(map(len, rows)):
            raise FormatError(f"{whose} needs a prior of one number, or of a number for each cell.")
        with _blaming(whose):
            counts = None if prior is None else np.reshape(prior, shape if isinstance(prior, list) else ())
            counted_cases = None if cases is None else np.array(cases)
            table = Table(np.reshape(rows, shape), counted_cases, node.table.needs_checking, counts)
    with _blaming(f"The binning of {quoted(node.name)}"):
        bins = Bins(node.bins.cuts, node.bins.states, node.bins.unit) if node.bins else None
    ids = tuple(parent.id for parent in parents)
    return Node(node.id, node.name, node.states, ids, table, node.title, node.description, bins, node.column)


class _Lines(str):
    """JSON that is already laid out."""


def _block(opening: str, items: Iterable[str], closing: str) -> _Lines:
    body = ",\n".join(items).replace("\n", "\n  ")
    return _Lines(f"{opening}\n  {body}\n{closing}" if body else opening + closing)


def _object(**fields: object) -> _Lines:
    """A field to a line, leaving out those at their empty default."""
    lines = (
        f'"{key}": {value if isinstance(value, _Lines) else json.dumps(value, ensure_ascii=False)}'
        for key, value in fields.items()
        if value or key in ("id", "text")
    )
    return _block("{", lines, "}")


def _write_rows(rows: Array) -> _Lines:
    # In pieces, between which the window's thread can run.
    pieces = (rows[start : start + 10_000].tolist() for start in range(0, len(rows), 10_000))
    lines = (msgspec.json.encode(p).decode()[1:-1].replace(",", ", ").replace("], ", "],\n") for p in pieces)
    return _block("[", lines, "]")


def _write_table(table: Table) -> _Lines:
    prior: object = None
    if table.prior is not None:
        counts = table.prior.reshape(table.rows.shape)
        in_use = counts[table.row_cases > 0]  # the other rows have no prior, whatever is written
        prior = float(in_use.max()) if in_use.min() == in_use.max() else _write_rows(counts)
    cases = None if table.cases is None else _block("[", map(repr, table.row_cases.tolist()), "]")
    return _object(
        needs_checking=table.needs_checking, rows=_write_rows(table.rows), cases=cases, prior=prior
    )


def _write_recipe(recipe: dict[str, Any]) -> _Lines:
    """A file or a column to a line."""
    lines = []
    for key, value in recipe.items():
        is_listed = key in ("sources", "columns")
        texts = [json.dumps(item, ensure_ascii=False) for item in (value if is_listed else [value])]
        lines.append(f'"{key}": {_block("[", texts, "]") if is_listed else texts[0]}')
    return _block("{", lines, "}")


def _version_for(project: Project) -> int:
    """The earliest that holds all of it, so that an earlier BN Studio opens what it can."""
    nodes = project.network.nodes
    has_prior = any(
        isinstance(node.definition, Table) and node.definition.prior is not None for node in nodes
    )
    return (
        2
        if project.recipe or project.knowledge or has_prior or any(node.bins or node.column for node in nodes)
        else 1
    )


def write(project: Project, folder: Path | None = None) -> str:
    network, diagram = project.network, project.diagram
    nodes = (
        _object(
            id=node.id,
            name=node.name,
            title=node.title,
            description=node.description,
            position=diagram.positions.get(node.id),
            colour=diagram.colours.get(node.id),
            states=node.states,
            bins=node.bins and _object(cuts=node.bins.cuts, states=node.bins.states, unit=node.bins.unit),
            column=node.column,
            parents=network.parents(node.name),
            table=_write_table(node.definition) if isinstance(node.definition, Table) else None,
        )
        for node in network.nodes
    )
    notes = [
        _object(id=key, text=note.text, position=note.position, colour=note.colour)
        for key, note in diagram.notes.items()
    ]
    file = _object(
        format=_KIND,
        version=_version_for(project),
        title=project.title,
        description=project.description,
        citation=project.citation,
        nodes=_block("[", nodes, "]"),
        notes=notes and _block("[", notes, "]"),
        recipe=project.recipe and _write_recipe(recipe_to_json(project.recipe, folder)),
        knowledge=project.knowledge and _object(**vars(project.knowledge)),
    )
    return file + "\n"
