"""A column's recipe in a few words."""

from typing import TYPE_CHECKING

from bnstudio.model.recipe import ColumnRecipe

if TYPE_CHECKING:
    from bnstudio.data.column import Column

_MOST_STATES = 30


def role_caption(recipe: ColumnRecipe) -> str:
    return recipe.role.capitalize() + (f": {recipe.reason}" if recipe.reason else "")


def kind_caption(recipe: ColumnRecipe) -> str:
    return recipe.kind.capitalize() + (
        f", {recipe.unit}" if recipe.kind == "measurement" and recipe.unit else ""
    )


def cuts_text(cuts: tuple[float, ...]) -> str:
    return ", ".join(repr(cut + 0.0).removesuffix(".0") for cut in cuts)


def states_caption(column: "Column") -> str:
    if not column.recipe.is_node:
        return ""
    if column.is_measurement:
        return f"cut at {cuts_text(column.cuts)}" if column.cuts else "one bin"
    states = column.states
    return ", ".join(states[:_MOST_STATES]) + (", …" if len(states) > _MOST_STATES else "")


def heading_lines(column: "Column") -> tuple[str, str, str]:
    """The name, what the column is, and what becomes of it."""
    recipe = column.recipe
    if not recipe.is_node:
        return column.name, recipe.role.capitalize(), recipe.reason
    kind = kind_caption(recipe)
    return column.name, f"Outcome · {kind}" if recipe.role == "outcome" else kind, states_caption(column)
