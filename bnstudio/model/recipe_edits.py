"""What a user can change in a recipe. Each edit gives a new recipe, for `Dataset.with_recipe`.

A column goes by its `name`, and a value by its text as `Column.values` lists it.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from bnstudio.errors import ModelError
from bnstudio.model.recipe import Binning, ColumnRecipe, Kind, Method, Recipe, Role, Source
from bnstudio.wording import quoted


def _changed(recipe: Recipe, column: str, /, **changes: Any) -> Recipe:
    columns = list(recipe.columns)
    columns[recipe.place(column)] = replace(recipe.column(column), **changes)
    return replace(recipe, columns=tuple(columns))


def set_reading(recipe: Recipe, file: int = 0, **choices: Any) -> Recipe:
    """Change fields of one `Source`: sheet, header, separator, decimal, encoding, study or path."""
    sources = list(recipe.sources)
    sources[file] = replace(sources[file], **choices)
    return replace(recipe, sources=tuple(sources))


def append_file(recipe: Recipe, path: str | os.PathLike[str]) -> Recipe:
    if not recipe.sources:
        raise ModelError("A file can be appended only to a table that came from a file.")
    return replace(recipe, sources=(*recipe.sources, Source(os.path.abspath(path))))


def remove_file(recipe: Recipe, file: int) -> Recipe:
    if len(recipe.sources) < 2:
        raise ModelError("The only file of a table cannot be removed.")
    return replace(recipe, sources=recipe.sources[:file] + recipe.sources[file + 1 :])


def set_missing(recipe: Recipe, markers: Iterable[str]) -> Recipe:
    return replace(recipe, missing=tuple(dict.fromkeys(filter(None, map(str.strip, markers)))))


def rename(recipe: Recipe, column: str, name: str) -> Recipe:
    return _changed(recipe, column, name=name.strip())


def set_kind(recipe: Recipe, column: str, kind: Kind) -> Recipe:
    if recipe.column(column).kind == kind:
        return recipe
    return _changed(recipe, column, kind=kind, states=(), labels=(), positive="", binning=Binning())


def set_role(recipe: Recipe, column: str, role: Role) -> Recipe:
    """An earlier outcome becomes a used column, and an earlier column of interventions is left out."""
    if role == "outcome" and recipe.outcome:
        recipe = _changed(recipe, recipe.outcome.name, role="used")
    if role == "interventions" and recipe.interventions:
        recipe = _changed(recipe, recipe.interventions.name, role="left out")
    return _changed(recipe, column, role=role, reason="")


def without_values(column: ColumnRecipe) -> ColumnRecipe:
    """All that a recipe may hold of a column that is left out."""
    return ColumnRecipe(
        column.heading, column.name, column.kind, column.role, column.reason, unit=column.unit
    )


def label_values(recipe: Recipe, column: str, values: Iterable[str], label: str) -> Recipe:
    """Make these values the state `label`: one to name it, several to merge them.

    In a measurement the label is a number, which the values then stand for.
    """
    old, label, values = recipe.column(column), label.strip(), list(values)
    labels = dict(old.labels)
    before = {labels.get(value, value) for value in values}
    labels.update(dict.fromkeys(values, label))
    # The new state goes where the first of the old ones was. The dataset drops those left without a value.
    states = list(old.states)
    if states and label not in states:
        states.insert(next((i for i, state in enumerate(states) if state in before), len(states)), label)
    return _changed(
        recipe,
        column,
        labels=tuple((value, new) for value, new in labels.items() if value != new),
        states=tuple(states),
        blanks=tuple(value for value in old.blanks if value not in values),
        positive=label if old.positive in before - set(labels.values()) else old.positive,
    )


def blank_values(recipe: Recipe, column: str, values: Iterable[str], blank: bool = True) -> Recipe:
    """Take these values as missing, or with `blank=False` take them back."""
    values = list(values)
    kept = [value for value in recipe.column(column).blanks if value not in values]
    return _changed(recipe, column, blanks=tuple(kept + values if blank else kept))


def order_states(recipe: Recipe, column: str, states: Sequence[str]) -> Recipe:
    if sorted(states) != sorted(recipe.column(column).states):
        raise ModelError(f"A new order must list each state of {quoted(column)} once.")
    return _changed(recipe, column, states=tuple(states))


def set_positive(recipe: Recipe, column: str, state: str) -> Recipe:
    """The state that counts as the event; an empty name for none."""
    old = recipe.column(column)
    if state and old.kind == "categories" and state not in old.states:
        raise ModelError(f"{quoted(column)} has no state {quoted(state)}.")
    return _changed(recipe, column, positive=state)


def set_unit(recipe: Recipe, column: str, unit: str) -> Recipe:
    return _changed(recipe, column, unit=unit.strip())


def set_binning(recipe: Recipe, column: str, method: Method, count: int | None = None) -> Recipe:
    """Changing to "given" keeps the present cut points."""
    old = recipe.column(column).binning
    cuts = (old.cuts or ()) if method == "given" else None
    return _changed(recipe, column, binning=Binning(method, old.count if count is None else count, cuts))


def set_cuts(recipe: Recipe, column: str, cuts: Iterable[float]) -> Recipe:
    count = recipe.column(column).binning.count
    return _changed(recipe, column, binning=Binning("given", count, tuple(sorted(set(map(float, cuts))))))


def match_column(recipe: Recipe, column: str, node: str) -> Recipe:
    """Use the column for that node of an existing network; with an empty name, match it by its own."""
    for other in recipe.columns:
        if node and other.node == node and other.name != column:
            recipe = _changed(recipe, other.name, node="", matches=())
    if node and not recipe.column(column).is_node:
        recipe = set_role(recipe, column, "used")
    return _changed(recipe, column, node=node, matches=())


def match_value(recipe: Recipe, column: str, value: str, state: str) -> Recipe:
    """Take a value as that state of the column's node; with an empty name, match it by its own."""
    if not recipe.column(column).is_node:
        recipe = set_role(recipe, column, "used")
    matches = {**dict(recipe.column(column).matches), value: state}
    return _changed(recipe, column, matches=tuple(pair for pair in matches.items() if pair[1]))
