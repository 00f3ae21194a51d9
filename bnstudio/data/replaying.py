"""Applies a recipe to other files than those that it was made for, and says what does not fit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bnstudio.data.column import Column
from bnstudio.data.dataset import Dataset
from bnstudio.data.guessing import guessed
from bnstudio.data.raw_table import RawTable, TableRefused, distinct_headings
from bnstudio.data.sources import read_sources
from bnstudio.data.spelling import Finder
from bnstudio.errors import FileError, FormatError
from bnstudio.model.recipe import ColumnRecipe, Recipe, Source
from bnstudio.progress import Progress
from bnstudio.wording import listed, quoted


def reread(
    recipe: Recipe, paths: Sequence[str], choices: dict[str, Any], progress: Progress
) -> tuple[tuple[Source, ...], RawTable]:
    """Read the files as the recipe's were read, or afresh if that finds more of its columns."""
    if not paths:
        raise FileError("This recipe was made for a data frame, so it names no file to read.")
    own = {source.path: source for source in recipe.sources}
    model = replace(recipe.sources[0], study="") if recipe.sources else Source("")
    alike = [own.get(path) or replace(model, path=path) for path in paths]
    plain = [Source(source.path, decimal=source.decimal, study=source.study) for source in alike]
    ways = (plain, [replace(s, sheet=a.sheet) for s, a in zip(plain, alike, strict=True)], alike)
    is_own = all(path in own for path in paths)
    attempts = dict.fromkeys(
        tuple(replace(source, **choices) for source in way)
        for way in (ways[::-1] if is_own or model.header is not None else (ways[1], ways[0], ways[2]))
    )
    read: list[tuple[float, tuple[Source, ...], RawTable]] = []
    refusals = []
    for sources in attempts:
        try:
            table = read_sources(sources, recipe.study_column, progress)
        except TableRefused as refusal:
            refusals.append(refusal)
            continue
        found = sum(column is not None for column in _paired(table, recipe))
        # Any bytes pass for Windows-1252, so the encoding that the user chose is the better guess.
        is_doubtful = (
            model.encoding and not sources[0].encoding and table.readings[0].source.encoding == "cp1252"
        )
        read.append((found - 0.5 if is_doubtful else found, sources, table))
        if read[-1][0] == len(recipe.every_column):
            break
    if not read:
        raise refusals[-1]
    return max(read, key=lambda attempt: attempt[0])[1:]


def _paired(table: RawTable, recipe: Recipe) -> list[ColumnRecipe | None]:
    """The recipe of each of the table's columns."""
    paired: list[ColumnRecipe | None] = [None] * len(table.headings)
    finder, headings = Finder(table.headings), set(table.headings)
    known = (column for column in recipe.every_column if column.reason != "not in the recipe")
    waiting = sorted(known, key=lambda column: column.heading not in headings)
    for field in ("heading", "name"):
        unpaired = []
        for column in waiting:
            place = finder.place(getattr(column, field))
            if place is None or paired[place]:
                unpaired.append(column)
            else:
                paired[place] = column
        waiting = unpaired
    return paired


def replayed(table: RawTable, recipe: Recipe, progress: Progress) -> Dataset:
    paired = _paired(table, recipe)
    if not any(paired):
        raise FormatError(
            f"The table has none of the recipe's columns. It has {listed(map(quoted, table.headings), 6)}; "
            f"the recipe is for {listed((quoted(column.heading) for column in recipe.every_column), 6)}."
        )
    names = [column.name for column in paired if column]
    others = [heading for heading, column in zip(table.headings, paired, strict=True) if not column]
    spare_names = iter(distinct_headings(names + others, [])[len(names) :])
    columns: list[Column] = []
    for heading, cells, known in zip(table.headings, table.columns, paired, strict=True):
        progress.report(len(columns) / len(paired))
        if known:
            choices = replace(known, heading=heading)
        else:
            guess = guessed(heading, cells, recipe.missing)
            choices = replace(guess, name=next(spare_names), role="left out", reason="not in the recipe")
        columns.append(Column(cells, choices, recipe.missing))
    notes, present = [], set(names)
    lacking = (c for c in recipe.every_column if c.name not in present and not c.reason)
    recipe = replace(recipe, columns=(), absent=tuple(lacking))
    dataset = Dataset(table, recipe, columns, progress)
    if absent := [quoted(c.heading) for c in recipe.absent if c.role != "left out"]:
        notes.append(f"The table lacks these columns of the recipe: {listed(absent)}.")
    for known, column in zip(paired, dataset.columns, strict=True):
        if known and known.states and (new := column.recipe.states[len(known.states) :]):
            notes.append(
                f"{quoted(known.name)} has values that the recipe lacks: {listed(map(quoted, new))}."
            )
    return Dataset(
        replace(table, notes=(*table.notes, *notes)), recipe, dataset.columns, progress, dataset.columns
    )
