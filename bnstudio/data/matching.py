"""A table as cases over the nodes of an existing network."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bnstudio.data.cases import MOST_STATES, Cases
from bnstudio.data.cells import Cells
from bnstudio.data.column import UNKNOWN, Column, binned, translated
from bnstudio.data.dataset import Dataset
from bnstudio.data.encoding import interventions
from bnstudio.data.spelling import Finder, key_of
from bnstudio.errors import Mismatch, ModelError
from bnstudio.kernels.marks import MISSING, Codes
from bnstudio.model.bins import NO_STATE
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.progress import UNWATCHED, Progress
from bnstudio.wording import counted, listed, quoted


class Stranger(NamedTuple):
    """A value that its node does not know, how many rows hold it, and the first of them."""

    value: str
    rows: int
    first_row: int


@dataclass(frozen=True)
class MatchReport:
    """All by name. `columns` and `unmatched` have nodes as keys; `unused` is columns and `absent` nodes."""

    columns: dict[str, str]
    unmatched: dict[str, tuple[Stranger, ...]]
    unused: tuple[str, ...]
    absent: tuple[str, ...]

    @property
    def notes(self) -> list[str]:
        parts = {"The network has no node for": self.unused, "The table has no column for": self.absent}
        return [f"{start} {listed(map(quoted, names))}." for start, names in parts.items() if names]


def matched_columns(dataset: Dataset, network: Network) -> dict[str, str]:
    """The name of each node's column, by the node's name. No cell is looked at."""
    return {network.nodes[v].name: dataset.columns[p].name for v, p in _pairs(dataset, network).items()}


def match_report(dataset: Dataset, network: Network, *, skip: Iterable[str] = ()) -> MatchReport:
    """What `encode_for` would do, without refusing anything. Nodes in `skip` are not mentioned."""
    pairs, skipped = _pairs(dataset, network), set(map(network.position, skip))
    columns, unmatched = {}, {}
    for v, place in sorted(pairs.items()):
        node, column = network.nodes[v], dataset.columns[place]
        if v not in skipped:
            columns[node.name] = column.name
            if len(node.states) <= MOST_STATES and (strangers := _matched(column, node)[1]):
                unmatched[node.name] = tuple(strangers)
    taken = set(pairs.values())
    unused = (c.name for place, c in enumerate(dataset.columns) if place not in taken and c.recipe.is_node)
    absent = (node.name for v, node in enumerate(network.nodes) if v not in pairs and v not in skipped)
    return MatchReport(columns, unmatched, tuple(unused), tuple(absent))


def encode_for(
    dataset: Dataset, network: Network, *, skip: Iterable[str] = (), progress: Progress = UNWATCHED
) -> Cases:
    """A node that has no column, or is named in `skip`, is missing in every row."""
    pairs, skipped = _pairs(dataset, network), set(map(network.position, skip))
    if not pairs:
        raise Mismatch(
            f"No column of the table matches a node. It has {listed(map(quoted, dataset.names), 6)}; "
            f"the nodes are {listed(map(quoted, network.names), 6)}."
        )
    codes = np.full((len(network.nodes), dataset.rows), MISSING, np.uint8)
    for v, node in enumerate(network.nodes):
        progress.check()
        if len(node.states) > MOST_STATES:
            raise ModelError(f"{quoted(node.name)} has more than {MOST_STATES} states, the limit for tables.")
        if v in pairs and v not in skipped:
            column = dataset.columns[pairs[v]]
            codes[v], strangers = _matched(column, node)
            if strangers:
                raise _refusal(dataset, column, node, strangers)
    return Cases(network.nodes, codes, interventions(dataset, {place: v for v, place in pairs.items()}))


def _refusal(dataset: Dataset, column: Column, node: Node, strangers: list[Stranger]) -> Mismatch:
    first, *others = strangers
    more = f" Nor does it know {listed((quoted(other.value) for other in others), 5)}." if others else ""
    where = dataset.table.place(first.first_row)
    return Mismatch(
        f"The column {quoted(column.name)} has {quoted(first.value)} in {where} "
        f"({counted(first.rows, 'row')} in all), which the node {quoted(node.name)} does not know.{more} "
        f"Its states are {listed(map(quoted, node.states), 30)}."
    )


def _pairs(dataset: Dataset, network: Network) -> dict[int, int]:
    """The place of each node's column, by the node's place. Surer matches are made first."""
    free = {p: c.recipe for p, c in enumerate(dataset.columns) if c.recipe.is_node or c.recipe.reason}
    pairs: dict[int, int] = {}

    def pair(places: Iterable[tuple[int, int | None]]) -> None:
        for place, v in list(places):
            if v is not None and v not in pairs:
                pairs[v] = place
                del free[place]

    pair((place, network.positions.get(recipe.node)) for place, recipe in free.items())
    made_from = {node.column: v for v, node in reversed(list(enumerate(network.nodes)))}
    pair((place, made_from.get(recipe.heading)) for place, recipe in free.items())
    pair((place, network.positions.get(recipe.name)) for place, recipe in free.items())
    if free and len(pairs) < len(network.nodes):
        for finder in (Finder(network.names), Finder(node.title for node in network.nodes)):
            pair((place, finder.place(recipe.name)) for place, recipe in free.items())
            pair((place, finder.place(recipe.heading)) for place, recipe in free.items())
    return pairs


def _matched(column: Column, node: Node) -> tuple[Codes, list[Stranger]]:
    """Each row's state, and the values that have none, in the order in which they come."""
    by_number = node.bins is not None and column.is_measurement
    cells = column.cells if by_number else column.cells.as_texts
    lookup = _lookup(column, cells, node)
    if node.bins is None:
        codes = translated(cells.codes, [MISSING if place == UNKNOWN else place for place in lookup])
        return codes, _strangers(column, cells, lookup)
    unit = column.recipe.unit or node.bins.unit
    measured = Column(cells, replace(column.recipe, kind="measurement", unit=unit), column.missing)
    measured = column if by_number and unit == column.recipe.unit else measured
    is_named = [place not in (UNKNOWN, MISSING) for place in lookup]
    for text, number in enumerate(measured.text_numbers.tolist()):
        if not math.isnan(number) and (by_number or not is_named[text]):
            lookup[text], is_named[text] = MISSING, False
        elif by_number and lookup[text] == UNKNOWN:  # the dataset's notes say that it is taken as missing
            lookup[text] = MISSING
    intervals = binned(measured.numbers(), node.bins.cuts)
    states = [MISSING if state == NO_STATE else state for state in node.bins.states]
    codes = translated(intervals, states + [MISSING] * (256 - len(states)))
    if any(is_named):
        named = translated(cells.codes, [MISSING if place == UNKNOWN else place for place in lookup])
        codes = np.where(named != MISSING, named, codes)
    strangers = _strangers(column, cells, lookup)
    if NO_STATE in node.bins.states and len(
        rows := np.flatnonzero((intervals != MISSING) & (codes == MISSING))
    ):
        strangers.append(Stranger(column.text(int(rows[0])), len(rows), int(rows[0])))
    return codes, strangers


def _lookup(column: Column, cells: Cells, node: Node) -> list[int]:
    lookup = column.lookup(cells, node.states)
    if matches := [(value, state) for value, state in column.recipe.matches if state in node.states]:
        for text, place in enumerate(column.lookup(cells, [value for value, _ in matches])):
            if place not in (UNKNOWN, MISSING):
                lookup[text] = node.states.index(matches[place][1])
    return lookup


def _strangers(column: Column, cells: Cells, lookup: list[int]) -> list[Stranger]:
    if UNKNOWN not in lookup:
        return []
    used, first_rows = np.unique(cells.codes, return_index=True)
    terms, found = column.terms(cells), dict[str, Stranger]()
    for first_row, text in sorted(zip(first_rows.tolist(), used.tolist(), strict=True)):
        if lookup[text] == UNKNOWN and (term := terms[text]):
            known = found.get(key_of(term.name), Stranger(term.name, 0, first_row))
            found[key_of(term.name)] = known._replace(rows=known.rows + int(cells.counts[text]))
    return list(found.values())
