"""Cuts a regular stretch of delimited text into columns with NumPy, making no Python object for a cell.

It declines anything irregular, which then goes row by row through the csv module, with the same result.
"""

import numpy as np

from bnstudio.data.builders import CellsBuilder
from bnstudio.data.cells import Places, coded
from bnstudio.data.gathering import Gatherer
from bnstudio.data.numerals import LARGEST_PLAIN, listed_numbers
from bnstudio.data.short_numbers import MASKS, Words, short_numbers
from bnstudio.kernels.marks import Floats, Ints

_NEWLINE, _QUOTE = b'\n"'
_WIDEST = 64
_BLANKS = np.uint64(int.from_bytes(b" " * 8, "little"))
_MIXERS = np.array([pow(0x9E3779B97F4A7C15, power, 1 << 64) for power in range(_WIDEST // 8 + 1)], np.uint64)
_IS_DIGIT = np.isin(np.arange(256), list(b"0123456789"))
_STARTS_NUMBER = np.isin(np.arange(256), list(b"0123456789- "))
# A NUL ends each cell. The mark that is not the decimal one becomes something that no number has.
_AS_JSON = {".": bytes.maketrans(b"\0,", b",x"), ",": bytes.maketrans(b"\0,.", b",.x")}


def add_in_bulk(
    gatherer: Gatherer, text: str, before: int, separator: str, header: str | None
) -> tuple[int, int] | None:
    """How many characters and lines it took from the start of `text`, which follows `before` lines."""
    if separator == " " or not separator.isascii() or (header and header in text):
        return None
    content = text.encode(errors="replace")
    chunk = _Chunk(content)
    ends = chunk.cell_ends(ord(separator), gatherer.width)
    if ends is None:
        return None
    row_ends = ends[:, -1]
    row_starts = np.append(0, row_ends[:-1] + 1)
    if chunk.has_odd_rows(row_starts, row_ends, separator):
        return None
    gatherer.flush()
    starts = row_starts
    for builder, column_ends in zip(gatherer.columns.builders, _transposed(ends), strict=True):
        gatherer.columns.progress.check()
        chunk.add(builder, starts, column_ends)
        starts = column_ends + 1
    size = int(row_ends[-1]) + 1
    newlines = np.flatnonzero(chunk.bytes[:size] == _NEWLINE)
    gatherer.columns.add_lines(before + 1 + newlines.searchsorted(row_starts))
    return len(text) - len(content[size:].decode()), len(newlines)


def _transposed(ends: Ints) -> Ints:
    turned = np.empty(ends.shape[::-1], ends.dtype)
    for start in range(0, len(ends), 256):  # in blocks that stay in the cache
        turned[:, start : start + 256] = ends[start : start + 256].T
    return turned


class _Chunk:
    def __init__(self, content: bytes) -> None:
        self.content, self.has_quotes = content, b'"' in content
        padded = content + bytes(_WIDEST + 16)
        self.bytes = np.frombuffer(padded, np.uint8, len(content))
        # The eight bytes from each place on.
        self.words: Words = np.ndarray((len(padded) - 7,), "<u8", padded, strides=(1,))

    def cell_ends(self, separator: int, width: int) -> Ints | None:
        """By row and column, if all rows have that width and quotes stand only round whole cells."""
        is_end = (self.bytes == separator) | (self.bytes == _NEWLINE)
        if self.has_quotes:
            is_quote = self.bytes == _QUOTE
            quotes, may_border = np.flatnonzero(is_quote), is_end | is_quote
            if not (may_border[quotes[::2] - 1].all() and may_border[quotes[1::2] + 1].all()):
                return None
            spans = np.diff(quotes, prepend=0, append=len(is_end))
            is_end &= np.repeat(np.arange(len(spans)) & 1 == 0, spans)  # every other span is inside quotes
        ends = np.flatnonzero(is_end)
        row_ends = np.flatnonzero(self.bytes.take(ends) == _NEWLINE)
        if not len(row_ends) or (np.diff(row_ends, prepend=-1) != width).any():
            return None
        return ends[: len(row_ends) * width].reshape(-1, width)

    def has_odd_rows(self, starts: Ints, ends: Ints, separator: str) -> bool:
        """Whether a row may be empty or a comment."""
        hollow = f'{separator}\n" \t'.encode()
        firsts = self.bytes[starts]
        doubtful = np.flatnonzero(np.isin(firsts, list(hollow + b"#/")))
        if self.has_quotes:
            doubtful = doubtful[
                (firsts[doubtful] != _QUOTE)
                | np.isin(self.bytes.take(starts[doubtful] + 1, mode="clip"), list(hollow + b"#/"))
            ]
        rows = (
            self.content[s:e].strip(hollow)
            for s, e in zip(starts[doubtful].tolist(), ends[doubtful].tolist(), strict=True)
        )
        return any(not row or (row[:1] in b"#/" and separator.encode() not in row) for row in rows)

    def add(self, builder: CellsBuilder, starts: Ints, ends: Ints) -> None:
        if self.has_quotes:
            is_quoted = self.bytes.take(starts) == _QUOTE
            starts, ends = starts + is_quoted, ends - is_quoted
        if not (builder.keeps_numbers and self._add_numbers(builder, starts, ends)):
            builder.add(*self._coded(starts, ends))

    def _cells(self, starts: Ints, lengths: Ints, longest: int, blank: bool = False) -> Words:
        """A row of words for each cell, filled up with zeros or blanks."""
        cells = np.empty((len(starts), max(-(-longest // 8), 1)), "<u8")
        for word in range(cells.shape[1]):
            mask = MASKS.take(lengths - 8 * word, mode="clip")
            part = self.words[starts + 8 * word] & mask
            cells[:, word] = part | (_BLANKS & ~mask) if blank else part
        return cells

    def _coded(self, starts: Ints, ends: Ints) -> tuple[list[str], Places]:
        lengths = ends - starts
        if (longest := int(lengths.max(initial=0))) <= _WIDEST:
            cells = self._cells(starts, lengths, longest)
            keys = cells[:, 0] if longest <= 8 else cells @ _MIXERS[: cells.shape[1]]
            codes, examples = _numbered(keys)
            if longest <= 8 or np.array_equal(cells, cells[examples].take(codes, axis=0)):
                return self._texts(starts[examples], ends[examples]), codes
        return coded(self._texts(starts, ends))

    def _texts(self, starts: Ints, ends: Ints) -> list[str]:
        content = self.content
        texts = [
            content[start:end].decode() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        ]
        return [text.replace('""', '"') for text in texts] if self.has_quotes else texts

    def _add_numbers(self, builder: CellsBuilder, starts: Ints, ends: Ints) -> bool:
        lengths = ends - starts
        if lengths.max() <= 8:
            numbers = short_numbers(self.words[starts], lengths, builder.decimal)
        else:
            numbers = self._long_numbers(starts, lengths, builder.decimal)
        others = np.flatnonzero(np.isnan(numbers))
        if len(others) == len(numbers):
            return False
        texts, other_codes = self._coded(starts[others], ends[others]) if len(others) else ([], others)
        if len(texts) > 50:
            return False
        codes = np.zeros(len(starts), np.uint8)
        codes[others] = other_codes + 1
        builder.add_split(["", *texts], codes, numbers)
        return True

    def _long_numbers(self, starts: Ints, lengths: Ints, decimal: str) -> Floats:
        """NaN for what cannot be a number, and for all if a cell only looks like one."""
        firsts, lasts = self.bytes.take(starts), self.bytes.take(starts + lengths - 1)
        others = (
            ~(_STARTS_NUMBER.take(firsts) & _IS_DIGIT.take(lasts)) | (lengths >= _WIDEST) | (lengths == 0)
        )
        lengths = np.where(others, 0, lengths)
        cells = self._cells(starts, lengths, max(int(lengths.max()), 1) + 1, blank=True).view(np.uint8)
        cells[others, 0], cells[:, -1] = ord("0"), 0
        numbers = listed_numbers(b"[%b]" % cells.tobytes()[:-1].translate(_AS_JSON[decimal]), len(starts))
        if numbers is None:
            return np.full(len(starts), np.nan)
        numbers[others | (np.abs(numbers) >= LARGEST_PLAIN)] = np.nan
        return numbers


def _numbered(keys: Words) -> tuple[Places, Places]:
    """A number for each distinct key, and a row that has it."""
    # Few keys seldom share a slot of a small hash table, which is several times faster than sorting.
    for mixer in _MIXERS[1:3]:
        slots = ((keys * mixer) >> np.uint64(52)).view(np.int64)
        row_in = np.full(1 << 12, -1)
        row_in[slots] = np.arange(len(keys))
        if np.array_equal(keys.take(row_in).take(slots), keys):
            is_used = row_in >= 0
            return (np.cumsum(is_used) - 1).take(slots), row_in[is_used]
    distinct, codes = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.intp)
    examples[codes] = np.arange(len(keys))
    return codes, examples
