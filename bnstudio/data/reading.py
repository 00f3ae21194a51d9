"""Reads a table from files or a data frame."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bnstudio.data.column import Column
from bnstudio.data.dataset import Dataset
from bnstudio.data.frames import frame_table, is_frame
from bnstudio.data.guessing import guessed
from bnstudio.data.replaying import replayed, reread
from bnstudio.data.sources import read_sources
from bnstudio.errors import FileError
from bnstudio.formats.examples import example_table
from bnstudio.model.recipe import AUTO, Header, Recipe, Source
from bnstudio.model.recipe_edits import set_missing
from bnstudio.progress import UNWATCHED, Progress

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_table(
    source: Any = None,
    *,
    recipe: Recipe | None = None,
    sheet: str | int | None = None,
    header: Header = AUTO,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Iterable[str] | None = None,
    progress: Progress = UNWATCHED,
) -> Dataset:
    """Read a path or an example, a list of paths to append, or a pandas or polars frame.

    Whatever is not given is worked out. `sheet` is a name or a number from 1. `header` is the line of the
    column names, from 1, or None if there is none. `missing` replaces the usual markers for a missing cell.
    A `recipe` is replayed, on its own files if there is no `source`; `notes` then says what does not fit.

    A file that cannot be read this way raises `TableRefused`, whose `reading` helps to choose another way.
    """
    choices: dict[str, Any] = {
        "sheet": None if sheet is None else str(sheet),
        "separator": separator and _SEPARATORS.get(separator.lower(), separator),
        "decimal": decimal,
        "encoding": encoding,
    }
    choices = {name: value for name, value in choices.items() if value is not None}
    if header != AUTO:
        choices["header"] = header
    plan = recipe or Recipe()
    if missing is not None:
        plan = set_missing(plan, [missing] if isinstance(missing, str) else map(str, missing))
    if is_frame(source):
        if choices:
            raise FileError(f"A data frame has no {next(iter(choices))} to choose.")
        sources, table = tuple[Source, ...](), frame_table(source, progress)
    elif recipe:
        paths = [known.path for known in recipe.sources] if source is None else _paths(source)
        sources, table = reread(recipe, paths, choices, progress)
    else:
        sources = tuple(Source(path, **choices) for path in _paths(source))
        table = read_sources(sources, plan.study_column, progress)
    plan = replace(plan, sources=sources)
    progress.stage = "Looking at the columns"
    if plan.columns:
        dataset = replayed(table, plan, progress)
    else:
        columns: list[Column] = []
        for heading, cells in zip(table.headings, table.columns, strict=True):
            progress.report(len(columns) / len(table.columns))
            columns.append(Column(cells, guessed(heading, cells, plan.missing), plan.missing))
        dataset = Dataset(table, plan, columns, progress)
    dataset.find_notes(progress)
    return dataset


def _paths(source: Any) -> list[str]:
    paths = source if isinstance(source, list | tuple) else [source]
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise FileError("A table is read from a path, a list of paths, or a pandas or polars data frame.")
    found = (path if os.path.isfile(path) else example_table(os.fspath(path)) or path for path in paths)
    return [os.path.abspath(path) for path in found]
