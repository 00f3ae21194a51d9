"""The cells of one column, as the file has them, stored compactly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bnstudio.data.numerals import decimal_shown, number_of, plain_numbers, written
from bnstudio.data.spelling import key_of
from bnstudio.kernels.marks import Floats, Ints

Places = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Cells:
    """Row `r` holds `texts[codes[r]]`, and `texts[0]` is empty. A text may occur in no row.

    A column of many different numbers keeps them in `numbers`, with code 0, and has NaN there for a text.
    `declared` lists the states in order, where the source names them.
    """

    texts: tuple[str, ...]
    codes: Places
    numbers: Floats | None = None
    decimal: str = "."
    declared: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def number_count(self) -> int:
        """How many rows are in `numbers`."""
        return 0 if self.numbers is None else len(self) - int(np.count_nonzero(np.isnan(self.numbers)))

    @cached_property
    def counts(self) -> Ints:
        """Of each text."""
        counts = np.bincount(self.codes, minlength=len(self.texts))
        counts[0] -= self.number_count
        return counts

    @cached_property
    def mark(self) -> str:
        """The decimal mark: a column's own proof outweighs the file's."""
        return decimal_shown(self.texts[:1000]) or self.decimal

    @cached_property
    def text_numbers(self) -> Floats:
        return np.array([number_of(text, self.mark) for text in self.texts])

    @cached_property
    def keys(self) -> list[str]:
        return list(map(key_of, self.texts, self.text_numbers.tolist()))

    @cached_property
    def as_texts(self) -> "Cells":
        """The same cells with nothing in `numbers`."""
        if self.numbers is None:
            return self
        rows = ~np.isnan(self.numbers)
        distinct, places = np.unique(self.numbers[rows], return_inverse=True)
        texts = (*self.texts, *(written(number).replace(".", self.mark) for number in distinct.tolist()))
        codes = self.codes.astype(np.min_scalar_type(len(texts)))
        codes[rows] = places + len(self.texts)
        return Cells(texts, codes, None, self.mark, self.declared)

    def text(self, row: int) -> str:
        if self.numbers is None or np.isnan(self.numbers[row]):
            return self.texts[int(self.codes[row])]
        return written(self.numbers[row])

    def rows_with(self, wanted: Sequence[bool]) -> NDArray[np.bool_]:
        """Which rows hold one of the wanted texts."""
        rows: NDArray[np.bool_] = np.array(wanted)[self.codes]
        return rows if self.numbers is None else rows & np.isnan(self.numbers)

    def first_row(self, text: int) -> int:
        return int(np.argmax(self.codes == text))

    def of_rows(self, rows: Places | slice) -> "Cells":
        numbers = None if self.numbers is None else self.numbers[rows]
        return replace(self, codes=self.codes[rows], numbers=numbers)


def coded(texts: Sequence[str]) -> tuple[list[str], Places]:
    """The distinct texts, and the place of each text among them."""
    distinct = list(dict.fromkeys(texts))
    if len(distinct) == len(texts):
        return distinct, np.arange(len(texts))
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))


def are_many(distinct: int, rows: int) -> bool:
    """Whether numbers so varied are better kept as numbers than as texts."""
    return distinct > max(100, rows // 8)


class CellsBuilder:
    """Collects a column piece by piece, in buffers that grow in place so that nothing is held twice."""

    def __init__(self, decimal: str = ".") -> None:
        self.decimal, self.rows = decimal, 0
        self._places = {"": 0}
        self._codes, self._code_type = bytearray(), np.min_scalar_type(0)
        self._numbers: bytearray | None = None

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
        places = self._places
        own = [places.setdefault(text, len(places)) for text in texts]
        if (needed := np.min_scalar_type(len(places) - 1)) != self._code_type:
            self._codes = bytearray(np.frombuffer(self._codes, self._code_type).astype(needed).data)
            self._code_type = needed
        self._codes += np.array(own, needed).take(codes).data
        if numbers is not None and self._numbers is None:
            self._numbers = bytearray(np.full(self.rows, np.nan).data)
        if self._numbers is not None:
            self._numbers += (np.full(len(codes), np.nan) if numbers is None else numbers).tobytes()
        self.rows += len(codes)

    def finish(self, declared: tuple[str, ...] = ()) -> Cells:
        numbers = None if self._numbers is None else np.frombuffer(self._numbers)
        codes = np.frombuffer(self._codes, self._code_type)
        return Cells(tuple(self._places), codes, numbers, self.decimal, declared)
