"""Completes a recipe from the data: the states of categories and the cut points of measurements."""

from collections.abc import Sequence
from dataclasses import replace

from bnstudio.data.binning import cut_points
from bnstudio.data.cases import MOST_STATES
from bnstudio.data.cells import Cells
from bnstudio.data.column import UNKNOWN, Column, missing_keys
from bnstudio.data.guessing import guessed
from bnstudio.data.spelling import in_natural_order, key_of
from bnstudio.errors import ModelError
from bnstudio.kernels.marks import Codes
from bnstudio.model.recipe import ColumnRecipe
from bnstudio.model.recipe_edits import without_values
from bnstudio.progress import Progress
from bnstudio.wording import quoted


def without_cuts(recipe: ColumnRecipe) -> ColumnRecipe:
    """Asking for its cut points to be worked out again, unless they are the user's."""
    binning = recipe.binning
    if binning.method == "given" or binning.cuts is None:
        return recipe
    return replace(recipe, binning=replace(binning, cuts=None))


def revised(old: Column, cells: Cells, wanted: ColumnRecipe, missing: tuple[str, ...]) -> Column:
    """After an edit, without what had been worked out from choices that no longer hold."""
    was = old.recipe
    is_reread = cells is not old.cells or missing != old.missing
    if not is_reread and wanted == was:
        return old
    if is_reread and not wanted.labels:
        before = guessed(was.heading, old.cells, old.missing)
        now = guessed(wanted.heading, cells, missing)
        if (wanted.kind, wanted.role, wanted.reason) == (before.kind, before.role, before.reason):
            wanted = replace(
                wanted, kind=now.kind, role=now.role, reason=now.reason, unit=wanted.unit or now.unit
            )
    if is_reread or (wanted.labels, wanted.blanks) != (was.labels, was.blanks):
        marked = missing_keys(missing) - missing_keys(old.missing)
        states = [state for state in wanted.states if key_of(state) not in marked]
        if states:
            texts = cells.as_texts
            places = Column(cells, wanted, missing).lookup(texts, states)
            reached = {p for i, p in enumerate(places) if texts.counts[i] or texts.texts[i] in cells.declared}
            states = [state for place, state in enumerate(states) if place in reached]
        wanted = without_cuts(replace(wanted, states=tuple(states)))
    return Column(cells, wanted, missing)


def settled(columns: Sequence[Column], earlier: Sequence[Column], progress: Progress) -> tuple[Column, ...]:
    """Those that are among the `earlier` columns stay as they are, unless their outcome has changed."""
    columns, done = list(columns), set(earlier)
    outcome, old_outcome = (
        next((c for c in cs if c.recipe.role == "outcome"), None) for cs in (columns, earlier)
    )
    if outcome and outcome not in done:
        place = columns.index(outcome)
        if earlier and not (old_outcome and old_outcome.cells is outcome.cells):
            outcome = replace(outcome, recipe=without_cuts(outcome.recipe))
        columns[place] = outcome = _settled(outcome, None)
    outcome_changed = bool(earlier) and _classes(outcome) != _classes(old_outcome)
    classes = outcome.codes() if outcome else None
    for place, column in enumerate(columns):
        progress.check()
        if column is outcome:
            continue
        if outcome_changed and column.is_measurement and column.recipe.binning.follows_outcome:
            column = replace(column, recipe=without_cuts(column.recipe))
        if column not in done:
            columns[place] = _settled(column, classes)
    return tuple(columns)


def _classes(outcome: Column | None) -> object:
    """All that decides which rows share an outcome."""
    return outcome and (outcome.cells, outcome.recipe.labels, outcome.recipe.blanks, set(outcome.states))


def _settled(column: Column, outcome: Codes | None) -> Column:
    recipe = column.recipe
    if recipe.role == "left out":
        recipe = without_values(recipe)
    elif recipe.role == "interventions":
        recipe = replace(without_cuts(recipe), kind="categories", states=())
    elif column.is_measurement:
        cuts = recipe.binning.cuts
        if cuts is None:
            cuts = cut_points(column.numbers(), recipe.binning, outcome)
        recipe = replace(recipe, states=(), binning=replace(recipe.binning, cuts=cuts))
    else:
        recipe = replace(without_cuts(recipe), states=_states(column))
    column = column if recipe == column.recipe else replace(column, recipe=recipe)
    if recipe.positive and recipe.positive not in column.states:
        column = replace(column, recipe=replace(recipe, positive=""))
    if recipe.is_node and not column.is_measurement:
        _ = column.own_lookup  # now, so that encoding is only a copy
    return column


def _states(column: Column) -> tuple[str, ...]:
    """The recipe's, then the source's declared ones, then any others that occur."""
    cells, states = column.cells.as_texts, column.recipe.states
    terms = column.terms(cells)
    if not states and 0 < len(cells.declared) <= MOST_STATES:
        by_text = dict(zip(cells.texts, terms, strict=True))
        states = tuple(dict.fromkeys(term.name for text in cells.declared if (term := by_text[text])))
    found = enumerate(zip(terms, column.lookup(cells, states), strict=True))
    new = {term.name for i, (term, place) in found if term and place == UNKNOWN and cells.counts[i]}
    if len(states) + len(new) > MOST_STATES:
        raise ModelError(
            f"{quoted(column.name)} has {len(states) + len(new):,} different values, and a node can have "
            f"{MOST_STATES} states. Make it a measurement, or leave it out."
        )
    return (*states, *in_natural_order(list(new)))
