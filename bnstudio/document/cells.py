"""Numbers as people type them into a table, and blocks of them as spreadsheets copy them."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal, DecimalException
from enum import Enum

from bnstudio.errors import ModelError
from bnstudio.wording import quoted


class Unit(Enum):
    PROBABILITIES = "Probabilities"
    PERCENTAGES = "Percentages"
    COUNTS = "Counts"


def parse_number(text: str) -> Decimal:
    """
    >>> {float(parse_number(text)) for text in ("0.25", "0,25", "25%", "1/4", " 2.5e-1 ")}
    {0.25}
    """
    top, slash, bottom = text.strip().removesuffix("%").replace(",", ".").partition("/")
    try:
        number = Decimal(top) / (Decimal(bottom) if slash else 1) / (100 if "%" in text else 1)
        # Decimal skips underscores, and holds numbers that a float would silently turn into 0.
        if math.isfinite(number) and "_" not in text and (float(number) or not number):
            return number
    except DecimalException:
        pass
    raise ModelError(f"{quoted(text)} is not a number. Type 0.25, 0,25, 25% or 1/4.")


def parse_amount(text: str) -> Decimal:
    """A number that may run to thousands, where a comma could be either kind of mark."""
    if re.fullmatch(r"\s*[1-9]\d{0,2},\d{3}\s*", text):
        raise ModelError(f"{quoted(text)} could be a thousand times larger or smaller. Leave out the comma.")
    return parse_number(text)


def parse_measurement(text: str) -> float:
    """A table's cell may hold 25% or 1/4, but a blood pressure of 120/80 is not 1.5."""
    if not re.fullmatch(r"\s*[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*", text):
        raise ModelError(f"{quoted(text)} is not a number. Type one such as 63 or 4.2.")
    return float(parse_amount(text))


def parse_cell(text: str, unit: Unit) -> float:
    """A probability, or a count. A percent sign or a fraction means the same whatever the table shows."""
    number = parse_amount(text) if unit is Unit.COUNTS else parse_number(text)
    is_share = "%" in text or "/" in text
    if unit is Unit.COUNTS:
        if not 0 <= number <= 10**15 or is_share:
            raise ModelError(f"{quoted(text)} is not a count. A count is a number of cases, 0 or more.")
        return abs(float(number))
    if unit is Unit.PERCENTAGES and not is_share:
        number /= 100
    if not 0 <= number <= 1:
        hint = (
            f" For a percentage, type {text.strip()}%."
            if unit is Unit.PROBABILITIES and 1 < number <= 100 and not is_share
            else ""
        )
        raise ModelError(f"{quoted(text)} is outside 0 to {100 if unit is Unit.PERCENTAGES else 1}.{hint}")
    return abs(float(number))


def format_cell(value: float, unit: Unit, *, exact: bool = False) -> str:
    """Six digits to read, or every digit to edit and copy.

    >>> format_cell(0.07, Unit.PERCENTAGES, exact=True), format_cell(1 - 1e-9, Unit.PROBABILITIES)
    ('7', '0.999999999')
    """
    if unit is Unit.COUNTS:
        return f"{value:.12g}"
    number = Decimal(str(value) if exact or value > 0.99999 else f"{value:.6g}")
    number = (number * 100 if unit is Unit.PERCENTAGES else number).normalize()
    return f"{number:f}" if number > 1e-7 or not number else f"{number:e}"


def short_count(count: float) -> str:
    """
    >>> [short_count(count) for count in (4.0, 1 / 3, 12.3456, 1234567.8)]
    ['4', '0.3333', '12.35', '1,234,568']
    """
    return f"{count:,.0f}" if count >= 1000 else f"{count:.4g}"


def split_block(text: str) -> list[list[str]]:
    """The rows of cells in copied text. An empty row keeps its place, unless nothing follows it."""
    delimiter = "\t" if "\t" in text or ";" not in text else ";"
    try:
        rows = [row or [""] for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)]
    except csv.Error:
        raise ModelError("The clipboard does not hold rows of numbers.") from None
    while rows and not "".join(rows[-1]).strip():
        rows.pop()
    return rows


def join_block(rows: Iterable[Sequence[str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in rows)
