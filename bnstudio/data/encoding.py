"""A table as cases over new nodes, one for each column that is used."""

from collections.abc import Mapping

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.data.dataset import Dataset
from bnstudio.errors import FormatError, ModelError
from bnstudio.kernels.marks import Shorts
from bnstudio.model.node import Node
from bnstudio.progress import UNWATCHED, Progress
from bnstudio.wording import quoted, suggestion

_MOST_SETTABLE = np.iinfo(np.int16).max


def encode(dataset: Dataset, progress: Progress = UNWATCHED) -> Cases:
    """The nodes have ids from 0 in the order of the columns, and no arcs or tables. The result is shared."""
    if "cases" not in dataset.derived:
        dataset.derived["cases"] = _encode(dataset, progress)
    cases: Cases = dataset.derived["cases"]
    return cases


def _encode(dataset: Dataset, progress: Progress) -> Cases:
    places = [place for place, column in enumerate(dataset.columns) if column.recipe.is_node]
    if not places:
        raise ModelError(" ".join(["Every column of the table is left out.", *dataset.notes]))
    nodes, codes = [], np.empty((len(places), dataset.rows), np.uint8)
    for v, place in enumerate(places):
        progress.check()
        column = dataset.columns[place]
        if not column.states or (
            column.is_measurement and not column.cuts and column.missing_count == len(dataset)
        ):
            what = "numbers" if column.is_measurement else "values"
            raise ModelError(f"The column {quoted(column.name)} has no {what}. Leave it out.")
        nodes.append(Node(v, column.name, column.states, bins=column.bins, column=column.recipe.heading))
        codes[v] = column.codes()
    return Cases(tuple(nodes), codes, interventions(dataset, {place: v for v, place in enumerate(places)}))


def interventions(dataset: Dataset, node_of_column: Mapping[int, int]) -> Shorts:
    """`Cases.set_in`. To set a column that is no node is, for the nodes, to set nothing."""
    column = next((column for column in dataset.columns if column.recipe.role == "interventions"), None)
    if column is None:
        return np.empty(0, np.int16)
    cells = column.cells.as_texts
    nodes = np.full(len(cells.texts), -1, np.int16)
    for text, term in enumerate(column.terms(cells)):
        if not term or not cells.counts[text]:
            continue
        place = None if term.key == "0" and not cells.declared else dataset.find(term.text)
        if place is None and (term.is_marker or term.key in ("0", "none")):
            continue
        if place is None and term.key.isdecimal() and 0 < float(term.key) <= len(dataset.columns):
            place = int(term.key) - 1
        if place is None or dataset.columns[place] is column:
            where = dataset.table.place(cells.first_row(text))
            raise FormatError(
                f"{quoted(column.name)} has {quoted(term.name)} in {where}, which is neither the name nor "
                f"the number of another column.{suggestion(term.name, dataset.names)}"
            )
        if (node := node_of_column.get(place, -1)) > _MOST_SETTABLE:
            raise ModelError(f"Interventions can set only the first {_MOST_SETTABLE:,} nodes.")
        nodes[text] = node
    return nodes.take(cells.codes)
