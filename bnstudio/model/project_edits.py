"""Edits that touch the drawing, alone or with the network."""

from dataclasses import replace

from bnstudio.model import edits
from bnstudio.model.network import Network
from bnstudio.model.project import Diagram, Note, Point, Project, Selection


def add_node(project: Project, position: Point) -> tuple[Project, int]:
    network = edits.add_node(project.network, edits.unused_name("Node 1", project.network.positions))
    node_id = network.nodes[-1].id
    return project.with_network(network).with_positions({node_id: position}), node_id


def add_note(project: Project, text: str, position: Point) -> tuple[Project, int]:
    note_id = next(edits.unused_ids(project.diagram.notes))
    return project.with_notes({note_id: Note(text, position)}), note_id


def move(project: Project, selection: Selection, dx: float, dy: float) -> Project:
    def shifted(point: Point) -> Point:
        return point[0] + dx, point[1] + dy

    positions, notes = project.diagram.positions, project.diagram.notes
    moved = project.with_positions({key: shifted(positions[key]) for key in selection.nodes})
    return moved.with_notes(
        {k: replace(notes[k], position=shifted(notes[k].position)) for k in selection.notes}
    )


def colour(project: Project, selection: Selection, chosen: str) -> Project:
    """An empty colour is the plain one."""
    diagram = project.diagram
    colours = {**diagram.colours, **dict.fromkeys(selection.nodes, chosen)}
    painted = replace(project, diagram=replace(diagram, colours={k: c for k, c in colours.items() if c}))
    return painted.with_notes({key: replace(diagram.notes[key], colour=chosen) for key in selection.notes})


def delete(project: Project, selection: Selection, weights: edits.Weights) -> Project:
    network = project.network
    if selection.nodes or selection.arcs:
        network = edits.remove(network, selection.nodes, selection.arcs, weights)
    return replace(
        project, network=network, diagram=project.diagram.without(selection.nodes, selection.notes)
    )


def extract(project: Project, selection: Selection, weights: edits.Weights) -> Project:
    """The selected nodes and notes as a project of their own."""
    others = Selection(
        nodes=frozenset(project.network.by_id) - selection.nodes,
        notes=frozenset(project.diagram.notes) - selection.notes,
    )
    part = delete(project, others, weights)
    return Project(part.network, part.diagram)


def duplicate(project: Project, part: Project, dx: float, dy: float) -> tuple[Project, Selection]:
    """As `insert`, for an extract of this project: the copies keep all their parents and their tables."""
    joined, added = insert(project, part, dx, dy)
    copies = joined.network.nodes[len(project.network) :]
    ids = {old: copy.id for old, copy in zip(part.network.by_id, copies, strict=True)}
    whole = (
        replace(copy, parents=tuple(ids.get(p, p) for p in node.parents), definition=node.definition)
        for node, copy in zip(map(project.network.by_id.__getitem__, ids), copies, strict=True)
    )
    return joined.with_network(joined.network.replacing(whole)), added


def insert(project: Project, part: Project, dx: float, dy: float) -> tuple[Project, Selection]:
    """Add a copy of `part`, shifted, with new ids and with names that do not collide."""
    ids = dict(zip(part.network.by_id, edits.unused_ids(project.network.by_id), strict=False))
    present, taken = project.network.positions, {*project.network.positions, *part.network.positions}
    labels = {node.label for node in project.network.nodes}
    labels_taken = labels | {node.label for node in part.network.nodes}
    copies = []
    for node in part.network.nodes:
        name = edits.unused_name(node.name, taken) if node.name in present else node.name
        title = edits.unused_name(node.title, labels_taken) if node.title in labels else node.title
        taken.add(name)
        labels_taken.add(title or name)
        column = node.column if name == node.name else ""  # one column has one node
        parents = tuple(ids[parent] for parent in node.parents)
        copies.append(
            replace(
                node, id=ids[node.id], name=name, title=title, parents=parents, column=column, state_keys=()
            )
        )
    old, new = project.diagram, part.diagram
    notes = dict(zip(edits.unused_ids(old.notes), new.notes.values(), strict=False))
    diagram = Diagram(
        {**old.positions, **{ids[key]: point for key, point in new.positions.items()}},
        {**old.colours, **{ids[key]: shade for key, shade in new.colours.items()}},
        {**old.notes, **notes},
    )
    added = Selection(nodes=frozenset(ids.values()), notes=frozenset(notes))
    joined = replace(project, network=Network([*project.network.nodes, *copies]), diagram=diagram)
    return move(joined, added, dx, dy), added
