"""Collects rows into columns, and accounts for every row that is not kept."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bnstudio.data.cells import Cells, CellsBuilder, Places, coded
from bnstudio.data.numerals import decimal_shown, is_ambiguous, number_of, written
from bnstudio.data.outline import Outline, Row, outline_of
from bnstudio.data.raw_table import RawTable, Reading, check_size, distinct_headings
from bnstudio.data.spelling import folded, tidied
from bnstudio.errors import FormatError
from bnstudio.progress import Progress
from bnstudio.wording import amount, counted, listed, quoted

MOST_TEXTS = 20_000_000
_MOST_FOOTNOTES = 100
_TOTAL = re.compile(r"(grand|overall)?(totals?|totale|totaal|sum|summe|gesamt|insgesamt):?")


class Columns:
    """Columns under construction, all of one length."""

    def __init__(self, width: int, decimal: str, progress: Progress) -> None:
        check_size(0, width)
        self.builders = [CellsBuilder(decimal) for _ in range(width)]
        self.progress = progress
        self._lines = [np.empty(0, np.int32)]

    def add_rows(self, rows: Sequence[Row]) -> None:
        """Each has at least a cell for every column."""
        if not rows:
            return
        cells = [row.cells for row in rows]
        # In strips, so that turning a wide table never holds up other threads for long.
        for start in range(0, len(self.builders), 500):
            strip = cells if len(self.builders) <= 500 else [row[start : start + 500] for row in cells]
            for builder, texts in zip(
                self.builders[start : start + 500], zip(*strip, strict=False), strict=False
            ):
                self.progress.check()
                builder.add(*coded(texts))
        self.add_lines(np.array([row.line for row in rows]))

    def add_lines(self, lines: Places) -> None:
        """Of the rows that were just added to each builder."""
        self._lines.append(lines.astype(np.int32))
        check_size(self.builders[0].rows, len(self.builders))
        if sum(builder.text_count for builder in self.builders) > MOST_TEXTS:
            raise FormatError(
                f"The table has more than {amount(MOST_TEXTS)} different texts, which is the limit."
            )

    @property
    def lines(self) -> Places:
        lines = np.concatenate(self._lines)
        if not len(lines):
            raise FormatError("The table has no rows of data.")
        return lines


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
        self._fewest = max([len(self._names), *(row.filled[-1] + 1 for row in outline.body.rows[-20:])])
        self._repeat = self._header_if_unlike_data(outline)
        reading.source = replace(reading.source, decimal=reading.source.decimal or self._decimal_of(data))
        self.columns = Columns(self.width, reading.source.decimal or ".", progress)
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
        names = header.cells[: header.filled[-1] + 1]
        unheaded = any(row.filled[-1] >= len(header.cells) for row in outline.body.rows)
        if len(header.cells) < outline.width and unheaded:
            firsts = [row.cells[0] for row in data]
            if len(header.cells) + 1 < outline.width or not len(set(firsts)) == len(firsts) > 2:
                cause = f"Rows have {outline.width} cells, but the header has {len(header.cells)}."
                raise FormatError(f"{cause} Check the separator and the header row.", header.line)
            self.notes.append("The header is one name short, so the first column is taken as row names.")
            return ["row names", *names]
        return names

    def _header_if_unlike_data(self, outline: Outline) -> list[str] | None:
        if outline.header is None or len(self._names) < 2 or outline.body.votes(outline.header).data > 0:
            return None
        return [tidied(name) for name in outline.header.cells]

    def _decimal_of(self, data: Sequence[Row]) -> str:
        source = self.reading.source
        if self.reading.format != "text":
            return "."
        sample = [row for row in data[:300] if len(row.cells) >= self._fewest]
        columns = [{row.cells[c] for row in sample} for c in range(min(self._fewest, 200))]
        marks = list(map(decimal_shown, columns))
        shown = None if marks.count(".") == marks.count(",") else max(".,", key=marks.count)
        unsure = {text for texts, mark in zip(columns, marks, strict=True) if not mark for text in texts}
        unsure = set(filter(is_ambiguous, unsure))
        decimal = shown or ("," if source.separator != "," and any("," in text for text in unsure) else ".")
        doubtful = {
            t
            for t in unsure
            if decimal not in t or (not shown and (decimal == "," or source.separator == ";"))
        }
        for row in sample if doubtful else ():
            if text := next((cell for cell in row.cells if cell in doubtful), None):
                self.notes.append(
                    f"{quoted(text.strip())} in line {row.line} could have a decimal mark or a thousands "
                    f"separator. It is read as {written(number_of(text, decimal))}; if that is wrong, choose "
                    "the decimal mark."
                )
                break
        return decimal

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
        if len(held) > 3 * _MOST_FOOTNOTES and self.width * len(held) > 100_000 and len(held) > 1000:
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
        if _is_headed_total(columns):
            if _adds_up(columns):
                self.notes.append(f"Skipped as the total of the rows above it: {word} {lines[-1]}.")
                columns, lines = [cells.of_rows(slice(-1)) for cells in columns], lines[:-1]
            else:
                self.notes.append(
                    f"The last row, {word} {lines[-1]}, is kept, but may be a total and no case."
                )
        headings = distinct_headings([names[c] for c in kept], self.notes)
        return RawTable(headings, tuple(columns), lines, tuple(self.notes), (self.reading,))


def _repeats(cells: Sequence[str], header: Sequence[str]) -> bool:
    return all(tidied(cell).strip('"') == name for cell, name in zip(cells, header, strict=False))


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


def _is_headed_total(columns: Sequence[Cells]) -> bool:
    for cells in columns[:5]:
        if text := cells.text(-1).strip():
            return bool(_TOTAL.fullmatch(folded(text))) and cells.counts[cells.codes[-1]] == 1 < len(cells)
    return False


def _adds_up(columns: Sequence[Cells]) -> bool:
    """Whether most numbers of the last row are the sums of their columns."""
    sums = []
    for cells in columns[:50]:
        if not math.isnan(last := number_of(cells.text(-1), cells.mark if cells.codes[-1] else ".")):
            numbers = cells.text_numbers[cells.codes]
            if cells.numbers is not None:
                numbers = np.where(cells.codes, numbers, cells.numbers)
            sums.append(math.isclose(np.nansum(numbers[:-1]), last, rel_tol=1e-3))
    return sum(sums) > len(sums) / 2
