"""The cells of one column, as the file has them, stored compactly."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bnstudio.data.numerals import decimal_shown, number_of, written
from bnstudio.data.spelling import key_of, tidied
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
    def spellings(self) -> Sequence[str]:
        """For each text, the commonest spelling of its value."""
        if self.declared or len(self.texts) == 1:
            return self.texts
        uses: Counter[tuple[str, str]] = Counter()
        for text, key, number, count in zip(
            self.texts, self.keys, self.text_numbers.tolist(), self.counts.tolist(), strict=True
        ):
            uses[key, tidied(text) if math.isnan(number) else key] += count
        commonest = dict(sorted(uses, key=lambda spelling: (uses[spelling], spelling)))
        return [commonest[key] for key in self.keys]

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
        """A number is shown as it was understood."""
        if self.numbers is not None and not np.isnan(self.numbers[row]):
            return written(self.numbers[row])
        text = self.texts[int(self.codes[row])]
        number = math.nan if self.declared else number_of(text, self.mark)
        return text if math.isnan(number) else written(number)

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
