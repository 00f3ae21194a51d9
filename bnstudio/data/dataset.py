"""A table of cases with the recipe that says what its cells mean."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.data.cells import Cells, Places
from bnstudio.data.column import Column
from bnstudio.data.guessing import guessed
from bnstudio.data.notes import column_notes
from bnstudio.data.raw_table import RawTable, Reading, distinct_headings, numbered_rows
from bnstudio.data.settling import revised, settled, without_cuts
from bnstudio.data.sources import read_sources
from bnstudio.data.spelling import Finder
from bnstudio.errors import ModelError
from bnstudio.model.recipe import ColumnRecipe, Recipe
from bnstudio.model.recipe_edits import set_role
from bnstudio.progress import UNWATCHED, Progress
from bnstudio.wording import counted, listed, quoted, suggestion


class Dataset:
    """An immutable table. `columns` has every column in the file's order, those left out too.

    A `Column` gives what a preview shows: `recipe`, `text(row)`, `is_missing(row)`, `values`, `states`,
    `missing_count`, `numbers()`, `cuts` and `suspects`. Only `with_recipe` ever goes back to the file.
    """

    def __init__(
        self,
        table: RawTable,
        recipe: Recipe,
        columns: Sequence[Column],
        progress: Progress = UNWATCHED,
        earlier: Sequence[Column] = (),
    ) -> None:
        self.table = table
        self.columns = settled(columns, earlier, progress)
        self.recipe = replace(recipe, columns=tuple(column.recipe for column in self.columns))
        # What higher layers work out from this value, such as its cases.
        self.derived: dict[str, Any] = {}

    def __len__(self) -> int:
        return len(self.table.lines)

    def __repr__(self) -> str:
        return f"<Dataset of {counted(self.rows, 'row')} and {counted(len(self.columns), 'column')}>"

    @property
    def rows(self) -> int:
        return len(self)

    @property
    def names(self) -> list[str]:
        """Of every column, those left out too."""
        return [column.name for column in self.columns]

    @property
    def lines(self) -> Places:
        """The line of its file on which each row starts, from 1."""
        return self.table.lines

    @property
    def readings(self) -> tuple[Reading, ...]:
        """For each file, the choices that were used, its sheets and its first lines. Empty for a frame."""
        return self.table.readings

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences for the user on what was skipped, left out, assumed or suspected."""
        return self.find_notes()

    def find_notes(self, progress: Progress = UNWATCHED) -> tuple[str, ...]:
        """`notes`, which take a while the first time for a large table."""
        if "notes" not in self.derived:
            self.derived["notes"] = (*self.table.notes, *column_notes(self.table, self.columns, progress))
        return tuple(self.derived["notes"])

    @cached_property
    def _finders(self) -> tuple[Finder, Finder]:
        return Finder(self.names), Finder(self.table.headings)

    def find(self, name: str) -> int | None:
        """The place of the column with that name or heading: exactly, or else ignoring case and spaces."""
        return next((place for finder in self._finders if (place := finder.place(name)) is not None), None)

    def column(self, name: str) -> Column:
        place = self.find(str(name))
        if place is None:
            hint = suggestion(str(name), self.names) or f" Its columns are {listed(map(quoted, self.names))}."
            raise ModelError(f"The table has no column called {quoted(str(name))}.{hint}")
        return self.columns[place]

    def with_recipe(self, recipe: Recipe, progress: Progress = UNWATCHED) -> "Dataset":
        """After an edit of `recipe`. Take the result's own recipe for the next edit: it is complete again.

        The files are read again only if `sources` changed, and only changed columns are redone.
        """
        if recipe == self.recipe:
            return self
        table = self.table
        has_new_heading = len(recipe.sources) > 1 and recipe.study_column != self.recipe.study_column
        if recipe.sources != self.recipe.sources or has_new_heading:
            table = read_sources(recipe.sources, recipe.study_column, progress)
        wanted = {column.heading: column for column in recipe.columns}
        before = {column.recipe.heading: column for column in self.columns}
        columns = []
        for heading, cells in zip(table.headings, table.columns, strict=True):
            progress.check()
            choices = wanted.get(heading) or guessed(heading, cells, recipe.missing)
            if heading in before:
                columns.append(revised(before[heading], cells, choices, recipe.missing))
            else:
                columns.append(Column(cells, choices, recipe.missing))
        return Dataset(table, recipe, columns, progress, self.columns)

    def with_roles(
        self,
        outcome: str | None = None,
        interventions: str | None = None,
        ignore: Iterable[str] = (),
        progress: Progress = UNWATCHED,
    ) -> "Dataset":
        """Roles that are not named stay as they are."""
        ignored = {self.column(name).name for name in ([ignore] if isinstance(ignore, str) else ignore)}
        outcome, interventions = (
            None if n is None else self.column(n).name for n in (outcome, interventions)
        )
        if outcome is None and interventions is None and not ignored:
            return self
        for name in filter(None, (outcome, interventions)):
            if name in ignored or outcome == interventions:
                raise ModelError(
                    f"{quoted(name)} can be only one of the outcome, the interventions and ignored."
                )
        columns = (
            replace(c, role="left out", reason="") if c.name in ignored else c for c in self.recipe.columns
        )
        recipe = replace(self.recipe, columns=tuple(columns))
        if outcome is not None:
            recipe = set_role(recipe, outcome, "outcome")
        if interventions is not None:
            recipe = set_role(recipe, interventions, "interventions")
        return self.with_recipe(recipe, progress)

    def of_rows(self, rows: Sequence[int] | Places, progress: Progress = UNWATCHED) -> "Dataset":
        """Some rows, by place or by mask. Categories keep their states, and cut points that the user did
        not give are worked out from these rows alone, as a fold of a cross-validation needs."""
        chosen = np.asarray(rows)
        table = self.table.of_rows(chosen if len(chosen) else chosen.astype(int))
        columns = [
            Column(cells, without_cuts(column.recipe), column.missing)
            for cells, column in zip(table.columns, self.columns, strict=True)
        ]
        return Dataset(table, self.recipe, columns, progress)


def dataset_of(cases: Cases) -> Dataset:
    """Simulated cases as a table, with their nodes' states as they are."""
    names = [node.name for node in cases.nodes]
    recipes = [ColumnRecipe(node.name, node.name, states=node.states) for node in cases.nodes]
    # Adding one wraps MISSING round to 0, the empty text.
    cells = [
        Cells(("", *node.states), codes, declared=node.states)
        for node, codes in zip(cases.nodes, cases.codes + np.uint8(1), strict=True)
    ]
    if len(cases.set_in):
        heading = distinct_headings([*names, "Intervention"], [])[-1]
        recipes.append(ColumnRecipe(heading, heading, role="interventions"))
        cells.append(Cells(("", *names), cases.set_in + 1, declared=tuple(names)))
    table = RawTable(tuple(recipe.heading for recipe in recipes), tuple(cells), numbered_rows(cases.rows))
    return Dataset(table, Recipe(missing=()), [Column(c, r, ()) for c, r in zip(cells, recipes, strict=True)])
