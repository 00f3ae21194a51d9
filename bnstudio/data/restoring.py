"""The dataset for a recipe that an edit, undo or redo has arrived at."""

import os
from collections.abc import Sequence

from bnstudio.data.column import Column
from bnstudio.data.dataset import Dataset
from bnstudio.data.raw_table import RawTable, numbered_rows
from bnstudio.data.reading import read_table
from bnstudio.model.recipe import Recipe
from bnstudio.progress import Progress


def edited(dataset: Dataset | None, recipe: Recipe, progress: Progress) -> Dataset:
    """The files are read exactly as the recipe says, where a replay would try other ways too."""
    if dataset is None:
        dataset = Dataset(RawTable((), (), numbered_rows(0)), Recipe(), ())
    return dataset.with_recipe(recipe, progress)


def restored(dataset: Dataset | None, recipe: Recipe, progress: Progress) -> Dataset:
    """For a recipe that was complete once, so that nothing in it is worked out again."""
    if dataset is None and recipe.columns:
        return read_table(recipe=recipe, progress=progress)
    if dataset is None or _outline(dataset.recipe) != _outline(recipe):
        return edited(None, recipe, progress)
    columns = [
        old if (old.recipe, old.missing) == (new, recipe.missing) else Column(old.cells, new, recipe.missing)
        for old, new in zip(dataset.columns, recipe.columns, strict=True)
    ]
    return Dataset(dataset.table, recipe, columns, progress, columns)


def replayed(recipe: Recipe, paths: Sequence[str | os.PathLike[str]], progress: Progress) -> Dataset:
    return read_table(list(paths), recipe=recipe, progress=progress)


def _outline(recipe: Recipe) -> object:
    return recipe.sources, recipe.study_column, [column.heading for column in recipe.columns]
