"""Puts the rows of several files under each other, with a column that names each row's study."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bnstudio.data.builders import CellsBuilder
from bnstudio.data.cells import Cells
from bnstudio.data.numerals import written
from bnstudio.data.raw_table import RawTable, check_size, distinct_headings
from bnstudio.data.spelling import Finder
from bnstudio.errors import FormatError
from bnstudio.progress import Progress
from bnstudio.wording import listed, quoted


def appended(tables: Sequence[RawTable], study_column: str, progress: Progress) -> RawTable:
    """Columns are matched by name. One that a file lacks is missing in its rows."""
    sources = [table.readings[0].source for table in tables]
    paths = [Path(source.path) for source in sources]
    parts: dict[str, list[Cells | None]] = {}
    for number, table in enumerate(tables):
        known = list(parts)
        finder = Finder(known)
        for heading, cells in zip(table.headings, table.columns, strict=True):
            place = finder.place(heading)
            if place is not None and (known[place] == heading or known[place] not in table.headings):
                heading = heading if parts[known[place]][number] else known[place]
            parts.setdefault(heading, [None] * len(tables))[number] = cells
        if known and len(parts) == len(known) + len(table.headings):
            raise FormatError(
                f"It shares no column with {paths[0].name}, so it cannot be appended.", path=paths[number]
            )
    notes = []
    for number, table in enumerate(tables):
        notes += [f"{paths[number].name}: {note}" for note in table.notes]
        if absent := [quoted(heading) for heading, cells in parts.items() if cells[number] is None]:
            notes.append(f"{paths[number].name} lacks {listed(absent)}; those cells are missing.")
    sizes = [len(table.lines) for table in tables]
    check_size(sum(sizes), len(parts))
    columns = [_joined(cells, sizes, progress) for cells in parts.values()]
    stems = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    studies = distinct_headings(
        [source.study or stem for source, stem in zip(sources, stems, strict=True)], []
    )
    files = np.repeat(np.arange(len(tables), dtype=np.min_scalar_type(len(tables))), sizes)
    return RawTable(
        distinct_headings([*parts, study_column], notes),
        (*columns, Cells(("", *studies), files + 1, declared=studies)),
        np.concatenate([table.lines for table in tables]),
        tuple(notes),
        tuple(table.readings[0] for table in tables),
        files,
    )


def _joined(parts: Sequence[Cells | None], sizes: Sequence[int], progress: Progress) -> Cells:
    progress.check()
    builder = CellsBuilder()
    builder.expected = sum(sizes)
    for cells, size in zip(parts, sizes, strict=True):
        cells = cells or Cells(("",), np.zeros(size, np.uint8))
        texts = cells.texts
        if cells.mark == ",":  # each file has its own decimal mark
            numbers = cells.text_numbers.tolist()
            texts = tuple(t if math.isnan(n) else written(n) for t, n in zip(texts, numbers, strict=True))
        builder.add_split(texts, cells.codes, cells.numbers)
    return builder.finish(tuple(dict.fromkeys(state for cells in parts if cells for state in cells.declared)))
