"""Reads the Bayesian Interchange Format."""

import math
import re
from dataclasses import replace

from bnstudio.errors import FormatError, ModelError
from bnstudio.formats.bif_syntax import Block, blocks, words
from bnstudio.formats.bif_tables import read_table
from bnstudio.model.network import Cycle, Network
from bnstudio.model.node import Node
from bnstudio.model.project import FARTHEST, Diagram, Point, Project
from bnstudio.model.table import MOST_CELLS, Table, check_shape
from bnstudio.wording import counted, quoted, suggestion

_TYPE = re.compile(r"\s*+type\s++discrete\s*+\[\s*+(\d{1,9})\s*+\]\s*+\{(.*)\}\s*+;?\s*+", re.DOTALL | re.I)
_FAMILY = re.compile(r'\(((?:[^|"]|"[^"]*+")*)(?:\|(.*))?\)', re.DOTALL)
_NUMBER = r"\s*+(-?\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?)\s*+"
_POSITION = re.compile(rf"\({_NUMBER},{_NUMBER}\)")
# A `default` row lets a few lines declare any number of cells.
_MOST_CELLS_IN_ALL = 2 * MOST_CELLS


def read(text: str) -> Project:
    found = list(blocks(text))
    if not found:
        raise FormatError("The file is empty.")
    variables: dict[str, tuple[Node, Block]] = {}
    for block in (block for block in found if block.keyword == "variable"):
        node = _read_variable(block, len(variables))
        if node.name in variables:
            raise block.error(f"The variable {quoted(node.name)} is declared twice.")
        variables[node.name] = node, block
    declared = {name: node for name, (node, _) in variables.items()}
    indices = {name: {state: i for i, state in enumerate(node.states)} for name, node in declared.items()}
    families: dict[str, tuple[list[str], Block]] = {}
    cells = 0
    for block in (block for block in found if block.keyword == "probability"):
        child, parents, size = _read_family(block, declared)
        if child in families:
            raise block.error(f"{quoted(child)} has a second probability block.")
        if (cells := cells + size) > _MOST_CELLS_IN_ALL:
            raise block.error(
                f"The tables hold more than {_MOST_CELLS_IN_ALL:,} cells, the limit for a file."
            )
        families[child] = parents, block
    nodes = dict(declared)
    for child, (parents, block) in families.items():
        node = declared[child]
        rows = read_table(block, child, len(node.states), {parent: indices[parent] for parent in parents})
        shape = [len(indices[name]) for name in (*parents, child)]
        table = (
            None if rows is None else Table(rows.reshape(shape), None, "needs_checking" in block.properties)
        )
        nodes[child] = Node(node.id, child, node.states, tuple(declared[name].id for name in parents), table)
    positions = {node.id: point for node, block in variables.values() if (point := _position(block))}
    about = next((block.properties for block in found if block.keyword == "network"), {})
    title, description, citation = (about.get(key, "") for key in ("title", "description", "citation"))
    blocks_of = {name: (block, families.get(name, ((), block))[1]) for name, (_, block) in variables.items()}
    return Project(_network(nodes, blocks_of), Diagram(positions), title, description, citation)


def _network(nodes: dict[str, Node], blocks_of: dict[str, tuple[Block, Block]]) -> Network:
    """`blocks_of` has each node's variable block and probability block, for the line of a fault."""
    described: dict[str, Node] = {}
    tables: dict[str, Block] = {}
    for name, (declaration, table) in blocks_of.items():
        try:
            node = _described(nodes[name], declaration)
        except ModelError as error:
            raise declaration.error(str(error)) from None
        if node.name in described:
            raise declaration.error(f"Two variables have the original name {quoted(node.name)}.")
        described[node.name], tables[node.name] = node, table
    try:
        return Network(described.values())
    except Cycle as cycle:
        last = max((tables[name] for name in cycle.names), key=lambda block: block.start)
        raise last.error(str(cycle)) from None


def _read_variable(block: Block, node_id: int) -> Node:
    name = block.head.strip('"')
    declared = _TYPE.match(block.body)
    if not declared:
        raise block.error(
            f"The variable {quoted(name)} needs one line such as: type discrete [ 2 ] {{ yes, no }};"
        )
    if stray := block.body[declared.end() :].partition("\n")[0].strip():
        raise block.error(f"{quoted(stray)} follows the states of {quoted(name)}.", declared.end())
    count = int(declared[1])
    states = [declared[2].strip()] if count == 1 and not set('",') & set(declared[2]) else words(declared[2])
    if len(states) != count:
        raise block.error(
            f"{quoted(name)} declares {counted(count, 'state')} but lists {len(states)}.", declared.start(1)
        )
    try:
        return Node(node_id, name, tuple(states))
    except ModelError as error:
        raise block.error(str(error)) from None


def _read_family(block: Block, declared: dict[str, Node]) -> tuple[str, list[str], int]:
    """The child, its parents, and the size of its table."""
    head = _FAMILY.fullmatch(block.head)
    sides = [side.strip() for side in head.groups("")] if head else []
    groups = [[side] if side in declared else words(side) for side in sides]
    names = [name for group in groups for name in group]
    if not names or (groups[1] and len(groups[0]) != 1):
        raise block.error("A probability block starts as: probability ( Child | Parent, Parent )")
    for name in names:
        if name not in declared:
            raise block.error(f"No variable {quoted(name)} is declared.{suggestion(name, declared)}")
    child, *parents = names
    if len(set(parents)) < len(parents):
        raise block.error(f"{quoted(child)} has the same parent twice.")
    if kind := block.properties.get("function"):
        raise block.error(f"{quoted(child)} is a noisy node (function {kind}), which BN Studio cannot read.")
    shape = [len(declared[name].states) for name in (*parents, child)]
    try:
        check_shape(shape, f"The table of {quoted(child)}")
    except ModelError as error:
        raise block.error(str(error)) from None
    return child, parents, math.prod(shape)


def _described(node: Node, block: Block) -> Node:
    """The node with the texts, and the real names, that our writer keeps in properties."""
    known = block.properties
    if not known:
        return node
    return replace(
        node,
        name=known.get("original_name") or node.name,
        states=tuple(known.get(f"original_state_{i}", state) for i, state in enumerate(node.states)),
        title=known.get("title", ""),
        description=known.get("description", ""),
    )


def _position(block: Block) -> Point | None:
    found = _POSITION.fullmatch(block.properties.get("position", ""))
    point = (float(found[1]), float(found[2])) if found else None
    return point if point and max(map(abs, point)) <= FARTHEST else None
