"""What a preview shows of a column: its cells' states, its histogram, and how its values meet a node."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from bnstudio.data.binning import mdl_cuts
from bnstudio.data.column import Column, Value
from bnstudio.data.dataset import Dataset
from bnstudio.data.matching import Stranger
from bnstudio.data.spelling import Finder, key_of
from bnstudio.kernels.marks import MISSING, Floats, Ints
from bnstudio.model.node import Node

_BARS, _MOST_GROUPS = 36, 5
# Numbers further than this many interquartile ranges beyond a quartile would squeeze the rest into one bar.
_FAR = 6


class Histogram(NamedTuple):
    """`counts` has a row for each of `groups`, which are the outcome's states; one row if there are none."""

    edges: Floats
    counts: Ints
    groups: tuple[str, ...]
    outside: int
    is_whole: bool


class Summary(NamedTuple):
    """`is_fallback` says that binning against the outcome found no cut."""

    missing: int
    values: tuple[Value, ...]
    histogram: Histogram | None
    is_fallback: bool = False


class Pairing(NamedTuple):
    """A labelled value, made of `texts`, and its state in a node: None if it has none, empty if blanked."""

    value: str
    texts: tuple[str, ...]
    rows: int
    state: str | None


def label_at(column: Column, row: int) -> str:
    """The state of a cell, if a label made it differ from what the file says."""
    if column.is_measurement or not (column.recipe.labels and column.recipe.is_node):
        return ""
    cells = column.cells.as_texts
    text = int(cells.codes[row])
    place = column.own_lookup[text]
    return (
        "" if place == MISSING or key_of(column.states[place]) == cells.keys[text] else column.states[place]
    )


def suspicions(dataset: Dataset) -> dict[str, Column]:
    """The notes on suspected codes for a missing value, each with the column that it is about."""
    notes = [note for note in dataset.notes if note.endswith("for a missing value.")]
    suspected = (column for column in dataset.columns if column.suspects)
    return dict(zip(notes, suspected, strict=False))


def summary(dataset: Dataset, column: Column) -> Summary:
    if not column.is_measurement:
        return Summary(column.missing_count, column.values, None)
    outcome = next((c for c in dataset.columns if c.recipe.role == "outcome" and c is not column), None)
    follows = outcome if column.recipe.binning.follows_outcome and column.cuts else None
    is_fallback = follows is not None and not mdl_cuts(column.numbers(), follows.codes())
    return Summary(column.missing_count, (), _histogram(column, outcome), is_fallback)


def _histogram(column: Column, outcome: Column | None) -> Histogram | None:
    numbers = column.numbers()
    known = np.isfinite(numbers)
    if not len(numbers := numbers[known]):
        return None
    first, third = np.quantile(numbers, [0.25, 0.75])
    reach = _FAR * (third - first) or np.inf
    near = numbers[(numbers >= first - reach) & (numbers <= third + reach)]
    low, high = float(min([near.min(), *column.cuts])), float(max([near.max(), *column.cuts]))
    is_whole = not (numbers % 1).any() and max(-low, high) < 1e14
    if is_whole:  # each bar takes equally many whole numbers, or the bars would form a comb
        low, step = np.floor(low), (high - np.floor(low)) // _BARS + 1
        edges = low + step * np.arange((high - low) // step + 2)
    else:
        edges = np.linspace(low, max(high, low + abs(low) * 1e-6), _BARS + 1)
    groups, members = tuple[str, ...](), [numbers]
    if outcome:
        codes, groups = outcome.codes()[known], outcome.states[:_MOST_GROUPS]
        members = [numbers[codes == state] for state in range(len(groups))]
        if len(rest := numbers[codes >= len(groups)]):
            members.append(rest)
            groups += ("others" if len(outcome.states) > _MOST_GROUPS else "missing",)
    counts = np.array([np.histogram(member, edges)[0] for member in members])
    return Histogram(edges, counts, groups, len(numbers) - int(counts.sum()), is_whole)


def pairings(column: Column, node: Node, strangers: tuple[Stranger, ...]) -> list[Pairing]:
    """Those without a state first. Numbers that fall into the node's own intervals are not listed."""
    if node.bins and column.is_measurement:
        return []
    matches = {value: state for value, state in column.recipe.matches if state in node.states}
    unknown, finder = {key_of(stranger.value) for stranger in strangers}, Finder(node.states)
    texts: dict[str, list[str]] = {}
    rows = Counter[str]()
    for value in column.values:
        texts.setdefault(value.state or value.text, []).append(value.text)
        rows[value.state or value.text] += value.rows
    blanked, found = {value.text for value in column.values if value.state is None}, []
    for name, members in texts.items():
        place = finder.place(name)
        state = "" if name in blanked else matches.get(name, None if place is None else node.states[place])
        if state is not None or key_of(name) in unknown:
            found.append(Pairing(name, tuple(members), rows[name], state))
    return sorted(found, key=lambda pairing: pairing.state is not None)
