"""Edits of a recipe as the table preview makes them: several columns at once, and lists as they are typed."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from bnstudio.document.cells import parse_measurement
from bnstudio.model import recipe_edits
from bnstudio.model.recipe import Recipe

ColumnEdit = Callable[[Recipe, str], Recipe]


def for_columns(recipe: Recipe, places: Collection[int], edit: ColumnEdit) -> Recipe:
    """With several places, each is edited apart from the rest, so that thousands take no longer each."""
    if len(places) == 1:
        return edit(recipe, recipe.columns[next(iter(places))].name)
    columns = list(recipe.columns)
    for place in places:
        [columns[place]] = edit(Recipe(columns=(columns[place],)), columns[place].name).columns
    return replace(recipe, columns=tuple(columns))


def split_list(text: str) -> list[str]:
    """Commas part the items, unless there is a semicolon, which leaves commas free to be decimal marks.

    >>> split_list("NA, not done"), split_list("4,5; 7")
    (['NA', 'not done'], ['4,5', '7'])
    """
    return list(filter(None, map(str.strip, text.split(";" if ";" in text else ","))))


def join_list(items: Sequence[str]) -> str:
    """
    >>> join_list(["NA", "?"]), join_list(["0,0"])
    ('NA, ?', '0,0;')
    """
    if any("," in item for item in items):
        return "; ".join(items) + (";" if len(items) == 1 else "")
    return ", ".join(items)


def type_cuts(recipe: Recipe, column: str, text: str) -> Recipe:
    words = (word for item in split_list(text) for word in re.split(r"\s+", item))
    return recipe_edits.set_cuts(recipe, column, map(parse_measurement, words))


def type_blanks(recipe: Recipe, column: str, text: str) -> Recipe:
    cleared = recipe_edits.blank_values(recipe, column, recipe.column(column).blanks, blank=False)
    return recipe_edits.blank_values(cleared, column, split_list(text))


def relabel(recipe: Recipe, column: str, values: Sequence[str], label: str) -> Recipe:
    """An empty label gives each value its own name back."""
    if label.strip():
        return recipe_edits.label_values(recipe, column, values, label)
    for value in values:
        recipe = recipe_edits.label_values(recipe, column, [value], value)
    return recipe


def release(recipe: Recipe, column: str) -> Recipe:
    """Take a column from its node. One that feeds it by its own name has to be left out for that."""
    if recipe.column(column).node not in ("", column):
        return recipe_edits.match_column(recipe, column, "")
    return recipe_edits.set_role(recipe, column, "left out")
