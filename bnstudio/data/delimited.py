"""Reads text whose cells have a separator between them."""

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from bnstudio.data.bulk import add_in_bulk
from bnstudio.data.gathering import Gatherer
from bnstudio.data.outline import Row
from bnstudio.data.raw_table import RawTable, Reading, check_size
from bnstudio.data.text_files import Lines
from bnstudio.errors import FormatError
from bnstudio.progress import Progress

# Between equals the comma comes last, because it is also a decimal mark.
_SEPARATORS = "\t;|,"
_PIECE, _HEAD_LINES, _MOST_HEAD, _FOOT = 1 << 22, 1000, 1 << 25, 1 << 16


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip(" \n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def separator_of(lines: list[str]) -> str:
    """The one that cuts most lines into the same number of cells."""
    if declared := re.fullmatch(r'"?sep=([^"\n])"?\s*', lines[0] if lines else ""):
        return declared[1]
    filled = list(islice((line for line in lines if line.strip() and not line.startswith("# ")), 200))
    filled = filled[: max(10, 200_000 // max(map(len, filled), default=1))]
    if len(filled) > 2 and "," not in filled[0]:
        decimals = [bool(re.fullmatch(r"\s*-?\d+(,\d+)?\s*", line)) for line in filled[1:]]
        if sum(decimals) > 0.8 * len(decimals) and not any(mark in filled[0] for mark in _SEPARATORS):
            return ";"  # one column, with decimal commas
    shares, widths = {}, {}
    for separator in _SEPARATORS + " ":
        counts = Counter[int]()
        with contextlib.suppress(csv.Error):
            counts.update(map(len, _reader(filled, separator)))
        widths[separator] = max((n for n in counts if n > 1), key=counts.__getitem__, default=0)
        shares[separator] = counts[widths[separator]] / max(counts.total(), 1)
    is_spaced = shares[" "] > 0 and shares[" "] + 1 / len(filled) > 0.95
    best = max(_SEPARATORS, key=shares.__getitem__)
    if shares[best] < 0.8 and is_spaced and not any(mark in filled[0] for mark in _SEPARATORS):
        has_numbers = all(re.search(r"(^| )-?[\d.]+\s", line) for line in filled[1:])
        if widths[" "] > 2 or has_numbers or filled[0].startswith('"'):
            return " "
    is_plausible = shares[best] >= 0.3 or widths[best] > 2 or (filled and best in filled[0])
    return best if shares[best] and is_plausible else ","


def _lines_of(text: str) -> list[str]:
    return [line + "\n" for line in text.split("\n")[:-1]]


def _rows(
    lines: list[str], before: int, separator: str, is_last: bool, progress: Progress
) -> tuple[list[Row], str]:
    """The rows, and the text of one that may go on in the next piece. `before` lines came earlier."""
    rows, start, consumed = [], 0, 0

    def counted() -> Iterator[str]:
        nonlocal consumed
        for consumed, line in enumerate(lines, 1):  # noqa: B007
            yield line

    try:
        for cells in _reader(counted(), separator):
            progress.check()
            is_open = consumed == len(lines) and bool(cells) and cells[-1].endswith("\n")
            if is_open and not is_last:
                break
            if is_open or consumed > start + 1:  # a stray quote would swallow rows without a word
                list(_reader(lines[start:consumed], separator, strict=True))
            rows.append(Row(before + start + 1, cells))
            start = consumed
    except csv.Error:
        cause = (
            f"A quotation mark is not closed, or a cell is longer than {csv.field_size_limit():,} characters."
        )
        raise FormatError(cause, before + start + 1) from None
    return rows, "".join(lines[start:])


def read_delimited(lines: Lines, reading: Reading, progress: Progress) -> RawTable:
    text = lines.take(1)
    wanted = _HEAD_LINES + (reading.source.header if isinstance(reading.source.header, int) else 0)
    while not lines.has_ended and lines.count < wanted and len(text) < _MOST_HEAD:
        text += lines.take(len(text))
    *first, text = text.split("\n", wanted)
    head = [line + "\n" for line in first]
    separator = reading.source.separator or separator_of(head)
    reading.source = replace(reading.source, separator=separator)
    check_size(0, max((line.count(separator) for line in head[:50] if separator != " "), default=0))
    rows, rest = _rows(head, 0, separator, lines.has_ended and not text, progress)
    text, done = rest + text, len(head) - rest.count("\n")
    gatherer = Gatherer(rows, reading, progress)
    header = gatherer.outline.header
    header_text = head[header.line - 1] if header and gatherer.width > 1 else None
    piece = max(_PIECE, sum(map(len, head)) // 2)
    del rows, head, first
    while text or not lines.has_ended:
        if not lines.has_ended:
            text += lines.take(piece)
            gatherer.columns.expect(lines.expected_count)
        # The end of the file goes row by row, because it may hold footnotes.
        end = text.rfind("\n", 0, max(len(text) - _FOOT, 0)) + 1
        if end and (taken := add_in_bulk(gatherer, text[:end], done, separator, header_text)):
            text, done = text[taken[0] :], done + taken[1]
            if not lines.has_ended:
                continue
        slow = _lines_of(text)
        text = ""
        step = max(200_000 // gatherer.width, 200)
        for start in range(0, len(slow), step):
            part = _lines_of(text) + slow[start : start + step]
            rows, text = _rows(part, done, separator, lines.has_ended and start + step >= len(slow), progress)
            done += len(part) - text.count("\n")
            gatherer.add_rows(rows)
    return gatherer.finish()
