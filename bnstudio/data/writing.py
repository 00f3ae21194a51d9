"""Writes a table of results as CSV."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from bnstudio.data.numerals import number_of
from bnstudio.data.spelling import FORMULA_SIGNS
from bnstudio.errors import FileError
from bnstudio.formats.disk import write_pieces
from bnstudio.kernels.marks import Codes
from bnstudio.model.node import Node
from bnstudio.progress import UNWATCHED, Progress

Values = Sequence[str] | NDArray[Any]

_CELLS_AT_ONCE, _BYTES_AT_ONCE = 100_000, 2**23
_PADDING = b"\xff"  # never in UTF-8


def write_csv(
    path: str | os.PathLike[str],
    headings: Sequence[str],
    columns: Sequence[Values],
    progress: Progress = UNWATCHED,
) -> None:
    """Atomically, in UTF-8. A column is texts, or an array of numbers, in which NaN is an empty cell."""
    if len(headings) != len(columns) or len({len(column) for column in columns}) != 1:
        raise ValueError("A table needs a heading for each column, and columns of one length.")
    write_pieces(Path(path), _pieces(headings, columns, progress))


def write_cases(path: str | os.PathLike[str], nodes: Sequence[Node], chunks: Iterable[Codes]) -> None:
    """Atomically, in UTF-8, with the states' names, and an empty cell where one is missing."""
    write_pieces(
        _csv_path(path), chain([_heading_line(node.name for node in nodes)], _case_lines(nodes, chunks))
    )


def _csv_path(path: str | os.PathLike[str]) -> Path:
    """Another suffix would be a slip, which could cost a model or a workbook."""
    if Path(Path(path).name.lower().removesuffix(".gz")).suffix not in ("", ".csv", ".txt", ".dat", ".data"):
        raise FileError(f"Cases are written as CSV, which {path} is not. End its name in .csv.")
    return Path(path)


def _heading_line(headings: Iterable[str]) -> bytes:
    return (",".join(map(as_cell, headings)) + "\n").encode(errors="replace")


def _case_lines(nodes: Sequence[Node], chunks: Iterable[Codes]) -> Iterator[bytes]:
    """Each cell is copied at its column's full width, and the padding is then squeezed out."""
    spellings, empty = [], "" if len(nodes) > 1 else '""'
    for node in nodes:
        end = "\n" if node is nodes[-1] else ","
        cells = [(cell + end).encode(errors="replace") for cell in (*map(as_cell, node.states), empty)]
        width = max(map(len, cells))
        spellings.append(np.array([cell.ljust(width, _PADDING) for cell in cells], f"V{width}"))
    line = np.dtype([(str(v), spelling.dtype) for v, spelling in enumerate(spellings)])
    step = _BYTES_AT_ONCE // line.itemsize + 1
    for codes in chunks:
        for start in range(0, codes.shape[1], step):
            lines = np.empty(min(step, codes.shape[1] - start), line)
            for v, spelling in enumerate(spellings):
                lines[str(v)] = spelling.take(codes[v, start : start + step], mode="clip")
            yield lines.tobytes().translate(None, _PADDING)


def as_cell(text: str) -> str:
    """Quoted where CSV needs it, and behind an apostrophe where a spreadsheet would run it as a formula.

    >>> [as_cell(text) for text in ("=1+1", "-3", "a,b")]
    ["'=1+1", '-3', '"a,b"']
    """
    if re.match(rf"\s*[{FORMULA_SIGNS}].|[\t\r]", text, re.DOTALL) and math.isnan(number_of(text)):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text


def _cells(values: Values) -> list[str]:
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiu":
        return msgspec.json.encode(values.tolist()).decode()[1:-1].replace("null", "").split(",")
    cells = {value: as_cell(str(value)) for value in set(values)}
    return [cells[value] for value in values]


def _pieces(headings: Sequence[str], columns: Sequence[Values], progress: Progress) -> Iterator[bytes]:
    yield _heading_line(headings)
    rows, step = len(columns[0]), max(_CELLS_AT_ONCE // len(columns), 1)
    for start in range(0, rows, step):
        progress.report(start / rows)
        cells = zip(*(_cells(column[start : start + step]) for column in columns), strict=True)
        yield "".join([(",".join(row) or '""') + "\n" for row in cells]).encode(errors="replace")
