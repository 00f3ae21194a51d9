"""Finds the table among a file's first rows: its titles, its header and its width."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bnstudio.data.column import missing_keys
from bnstudio.data.numerals import number_of, qualified_number
from bnstudio.data.spelling import folded, is_date, tidied
from bnstudio.data.suspects import is_customary_word
from bnstudio.errors import FormatError
from bnstudio.model.recipe import AUTO, MISSING_MARKERS, Header

_SAMPLE_ROWS, _SAMPLE_COLUMNS, _MOST_HEADER_ROWS = 200, 40, 8


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        return [place for place, cell in enumerate(self.cells) if cell and not cell.isspace()]

    @property
    def reach(self) -> int:
        """How many cells it has, without the empty ones at its end."""
        return next((end for end in range(len(self.cells), 0, -1) if self.cells[end - 1].strip()), 0)

    @property
    def is_comment(self) -> bool:
        first = self.cells[0]
        return first.startswith(("#", "//")) and (" " in first or len(self.cells) == 1)


class Votes(NamedTuple):
    """How many cells of a row look like data, like names, and like names above numbers or dates.

    `numbers` is how many are numbers or dates above others, whether or not they are near enough to be data.
    """

    data: int
    names: int
    sure_names: int
    numbers: int

    @property
    def is_header(self) -> bool:
        if self.sure_names and not self.numbers:
            return True
        return self.names + self.sure_names >= self.data and (self.sure_names > 0 or not self.numbers)


@lru_cache(maxsize=1 << 12)
def _type_of(text: str) -> str:
    if (
        folded(text) in missing_keys(MISSING_MARKERS)
        or is_customary_word(text)
        or not any(map(str.isalnum, text))
    ):
        return "missing"
    if is_date(text):
        return "date"
    if not math.isnan(number_of(text)) or not math.isnan(qualified_number(text, ".")[0]):
        return "number"
    return "text"


class Body:
    """What some rows of data are like, to hold other rows against."""

    def __init__(self, rows: Sequence[Row], columns: Sequence[int]) -> None:
        self.rows = rows
        self.texts = {c: Counter(row.cells[c].strip() for row in rows if c < len(row.cells)) for c in columns}
        self.types = {}
        for c, texts in self.texts.items():
            types = Counter[str]()
            for text, count in list(texts.items())[-30:]:
                types[_type_of(text)] += count
            del types["missing"]
            self.types[c] = max(("text", "number", "date"), key=lambda kind: (types[kind], kind != "text"))
            if not types:
                self.types[c] = "missing"

    def votes(self, row: Row) -> Votes:
        data = names = sure_names = numbers = 0
        # The row and its exact repeats are no evidence for it.
        own = sum(other.cells == row.cells for other in self.rows)
        for c, texts in self.texts.items():
            text = row.cells[c].strip() if c < len(row.cells) else ""
            kind, usual = _type_of(text), self.types[c]
            if kind == "missing" or usual == "missing":
                continue
            if kind == usual != "text" and not _has_unit_unlike(text, texts):
                numbers += 1
                data += texts[text] > own or _is_near(text, texts)
            elif texts[text] > own:
                data += 1
            elif usual != "text":
                sure_names += 1
            elif len(texts) <= texts.total() / 2 or len(texts) < texts.total() < 10:
                names += 1
        return Votes(data, names, sure_names, numbers)

    def is_remark(self, row: Row, width: int, after_gap: bool) -> bool:
        """Whether a row at the foot is a sentence about the table, and no case."""
        filled = row.filled
        text = row.cells[filled[0]].strip()
        texts = self.texts.get(filled[0], Counter())
        if _type_of(text) != "text" or texts[text] > sum(other.cells == row.cells for other in self.rows):
            return len(filled) == 1 < width and not any(map(str.isalnum, text)) and len(text) > 2
        if width > 1 and len(row.cells) == 1 and self.types.get(0) != "text":
            return True
        longest = max((len(known.split()) for known, _ in texts.most_common(5) if known != text), default=0)
        is_prose = (
            len(text.split()) > longest + 2 * (len(row.cells) == width)
            or re.search(r":( |$)|^[*#†]", text) is not None
        )
        if len(filled) == 1:
            return is_prose or (width > 1 and (after_gap or self.types.get(filled[0]) != "text"))
        return (is_prose and (after_gap or len(row.cells) != width or len(filled) <= width / 2)) and (
            self.votes(row).data <= (after_gap and len(filled) < width)
        )


def _is_near(text: str, others: Counter[str]) -> bool:
    """Unlike a year that heads a column of small counts."""
    number = number_of(text)
    numbers = [n for other in list(others)[-20:] if other != text and not math.isnan(n := number_of(other))]
    if math.isnan(number) or len(numbers) < 2:
        return True
    return abs(number - numbers[0]) <= 5 * (max(numbers) - min(numbers))


def _has_unit_unlike(text: str, others: Counter[str]) -> bool:
    """A heading such as "24h" reads as a number with a unit, but the numbers below it have none."""
    return text[-1:].isalpha() and not any(other[-1:].isalpha() for other in others if other != text)


@dataclass(frozen=True)
class Outline:
    """The data starts at the row numbered `start`, and a row of it has `width` cells."""

    header: Row | None
    start: int
    width: int
    body: Body


def outline_of(rows: Sequence[Row], header: Header) -> Outline:
    """`rows` are the first that are not empty."""
    if header in (AUTO, None):
        return _found(rows, header is not None)
    place = next((place for place, row in enumerate(rows) if row.line == header), None)
    if place is None:
        raise FormatError(
            "This line cannot be the header: no row with anything in it starts here.", int(header or 0)
        )
    width, _, body = _shape(rows[place + 1 :] or rows[place:])
    return Outline(rows[place], place + 1, width, body)


def _shape(rows: Sequence[Row]) -> tuple[int, list[int], Body]:
    """The usual number of cells, the columns in use, and a sample of the rows."""
    sample = [row for row in rows[:_SAMPLE_ROWS] if not row.is_comment] or rows[:_SAMPLE_ROWS]
    widths = Counter(len(row.cells) for row in sample)
    # In a short table, titles and footnotes can outnumber the rows.
    width = max(widths, key=lambda width: (width > 1 and widths[width] > 1, widths[width], width))
    regular = [row for row in sample if len(row.cells) == width]
    used = sorted({place for row in regular[:10] + regular[-10:] for place in row.filled})
    full = [row for row in regular if width > 500 or len(row.filled) > min(1, len(used) - 1)] or regular
    return width, used, Body(full[1:] or full, used[:_SAMPLE_COLUMNS])


def _found(rows: Sequence[Row], may_have_header: bool) -> Outline:
    width, used, body = _shape(rows)
    if not used:
        raise FormatError("There is no table in this file.")

    def fullness(row: Row) -> int:
        filled = row.filled
        return len(filled) + (len(row.cells) == width and filled == used[1:])  # row names have no heading

    def starts_table(row: Row) -> bool:
        votes, is_regular = body.votes(row), len(row.cells) == width
        if row.is_comment and not (is_regular and fullness(row) >= len(used) > 1):
            return False
        return fullness(row) > len(used) / 2 or (
            is_regular and votes.data > 0 == votes.names + votes.sure_names
        )

    first = next((place for place, row in enumerate(rows[:_SAMPLE_ROWS]) if starts_table(row)), 0)
    if not may_have_header:
        return Outline(None, first, width, body)
    if not (body.votes(rows[first]).is_header or _counts_up(rows[first].cells, body)):
        # Rows of working numbers can stand above a header that is beyond doubt.
        later = range(first + 1, min(len(rows) - 2 * _MOST_HEADER_ROWS, first + _MOST_HEADER_ROWS))
        most = max(len(body.texts) / 2, 2)
        place = next((p for p in later if body.votes(rows[p]).sure_names > most), None)
        if place is None:
            above = rows[first - 1]
            is_short = (
                above.line == rows[first].line - 1 and 1 < len(above.filled) == len(above.cells) < width
            )
            return Outline(above if is_short and not above.is_comment else None, first, width, body)
        first = place
    best = last = first
    while last + 2 < min(len(rows), first + _MOST_HEADER_ROWS):
        row, above = rows[last + 1], rows[last]
        votes = body.votes(row)
        is_apart = len(above.cells) != width or (
            row.line > above.line + 1 and rows[last + 2].line == row.line + 1
        )
        if (
            votes.data
            or (votes.numbers and not votes.sure_names)
            or not (votes.sure_names or (is_apart and votes.names))
        ):
            break
        last += 1
        rank, best_rank = ((len(r.cells) == width, fullness(r)) for r in (row, rows[best]))
        if rank > best_rank or (rank == best_rank and is_apart):
            best = last
    # A row under the header is more of it, such as units, only if it has words above numbers.
    while last > best and ((votes := body.votes(rows[last])).numbers or not votes.sure_names):
        last -= 1
    is_ruled = last + 2 < len(rows) and re.fullmatch(r"[-–—=_:+\s]+", "".join(rows[last + 1].cells))
    return Outline(rows[best], last + 1 + bool(is_ruled), width, body)


def _counts_up(cells: Sequence[str], body: Body) -> bool:
    """As years do, and the names that a program gives to unnamed columns."""
    texts = [tidied(cell) for cell in cells]
    if len(texts) < 3 or not re.fullmatch(r"[0-9]{1,5}", texts[-1]):
        return False
    last = int(texts[-1])
    start = last - len(texts) + 1
    if body.texts.get(len(texts) - 1, Counter())[texts[-1]] or not (start == 0 or 1900 < start < 2100):
        return False
    return texts[1:] == [str(number) for number in range(start + 1, last + 1)]
