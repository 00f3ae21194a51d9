"""Collects rows into columns, and accounts for every row that is not kept."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bnstudio.data.builders import Columns
from bnstudio.data.cells import Cells
from bnstudio.data.decimal_mark import decimal_mark_of
from bnstudio.data.outline import Outline, Row, outline_of
from bnstudio.data.raw_table import RawTable, Reading, distinct_headings
from bnstudio.data.spelling import tidied
from bnstudio.data.totals import adds_up, ends_in_total
from bnstudio.errors import FormatError
from bnstudio.model.recipe import AUTO
from bnstudio.progress import Progress
from bnstudio.wording import counted, listed

_MOST_FOOTNOTES = 100


def is_empty(row: Row) -> bool:
    return not any(map(str.strip, row.cells))


class Gatherer:
    """Takes the rows of a text file or a sheet in order, from the first."""

    def __init__(self, head: Sequence[Row], reading: Reading, progress: Progress) -> None:
        self.reading, self.notes = reading, list[str]()
        self._skipped: dict[str, list[int]] = {}
        self._held: list[Row] = []
        rows = [row for row in head if not is_empty(row)]
        if not rows:
            raise FormatError(f"The {'sheet' if reading.format == 'workbook' else 'file'} is empty.")
        self._is_guessed = reading.source.header == AUTO
        outline = self.outline = outline_of(rows, reading.source.header)
        header = outline.header
        reading.source = replace(reading.source, header=header and header.line)
        for row in rows[: outline.start]:
            if row is not header:
                self._skip(
                    "below the header" if header and row.line > header.line else "above the table", row
                )
        data = rows[outline.start :]
        self._names = self._names_of(outline, data)
        self.width = max(outline.width, len(self._names))
        # Separators at the end of a line may come and go, but no cell that is in use.
        self._fewest = max([len(self._names), *(row.reach for row in outline.body.rows[-20:])])
        self._repeat = self._header_if_unlike_data(outline)
        decimal = decimal_mark_of(data, self._fewest, reading.source, self.notes)
        reading.source = replace(reading.source, decimal=decimal)
        self.columns = Columns(self.width, decimal, progress)
        start = rows[outline.start - 1].line if outline.start else rows[0].line - 1
        self.add_rows([row for row in head if row.line > start])

    def _skip(self, why: str, row: Row) -> None:
        self._skipped.setdefault(why, []).append(row.line)

    def _names_of(self, outline: Outline, data: Sequence[Row]) -> list[str]:
        header = outline.header
        if header is None:
            if self.reading.source.header is None:
                self.notes.append("No line holds column names, so the columns are numbered.")
            return []
        votes = outline.body.votes(header)
        if self._is_guessed and len(data) > 10 and votes.data >= votes.names + votes.sure_names:
            self.notes.append(f"Line {header.line} is taken as the column names, but could be a row of data.")
        names = header.cells[: header.reach]
        unheaded = any(row.reach > len(header.cells) for row in outline.body.rows)
        if len(header.cells) < outline.width and unheaded:
            firsts = [row.cells[0] for row in data]
            if len(header.cells) + 1 < outline.width or not len(set(firsts)) == len(firsts) > 2:
                cause = f"Rows have {outline.width} cells, but the header has {len(header.cells)}."
                raise FormatError(f"{cause} Check the separator and the header row.", header.line)
            self.notes.append("The header is one name short, so the first column is taken as row names.")
            return ["row names", *names]
        return names

    def _header_if_unlike_data(self, outline: Outline) -> list[str] | None:
        """A row that equals the header is a repeat of it, unless such rows are common enough to be cases."""
        header, body = outline.header, outline.body
        if header is None or len(self._names) < 2 or not (votes := body.votes(header)).is_header:
            return None
        if not votes.sure_names and sum(row.cells == header.cells for row in body.rows) > len(body.rows) / 3:
            return None
        return [tidied(name) for name in header.cells]

    def add_rows(self, rows: Sequence[Row]) -> None:
        held, repeat = self._held, self._repeat
        last = len(repeat or ()) - 1
        for row in rows:
            cells = row.cells
            if not (cells and cells[0].strip()) and is_empty(row) and not (self.width == 1 == len(cells)):
                self._skip("as empty", row)
            elif (
                repeat
                and len(cells) > last
                and cells[last].strip() == repeat[last]
                and _repeats(cells, repeat)
            ):
                self._skip("as a repeat of the header", row)
            else:
                held.append(row)
        # The last rows may yet turn out to be footnotes.
        if len(held) > max(3 * _MOST_FOOTNOTES, 200_000 // self.width):
            self.flush(_MOST_FOOTNOTES)

    def flush(self, keep: int = 0) -> None:
        count = len(self._held) - keep
        rows, self._held = self._held[:count], self._held[count:]
        width = self.width
        self.columns.add_rows(
            [row for row in rows if (len(row.cells) == width and "#" not in row.cells[0]) or self._fits(row)]
        )

    def _fits(self, row: Row) -> bool:
        """Pads a row that lacks only unused cells, skips a comment, and refuses any other misfit."""
        cells = row.cells
        if row.is_comment and self.width > 1 and (len(cells) != self.width or row.filled == [0]):
            self._skip("as a comment", row)
            return False
        if len(cells) < self._fewest or any(map(str.strip, cells[self.width :])):
            expected = self._fewest if len(cells) < self._fewest else self.width
            raise FormatError(
                f"This row has {counted(len(cells), 'cell')}, but the table has "
                f"{counted(expected, 'column')}. "
                "Mend the row, or check the separator and the header row.",
                row.line,
            )
        cells += [""] * (self.width - len(cells))
        return True

    def _drop_footnotes(self) -> None:
        held, empty = self._held, set(self._skipped.get("as empty", ())[-1000:])
        tail = range(max(len(held) - _MOST_FOOTNOTES, 1), len(held))
        # A gap sets notes apart only where the table has no gaps of its own.
        gaps = [place for place in tail if held[place].line - 1 in empty]
        apart = gaps[0] if gaps and len(gaps) < len(held) / 3 else len(held)
        for place in reversed(tail):
            row = held[place]
            if not row.filled or not self.outline.body.is_remark(row, self.width, place >= apart):
                break
            self._skip("below the table", held.pop())

    def finish(self) -> RawTable:
        self._drop_footnotes()
        self.flush()
        lines, names = self.columns.lines, self._names + [""] * (self.width - len(self._names))
        columns = [builder.finish() for builder in self.columns.builders]
        kept = [c for c, cells in enumerate(columns) if names[c].strip() or _has_content(cells)]
        if not self._names:  # here a column is known only by its place
            kept = list(range(kept[0], kept[-1] + 1))
        columns = [columns[c] for c in kept]
        word = "line" if self.reading.format == "text" else "row"
        for why, skipped in self._skipped.items():
            if skipped := sorted(line for line in skipped if why != "as empty" or line < lines[-1]):
                self.notes.append(f"Skipped {why}: {word}{'s' * (len(skipped) > 1)} {_spans(skipped)}.")
        if ends_in_total(columns):
            if adds_up(columns):
                self.notes.append(f"Skipped as the total of the rows above it: {word} {lines[-1]}.")
                columns, lines = [cells.of_rows(slice(-1)) for cells in columns], lines[:-1]
            else:
                self.notes.append(
                    f"The last row, {word} {lines[-1]}, is kept, but may be a total and no case."
                )
        headings = distinct_headings([names[c] for c in kept], self.notes)
        return RawTable(headings, tuple(columns), lines, tuple(self.notes), (self.reading,))


def _repeats(cells: Sequence[str], header: Sequence[str]) -> bool:
    return all(tidied(cell) == name for cell, name in zip(cells, header, strict=False))


def _has_content(cells: Cells) -> bool:
    return cells.numbers is not None or any(map(str.strip, cells.texts))


def _spans(lines: Sequence[int]) -> str:
    """
    >>> _spans([1, 2, 3, 7, 9, 10])
    '1–3, 7 and 9–10'
    """
    runs = np.split(np.array(lines[:1000]), np.flatnonzero(np.diff(lines[:1000]) > 1) + 1)
    text = listed((f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:5]), 5)
    return text if len(runs) <= 5 and len(lines) <= 1000 else f"{text}, among {len(lines):,} in all"
