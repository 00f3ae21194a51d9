"""What the user should know about the columns of a table."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from bnstudio.data.column import SPREADSHEET_ERRORS, Column
from bnstudio.data.numerals import number_of, qualified_number
from bnstudio.data.raw_table import RawTable
from bnstudio.data.spelling import key_of, tidied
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


def column_notes(table: RawTable, columns: Sequence[Column], progress: Progress) -> list[str]:
    notes = []
    for reason, why in _WHY.items():
        if names := [quoted(column.name) for column in columns if column.recipe.reason == reason]:
            notes.append(f"Left out {why}: {listed(names)}.")
    remarks: list[str] = []
    for column in columns:
        progress.check()
        if column.recipe.is_node:
            remarks += _remarks(table, column)
    if len(remarks) > _MOST:
        remarks[_MOST:] = [f"There are {len(remarks) - _MOST:,} more notes like these about other columns."]
    return notes + remarks


def _remarks(table: RawTable, column: Column) -> Iterator[str]:
    name, cells = quoted(column.name), column.cells

    def some(places: list[int]) -> str:
        shown = listed((quoted(cells.texts[place].strip()) for place in places), 4)
        count = counted(int(cells.counts[places].sum()), "cell")
        return f"{shown} ({count}, first in {table.place(min(map(cells.first_row, places[:20])))})"

    used = [(place, term) for place, term in enumerate(column.terms(cells)) if term and cells.counts[place]]
    if errors := [place for place, term in used if term.text in SPREADSHEET_ERRORS]:
        yield f"In {name}, spreadsheet errors are taken as missing: {some(errors)}."
    used = [(place, term) for place, term in used if not term.is_marker]
    if column.is_measurement:
        odd = [place for place, term in used if math.isnan(number_of(term.text))]
        if words := [place for place in odd if math.isnan(column.text_numbers[place])]:
            yield f"In {name}, what is no number is taken as missing: {some(words)}."
        bounds = [place for place in odd if cells.texts[place].lstrip()[:1] in ("<", ">", "≤", "≥")]
        if bounds := [p for p in bounds if not math.isnan(qualified_number(cells.texts[p], cells.mark)[0])]:
            yield f"In {name}, a bound is taken as a number at that bound: {some(bounds)}."
    else:
        merged = {tidied(t.text): t.name for p, t in used if math.isnan(cells.text_numbers[p])}
        pairs = (
            f"{quoted(text)} as {quoted(state)}" for text, state in sorted(merged.items()) if text != state
        )
        if not cells.declared and (shown := list(islice(pairs, 50))):
            yield f"In {name}, spellings that differ in case or spaces are one state: {listed(shown, 3)}."
        declared = set(map(key_of, cells.declared))
        if declared and (strangers := [p for p, _ in used if cells.keys[p] not in declared]):
            yield f"{name} has values that the file does not declare: {some(strangers)}."
    if column.suspects:
        yield suspicion(column)


def suspicion(column: Column) -> str:
    """The note on a column that has `suspects`."""
    values, codes = listed(map(quoted, column.suspects)), "a code" if len(column.suspects) == 1 else "codes"
    return f"In {quoted(column.name)}, {values} may be {codes} for a missing value."
