"""A column's cells under its recipe: its values, its numbers and its states."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bnstudio.data.cells import Cells, Places
from bnstudio.data.numerals import number_of, qualified_number, written
from bnstudio.data.spelling import Finder, key_of
from bnstudio.data.suspects import suspected_numbers, suspected_words
from bnstudio.kernels.marks import MISSING, Codes, Floats
from bnstudio.model.bins import Bins
from bnstudio.model.recipe import ColumnRecipe, Pairs

UNKNOWN = -1
SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")


@lru_cache(maxsize=8)
def missing_keys(markers: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(key_of, ("", *markers, *SPREADSHEET_ERRORS)))


@lru_cache(maxsize=64)
def _replacements(missing: tuple[str, ...], labels: Pairs, blanks: tuple[str, ...]) -> dict[float, float]:
    """What these choices make of numbers that are not kept as texts."""
    pairs = [*((text, "") for text in missing), *labels, *((text, "") for text in blanks)]
    return {number: number_of(new) for old, new in pairs if not math.isnan(number := number_of(old))}


class Value(NamedTuple):
    """A distinct value, the rows that hold it, and the state it becomes: None if it is blanked."""

    text: str
    rows: int
    state: str | None


class Term(NamedTuple):
    """What a text stands for once it is labelled. `name` is the spelling to show."""

    text: str
    key: str
    name: str
    is_marker: bool = False

    def place_in(self, finder: Finder) -> int | None:
        place = finder.place(self.text, self.key)
        return finder.place(self.name, self.key) if place is None else place


def translated(codes: Places, lookup: Sequence[int]) -> Codes:
    if codes.dtype == np.uint8 and len(lookup) <= 256:  # NumPy would widen every code first
        return np.frombuffer(codes.tobytes().translate(bytes(lookup).ljust(256)), np.uint8)
    return np.array(lookup, np.uint8).take(codes)


def binned(numbers: Floats, cuts: Sequence[float]) -> Codes:
    """The interval of each number, or MISSING for NaN."""
    codes = np.isnan(numbers).view(np.uint8) * np.uint8(MISSING)
    for cut in cuts:
        codes += (numbers >= cut).view(np.uint8)
    return codes


@dataclass(frozen=True, eq=False)
class Column:
    """`missing` holds the table's markers for a missing cell."""

    cells: Cells
    recipe: ColumnRecipe
    missing: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def is_measurement(self) -> bool:
        return self.recipe.kind == "measurement"

    @property
    def cuts(self) -> tuple[float, ...]:
        return self.recipe.binning.cuts or ()

    @property
    def bins(self) -> Bins | None:
        return Bins.in_order(self.cuts, self.recipe.unit) if self.is_measurement else None

    @property
    def states(self) -> tuple[str, ...]:
        """Those of its node."""
        return bins.interval_names() if (bins := self.bins) else self.recipe.states

    def text(self, row: int) -> str:
        return self.cells.text(row).strip()

    def is_missing(self, row: int) -> bool:
        cells = self.cells
        if cells.numbers is not None and not np.isnan(cells.numbers[row]):
            return math.isnan(self._replaced_numbers.get(float(cells.numbers[row]), 0))
        return self._gaps[int(cells.codes[row])]

    @cached_property
    def missing_count(self) -> int:
        """Cells that are empty, marked as missing or blanked, or are no number in a measurement."""
        if self.is_measurement:
            return int(np.count_nonzero(np.isnan(self.numbers())))
        cells = self.cells.as_texts if self.recipe.is_node else self.cells
        return int(cells.counts[self._gaps].sum())

    @cached_property
    def values(self) -> tuple[Value, ...]:
        """The distinct values but for missing markers, by state. A measurement can have very many."""
        cells, states = self.cells.as_texts, self.recipe.states
        finder, counts = Finder(states), Counter[tuple[float, float, str, str | None]]()
        for text, number, term, count in zip(
            cells.spellings,
            cells.text_numbers.tolist(),
            self.terms(cells),
            cells.counts.tolist(),
            strict=True,
        ):
            place = term.place_in(finder) if term else None
            if count and not (term and term.is_marker and place is None):
                state = states[place] if place is not None else term.name if term else None
                rank = math.inf if place is None else place
                counts[rank, math.inf if math.isnan(number) else number, text, state] += count
        ordered = sorted(counts, key=lambda entry: entry[:3])
        return tuple(Value(entry[2], counts[entry], entry[3]) for entry in ordered)

    def numbers(self) -> Floats:
        """Each row's number, or NaN, for a histogram or for unbinned work. The array may be shared."""
        cells = self.cells
        if cells.numbers is None:
            return self.text_numbers.take(cells.codes)
        numbers = cells.numbers
        if len(cells.texts) > 1 and not np.isnan(self.text_numbers).all():
            numbers = np.where(cells.codes, self.text_numbers.take(cells.codes), numbers)
        for old, new in self._replaced_numbers.items():
            numbers = np.where(cells.numbers == old, new, numbers)
        return numbers

    @cached_property
    def suspects(self) -> tuple[str, ...]:
        """Values that look like codes for a missing cell, and have been neither blanked nor labelled."""
        if not self.recipe.is_node:
            return ()
        words = [] if self.is_measurement else suspected_words(self.recipe.states)
        return (*map(written, suspected_numbers(self.numbers(), self.is_measurement)), *words)

    def codes(self) -> Codes:
        """Each row's place in `states`, or MISSING."""
        if self.is_measurement:
            return binned(self.numbers(), self.cuts)
        return translated(self.cells.as_texts.codes, self.own_lookup)

    @cached_property
    def own_lookup(self) -> list[int]:
        places = self.lookup(self.cells.as_texts, self.recipe.states)
        return [MISSING if place == UNKNOWN else place for place in places]

    def lookup(self, cells: Cells, states: Sequence[str]) -> list[int]:
        """For each text of these cells, which are the column's own: its state's place, MISSING or UNKNOWN."""
        finder, places = Finder(states), []
        for term in self.terms(cells):
            place = term.place_in(finder) if term else MISSING
            places.append(place if place is not None else MISSING if term and term.is_marker else UNKNOWN)
        return places

    def terms(self, cells: Cells) -> list[Term | None]:
        """For each text of these cells; None if it is empty or blanked."""
        markers, labels = missing_keys(self.missing), self.recipe.labels
        blanked, labelled = Finder(self.recipe.blanks), Finder(value for value, _ in labels)
        terms: list[Term | None] = []
        for text, key, name in zip(cells.texts, cells.keys, cells.spellings, strict=True):
            if not (key or text in cells.declared) or (
                self.recipe.blanks and blanked.place(text, key) is not None
            ):
                terms.append(None)
            elif labels and (place := labelled.place(text, key)) is not None:
                label = labels[place][1]
                terms.append(Term(label, key_of(label), label))
            else:
                terms.append(Term(text, key, name, key in markers))
        return terms

    @cached_property
    def text_numbers(self) -> Floats:
        """The number that each text stands for, or NaN."""
        cells = self.cells
        numbers = np.full(len(cells.texts), np.nan)
        for place, term in enumerate(self.terms(cells)):
            if term and not term.is_marker:
                is_own = term.text == cells.texts[place]
                number = float(cells.text_numbers[place]) if is_own else number_of(term.text)
                if math.isnan(number) and self.is_measurement:
                    number, unit = qualified_number(term.text, cells.mark)
                    number = math.nan if unit and key_of(unit) != key_of(self.recipe.unit) else number
                numbers[place] = number
        return numbers

    @property
    def _replaced_numbers(self) -> dict[float, float]:
        return _replacements(self.missing, self.recipe.labels, self.recipe.blanks)

    @cached_property
    def _gaps(self) -> list[bool]:
        if self.is_measurement:
            return list(map(math.isnan, self.text_numbers.tolist()))
        if not self.recipe.is_node:  # an identifier can have a million texts, too many to look at each
            markers = {"", *map(str.casefold, self.missing)}
            return [text.strip().casefold() in markers for text in self.cells.texts]
        return [place == MISSING for place in self.own_lookup]
