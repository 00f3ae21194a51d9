"""A first guess at what a column is: categories or a measurement, and whether to leave it out."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from bnstudio.data.cases import MOST_STATES
from bnstudio.data.cells import Cells
from bnstudio.data.column import Column, missing_keys
from bnstudio.data.numerals import qualified_number
from bnstudio.data.spelling import folded, is_date
from bnstudio.data.suspects import is_customary_code, may_be_days
from bnstudio.kernels.marks import Floats
from bnstudio.model.recipe import ColumnRecipe, Kind, Reason

_FEW = 10
_SAMPLE = 2000
_IDENTIFIER = re.compile(
    r"(.* )?(id|ids|pid|mrn|ssn|uid|uuid|guid|identifier|usubjid|subjid|patid|ptid|seqn|phone|telephone)"
    r"|e ?mail|id .*|row ?names?|unnamed 0|(first|last|full|family|given|patient|sur)? ?name|initials"
    r"|(patient|pat|subject|participant|person|record|case|sample|specimen|row|serial)"
    r"( ?(id|no|nr|num|number|code))?"
    r"|(nhs|hospital|study|chart|accession|phone|medical record) ?(id|no|nr|number)"
)
# These name a person however few people there are, and a state's name would be saved with the model.
_PERSONAL = re.compile(
    r"(.* )?(mrn|ssn|usubjid|subjid|patid|ptid|phone|telephone|e ?mail|initials|address|surname|forename)"
    r"|(first|last|full|family|given|maiden|patient|patient s|pt|subject|participant) ?names?"
    r"|(patient|pat|pt|subject|participant|person|nhs|chart|phone|medical record) ?(id|no|nr|num|number|code)"
)
_DATE = re.compile(r"(.* )?(date|dob|datum|fecha|birthdate|birthday|timestamp)( .*)?")
_EVENT = re.compile(r"(.* )?(admitted|admission|discharged?|born|birth|onset|visit|seen|died|dod|day)( .*)?")
_READING = re.compile(r"\d{1,3}(?:[.,]\d+)? ?(?:/ ?\d{1,3}|[^\W\d]{1,6})?")  # such as 151/84 or 154 lb
_ZERO_PADDED = re.compile(r"0\d+|\d{16,}")


class _Guess(NamedTuple):
    kind: Kind = "categories"
    reason: Reason = ""
    unit: str = ""


def guessed(heading: str, cells: Cells, missing: tuple[str, ...]) -> ColumnRecipe:
    kind, reason, unit = _guess(heading, cells, missing)
    return ColumnRecipe(heading, heading, kind, "left out" if reason else "used", reason, unit=unit)


def _guess(heading: str, cells: Cells, missing: tuple[str, ...]) -> _Guess:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", heading))).casefold()
    if cells.declared:
        return _guess_texts(words, cells, len(cells), frozenset()) if cells.counts[1:].any() else _Guess()
    if len(cells.texts) == 1 and cells.numbers is not None:
        guess = _guess_numbers(words, cells.numbers, False)
        if guess.kind == "measurement":
            return guess
    if len(cells.texts) > 10 * _SAMPLE:
        cells = _sample(cells)
    markers = missing_keys(missing)
    texts: Counter[str] = Counter()
    number_count = cells.number_count
    for text, key, number, count in zip(
        cells.texts, cells.keys, cells.text_numbers.tolist(), cells.counts.tolist(), strict=True
    ):
        if count and key not in markers:
            if math.isnan(number):
                texts[text.strip()] += count
            else:
                number_count += count
    filled = number_count + texts.total()
    if not filled:
        return _Guess(reason="empty")
    if sum(count for text, count in texts.items() if is_date(text)) > 0.6 * filled:
        return _Guess(reason="date")
    if not any(map(_ZERO_PADDED.fullmatch, texts)):
        unit, qualified = _common_unit(texts, cells.mark, number_count)
        # Words among many different numbers are remarks, unless they are most of the column.
        if (number_count or unit) and number_count + qualified >= (0.5 if len(texts) <= 3 else 0.8) * filled:
            column = Column(cells, ColumnRecipe(heading, heading, "measurement", unit=unit), missing)
            guess = _guess_numbers(words, column.numbers(), bool(texts))
            if guess.kind == "measurement":
                return guess._replace(unit=unit)
    return _guess_texts(words, cells, filled, markers)


def _sample(cells: Cells) -> Cells:
    """Evenly spaced rows, with only their own texts."""
    sample = cells.of_rows(slice(None, None, max(len(cells) // _SAMPLE, 1)))
    used, codes = np.unique(np.append(sample.codes, 0), return_inverse=True)
    return Cells(tuple(cells.texts[i] for i in used.tolist()), codes[:-1], sample.numbers, cells.decimal)


def _common_unit(texts: Counter[str], decimal: str, plain: int) -> tuple[str, int]:
    """The unit that the texts share, and how many cells are numbers with it or with a bound.

    A few cells with a unit among many `plain` numbers are likely to be in another one.
    """
    units: Counter[str] = Counter()
    for text, count in texts.items():
        number, unit = qualified_number(text, decimal)
        if not math.isnan(number):
            units[unit] += count
    bounded = units.pop("", 0)
    if len({folded(unit) for unit in units}) != 1 or units.total() <= plain:
        return "", bounded
    return min(units), bounded + units.total()


def _guess_numbers(words: str, numbers: Floats, has_texts: bool) -> _Guess:
    if len({number for number in numbers[:50].tolist() if number % 1 > 0}) > _FEW and not _DATE.fullmatch(
        words
    ):
        return _Guess("measurement")
    numbers = numbers[~np.isnan(numbers)]
    distinct, rows = np.unique(numbers), len(numbers)
    if not rows:
        return _Guess()
    low, high, are_whole = distinct[0], distinct[-1], not (distinct % 1).any()
    # As a spreadsheet counts days, as digits run together, or as seconds since 1970.
    if (_DATE.fullmatch(words) and low > 1000) or (_EVENT.fullmatch(words) and may_be_days(distinct)):
        return _Guess("measurement", "date")
    if not are_whole:
        is_few = len(distinct) <= (_FEW if has_texts else 5) and rows >= 2 * len(distinct)
        return _Guess("categories" if is_few else "measurement")
    are_unique = len(distinct) == rows
    is_personal = _PERSONAL.fullmatch(words) and high > _FEW
    if is_personal or (_IDENTIFIER.fullmatch(words) and (len(distinct) > _FEW or (are_unique and rows > 2))):
        return _Guess("measurement", "identifier")
    if len(distinct) <= _FEW:
        codes = [number for number in distinct.tolist() if not is_customary_code(number)] or [0]
        is_few = len(distinct) <= 7 or max(codes) - min(codes) <= 2 * _FEW
        return _Guess("categories" if is_few else "measurement")
    if (
        low >= 19000101
        and high <= 21001231
        and (distinct % 100 <= 31).all()
        and (distinct % 10000 < 1232).all()
    ):
        return _Guess("measurement", "date")
    is_counter = are_unique and high - low < 1.2 * rows and (rows >= 30 or low in (0, 1))
    is_long = rows >= 20 and len(distinct) > 0.9 * rows and distinct[len(distinct) // 2] >= 100_000
    is_code = is_long and (
        words.startswith("column ") or (are_unique and len(str(low)) == len(str(high)) > 8)
    )
    return _Guess("measurement", "identifier" if is_counter or is_code else "")


def _guess_texts(words: str, cells: Cells, filled: int, markers: frozenset[str]) -> _Guess:
    cells = cells.as_texts
    used = zip(cells.keys, cells.texts, cells.counts.tolist(), strict=True)
    values = {key: text for key, text, count in used if count and key not in markers}
    distinct = len(values)
    length = sum(len(text.split()) for text in values.values()) / distinct
    is_varied = distinct > filled / 2
    if _IDENTIFIER.fullmatch(words) and (distinct > _FEW or (distinct > 0.75 * filled and filled > 2)):
        return _Guess(reason="identifier")
    if _PERSONAL.fullmatch(words) and not values.keys() <= {"yes", "no", "y", "n", "true", "false", "0", "1"}:
        return _Guess(reason="identifier")
    if distinct > 2 * _FEW and is_varied and all(_READING.fullmatch(t.strip()) for t in values.values()):
        return _Guess(reason="too many values")
    if is_varied and (distinct > 2 * _FEW or distinct == filled > _FEW or (length >= 5 and filled > 2)):
        return _Guess(reason="free text" if length >= 3 else "identifier")
    if distinct > MOST_STATES:
        return _Guess(reason="free text" if length >= 5 else "too many values")
    return _Guess()
