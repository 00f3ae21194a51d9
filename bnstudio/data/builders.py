"""Collects columns piece by piece, without ever holding a large one twice."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bnstudio.data.cells import Cells, Places, coded
from bnstudio.data.numerals import plain_numbers
from bnstudio.data.outline import Row
from bnstudio.data.raw_table import MOST_CELLS, check_size
from bnstudio.errors import FormatError
from bnstudio.kernels.marks import Floats
from bnstudio.progress import Progress
from bnstudio.wording import amount

MOST_TEXTS = 20_000_000
_STRIP = 500


def are_many(distinct: int, rows: int) -> bool:
    """Whether numbers so varied are better kept as numbers than as texts."""
    return distinct > max(100, rows // 8)


class CellsBuilder:
    """`expected` is a guess at the rows to come. Room that is never written to takes no memory."""

    def __init__(self, decimal: str = ".") -> None:
        self.decimal, self.rows, self.expected = decimal, 0, 0
        self._places = {"": 0}
        self._codes: Places = np.zeros(0, np.uint8)
        self._numbers: Floats | None = None

    @property
    def keeps_numbers(self) -> bool:
        return self._numbers is not None

    @property
    def text_count(self) -> int:
        return len(self._places)

    def add(self, texts: list[str], codes: Places) -> None:
        """More rows, as places among distinct texts."""
        if self.keeps_numbers or are_many(len(texts), len(codes)):
            numbers = plain_numbers(texts, self.decimal)
            others = np.flatnonzero(np.isnan(numbers))
            if self.keeps_numbers or len(others) < len(texts) / 20:
                places = np.zeros(len(texts), np.intp)
                places[others] = np.arange(1, len(others) + 1)
                self.add_split(["", *(texts[i] for i in others.tolist())], places[codes], numbers[codes])
                return
        self.add_split(texts, codes, None)

    def add_split(self, texts: Sequence[str], codes: Places, numbers: Floats | None) -> None:
        """More rows, already split into texts and numbers as `Cells` are."""
        places, start, end = self._places, self.rows, self.rows + len(codes)
        own = [places.setdefault(text, len(places)) for text in texts]
        self._codes = self._with_room(self._codes, end, np.min_scalar_type(len(places) - 1))
        if any(own):
            self._codes[start:end] = np.array(own, self._codes.dtype).take(codes)
        if numbers is not None and self._numbers is None:
            self._numbers = np.full(start, np.nan)
        if self._numbers is not None:
            self._numbers = self._with_room(self._numbers, end, np.float64)
            self._numbers[start:end] = np.nan if numbers is None else numbers
        self.rows = end

    def _with_room(self, array: NDArray[Any], rows: int, kind: DTypeLike) -> NDArray[Any]:
        if rows <= len(array) and array.dtype == kind:
            return array
        larger = np.zeros(self.expected if rows <= self.expected else max(rows, self.rows * 3 // 2), kind)
        larger[: self.rows] = array[: self.rows]
        return larger

    def finish(self, declared: tuple[str, ...] = ()) -> Cells:
        numbers = None if self._numbers is None else self._numbers[: self.rows]
        return Cells(tuple(self._places), self._codes[: self.rows], numbers, self.decimal, declared)


class Columns:
    """Builders that are kept at one length, and the line of each row."""

    def __init__(self, width: int, decimal: str, progress: Progress) -> None:
        check_size(0, width)
        self.builders = [CellsBuilder(decimal) for _ in range(width)]
        self.progress = progress
        self._lines = [np.empty(0, np.int32)]

    def expect(self, rows: int) -> None:
        for builder in self.builders:
            builder.expected = min(rows, MOST_CELLS // len(self.builders))

    def add_rows(self, rows: Sequence[Row]) -> None:
        """Each has at least a cell for every column."""
        if not rows:
            return
        # In strips, so that turning a wide table never holds up other threads for long.
        for start in range(0, len(self.builders), _STRIP):
            strip = zip(*[row.cells[start : start + _STRIP] for row in rows], strict=False)
            for builder, texts in zip(self.builders[start : start + _STRIP], strip, strict=False):
                self.progress.check()
                builder.add(*coded(texts))
        self.add_lines(np.array([row.line for row in rows]))

    def add_lines(self, lines: Places) -> None:
        """Of the rows that were just added to each builder."""
        self._lines.append(lines.astype(np.int32))
        check_size(self.builders[0].rows, len(self.builders))
        if sum(builder.text_count for builder in self.builders) > MOST_TEXTS:
            raise FormatError(f"The table has more than {amount(MOST_TEXTS)} different texts, the limit.")

    @property
    def lines(self) -> Places:
        lines = np.concatenate(self._lines)
        if not len(lines):
            raise FormatError("The table has no rows of data.")
        return lines
