"""What the user should know about the columns of a table."""

import math
import re
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from bnstudio.data.column import SPREADSHEET_ERRORS, Column
from bnstudio.data.numerals import number_of
from bnstudio.data.raw_table import RawTable
from bnstudio.data.spelling import key_of, tidied
from bnstudio.data.suspects import may_be_days
from bnstudio.progress import Progress
from bnstudio.wording import counted, listed, quoted

_MOST = 30
_WHY = {
    "identifier": "as an identifier",
    "date": "as a date or time",
    "free text": "as free text",
    "too many values": "for having too many different values",
    "empty": "for having no values",
    "not in the recipe": "for not being in the recipe",
}
# An edit leaves most columns as they are, and looking through 20,000 again would take seconds.
_known_remarks: WeakKeyDictionary[Column, tuple[str, ...]] = WeakKeyDictionary()


def column_notes(table: RawTable, columns: Sequence[Column], progress: Progress) -> list[str]:
    notes = []
    for reason, why in _WHY.items():
        if names := [quoted(column.name) for column in columns if column.recipe.reason == reason]:
            notes.append(f"Left out {why}: {listed(names)}.")
    remarks: list[str] = []
    for column in columns:
        progress.check()
        if column.recipe.is_node:
            if column not in _known_remarks:
                _known_remarks[column] = tuple(_remarks(table, column))
            remarks += _known_remarks[column]
    if len(remarks) > _MOST:
        remarks[_MOST:] = [f"There are {len(remarks) - _MOST:,} more notes like these about other columns."]
    return notes + remarks


def _remarks(table: RawTable, column: Column) -> Iterator[str]:
    name = quoted(column.name)
    if len(column.cells.texts) > 1:
        yield from _remarks_on_texts(table, column)
    if column.suspects:
        codes = "a code" if len(column.suspects) == 1 else "codes"
        yield f"In {name}, {listed(map(quoted, column.suspects))} may be {codes} for a missing value."
    if column.is_measurement and may_be_days(column.numbers()[:1000]):
        yield f"The numbers in {name} may be dates, as a spreadsheet counts them. If so, leave it out."


def _remarks_on_texts(table: RawTable, column: Column) -> Iterator[str]:
    name, cells = quoted(column.name), column.cells

    def some(places: list[int]) -> str:
        shown = listed((quoted(cells.texts[place].strip()) for place in places), 4)
        count = counted(int(cells.counts[places].sum()), "cell")
        return f"{shown} ({count}, first in {table.place(min(map(cells.first_row, places[:20])))})"

    used = {place: term for place, term in enumerate(column.terms(cells)) if term and cells.counts[place]}
    if errors := [place for place, term in used.items() if term.text in SPREADSHEET_ERRORS]:
        yield f"In {name}, spreadsheet errors are taken as missing: {some(errors)}."
    used = {place: term for place, term in used.items() if not term.is_marker}
    if column.is_measurement:
        if words := [place for place in used if math.isnan(column.text_numbers[place])]:
            yield f"In {name}, what is no number is taken as missing: {some(words)}."
        bounds = (place for place, term in used.items() if term.key.startswith(("<", ">", "≤", "≥")))
        if read := [place for place in bounds if not math.isnan(column.text_numbers[place])]:
            yield f"In {name}, a bound is taken as a number at that bound: {some(read)}."
    elif declared := set(map(key_of, cells.declared)):
        if strangers := [place for place in used if cells.keys[place] not in declared]:
            yield f"{name} has values that the file does not declare: {some(strangers)}."
    else:
        states, places = column.states, column.own_lookup
        texts = {tidied(t.text): states[places[p]] for p, t in used.items() if math.isnan(number_of(t.text))}
        if pairs := [f"{quoted(t)} as {quoted(state)}" for t, state in sorted(texts.items()) if t != state]:
            yield f"In {name}, spellings that differ in case or spaces are one state: {listed(pairs, 3)}."
        decimals: dict[str, set[str]] = {}
        for term in used.values():
            if re.fullmatch(r"\d+\.\d+", term.text.strip()):
                decimals.setdefault(term.key, set()).add(term.text.strip())
        if alike := [" and ".join(map(quoted, sorted(ways))) for ways in decimals.values() if len(ways) > 1]:
            yield f"In {name}, equal numbers are one state, also if they are codes: {listed(alike, 3)}."
        keys = set(map(key_of, states))
        if slips := [
            p for p, t in used.items() if t.key != (bare := t.key.strip(".,;:'\"")) and bare in keys
        ]:
            yield f"In {name}, only punctuation sets these apart from another state: {some(slips)}."
