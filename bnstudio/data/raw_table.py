"""A table as it was found in its files, before a recipe says what its cells mean."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bnstudio.data.cells import Cells, Places
from bnstudio.data.spelling import tidied
from bnstudio.errors import FormatError
from bnstudio.model.recipe import Source
from bnstudio.wording import amount, listed, quoted

MOST_ROWS = 20_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 500_000_000
TOP_LINES = 40


@dataclass
class Reading:
    """How one file was read, or as much as was known when it was refused.

    `source` has the choices that were used, guessed ones too. `format` is "text", "workbook", "arff" or
    "parquet": text has a header, separator, decimal mark and encoding to choose, a workbook a sheet and a
    header, and ARFF an encoding. `top` is the first lines as they stand, from line 1.
    """

    source: Source
    format: str = "text"
    sheets: tuple[str, ...] = ()
    top: tuple[str, ...] = ()


class TableRefused(FormatError):
    """A file cannot be read this way. `reading` has what is needed to offer other choices."""

    def __init__(self, cause: str, line: int | None, reading: Reading) -> None:
        super().__init__(cause, line, Path(reading.source.path))
        self.reading = reading


@dataclass(frozen=True, eq=False)
class RawTable:
    """`lines[r]` is where row `r` starts in its file, from 1; `files[r]` is which of several files."""

    headings: tuple[str, ...]
    columns: tuple[Cells, ...]
    lines: Places
    notes: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()
    files: Places | None = None

    def of_rows(self, rows: Places) -> "RawTable":
        columns = tuple(cells.of_rows(rows) for cells in self.columns)
        files = None if self.files is None else self.files[rows]
        return replace(self, columns=columns, lines=self.lines[rows], files=files)

    def place(self, row: int) -> str:
        """Where a row is, for a message: "line 12", or "line 12 of b.csv" among several files."""
        reading = self.readings[0 if self.files is None else int(self.files[row])] if self.readings else None
        place = f"{'line' if reading and reading.format in ('text', 'arff') else 'row'} {self.lines[row]}"
        return f"{place} of {Path(reading.source.path).name}" if reading and self.files is not None else place


def check_size(rows: int, columns: int) -> None:
    for size, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if size > most:
            raise FormatError(f"The table has more than {amount(most)} {what}, which is the limit.")


def numbered_rows(rows: int) -> Places:
    return np.arange(1, rows + 1, dtype=np.int32)


def unnamed(place: int) -> str:
    return f"Column {place + 1}"


def distinct_headings(texts: Sequence[str], notes: list[str]) -> tuple[str, ...]:
    """A name for every column, and no two alike."""
    wanted = [tidied(text) or unnamed(place) for place, text in enumerate(texts)]
    taken, uses, headings, repeated = set(wanted), dict.fromkeys(wanted, 0), [], []
    for heading in wanted:
        uses[heading] += 1
        if uses[heading] > 1:
            while (numbered := f"{heading} ({uses[heading]})") in taken:
                uses[heading] += 1
            taken.add(heading := numbered)
            repeated.append(heading)
        headings.append(heading)
    if repeated:
        notes.append(f"Columns with a repeated name were numbered: {listed(map(quoted, repeated), 3)}.")
    return tuple(headings)
