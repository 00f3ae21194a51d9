"""Reads Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bnstudio.data.builders import Columns
from bnstudio.data.outline import Row
from bnstudio.data.raw_table import RawTable, Reading, distinct_headings
from bnstudio.data.text_files import Lines
from bnstudio.errors import FormatError
from bnstudio.progress import Progress
from bnstudio.wording import counted, quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_CELL = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)\s*(,|$)")
_TYPE = re.compile(r"(numeric|real|integer|string|date)\b", re.IGNORECASE)


class _Attribute(NamedTuple):
    name: str
    states: tuple[str, ...]


def _unquoted(text: str) -> str:
    text = text.strip()
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(
        r"\\(.)", lambda found: {"n": "\n", "t": "\t", "r": "\r"}.get(found[1], found[1]), text[1:-1]
    )


def _split(text: str) -> list[str]:
    """Into cells that still have their quotes."""
    cells = []
    for found in _CELL.finditer(text):
        cells.append(found[1])
        if not found[2]:
            break
    return cells


def _statements(lines: Lines) -> Iterator[tuple[int, str]]:
    number = 0
    while not lines.has_ended:
        for line in lines.take(1).split("\n")[:-1]:
            number += 1
            if (text := line.strip()) and not text.startswith("%"):
                yield number, text


def _attributes(statements: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, text in statements:
        found = _ATTRIBUTE.fullmatch(text)
        if text.lower().startswith("@data") and attributes:
            return attributes
        if found and found[2].startswith("{") and "}" in found[2]:
            states = map(_unquoted, _split(found[2][1 : found[2].rindex("}")]))
            attributes.append(
                _Attribute(_unquoted(found[1]), tuple(dict.fromkeys(s for s in states if s not in ("", "?"))))
            )
        elif found and _TYPE.match(found[2]):
            attributes.append(_Attribute(_unquoted(found[1]), ()))
        elif found:
            raise FormatError(f"An attribute of type {quoted(found[2])} cannot be read as a column.", line)
        elif not text.lower().startswith("@relation"):
            raise FormatError(
                "ARFF has @relation, then each @attribute, then @data; this is none of them.", line
            )
    raise FormatError("The file has no @data line.")


def _sparse_cells(text: str, attributes: list[_Attribute], line: int) -> list[str]:
    cells = [attribute.states[0] if attribute.states else "0" for attribute in attributes]
    for entry in filter(str.strip, _split(text[1:-1])):
        found = re.fullmatch(r"(\d{1,9})\s+(.+)", entry.strip(), re.ASCII)
        if not found or int(found[1]) >= len(cells):
            raise FormatError(f"{quoted(entry)} is not an attribute's number followed by its value.", line)
        cells[int(found[1])] = _unquoted(found[2])
    return cells


def read_arff(lines: Lines, reading: Reading, progress: Progress) -> RawTable:
    statements = _statements(lines)
    attributes = _attributes(statements)
    width = len(attributes)
    columns, rows = Columns(width, ".", progress), list[Row]()
    for builder, attribute in zip(columns.builders, attributes, strict=True):
        builder.add_split(attribute.states, np.empty(0, int), None)
    usual = 0
    for line, text in statements:
        if re.search(r",\s*\{[\d. ]+\}$", text[-40:]):
            raise FormatError("This row has a weight, and weighted rows cannot be read.", line)
        if text.startswith("{") and text.endswith("}"):
            cells = _sparse_cells(text, attributes, line)
        elif "'" in text or '"' in text:
            cells = list(map(_unquoted, _split(text)))
        else:
            cells = text.split("," if "," in text or width == 1 else None)
        # A comma at the end of every row is a habit. At the end of only some, it may hide a shifted cell.
        usual = usual or (width if any(map(str.strip, cells[width:])) else max(len(cells), width))
        if len(cells) != usual or any(map(str.strip, cells[width:])):
            declared = counted(width, "attribute")
            raise FormatError(
                f"This row has {counted(len(cells), 'cell')}, but the file declares {declared}.", line
            )
        rows.append(Row(line, cells))
        if len(rows) >= max(200_000 // width, 200):
            columns.add_rows(rows)
            rows = []
    columns.add_rows(rows)
    notes: list[str] = []
    headings = distinct_headings([attribute.name for attribute in attributes], notes)
    finished = tuple(
        builder.finish(a.states) for builder, a in zip(columns.builders, attributes, strict=True)
    )
    return RawTable(headings, finished, columns.lines, tuple(notes), (reading,))
