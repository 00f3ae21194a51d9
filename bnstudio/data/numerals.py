"""Numbers as people write them."""

import math
import re
from collections.abc import Iterable, Sequence

import msgspec
import numpy as np

from bnstudio.kernels.marks import Floats

# A whole number of more digits is a code, which a float would round.
LARGEST_PLAIN = 1e15

# Full-width letters and digits, as East Asian keyboards type them.
NARROWED = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u00ad"))

_AS_ASCII = NARROWED | INVISIBLE
_OTHER = {".": ",", ",": "."}
_SPACES = " '’\u00a0\u2009\u202f"
_AS_PYTHON = {mark: str.maketrans(mark + "−", ".-", _OTHER[mark] + _SPACES) for mark in _OTHER}
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?:(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{other}{_SPACES}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, other in _OTHER.items()
}
_PLAIN = re.compile(r" *-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)? *", re.ASCII)
_QUALIFIED = re.compile(
    r"([<>]=?|[≤≥])?\s*([$€£]?)\s*([-+−]?[\d.,][\d.,' ]*?)\s*([%‰°$€£]?|[%°]?[^\W\d][^\s\d]*\d?)"
)
_NEGATIVE = re.compile(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$")
_NUMBER_LIST = msgspec.json.Decoder(list[float])


def number_of(text: str, decimal: str = ".") -> float:
    """NaN if it is no number. `decimal` settles only what could be read either way.

    >>> [number_of(text) for text in ("1,234", "1,5", "1.234,5", "007")], number_of("1,234", ",")
    ([1234.0, 1.5, 1234.5, nan], 1.234)
    """
    text = text.strip() if text.isascii() else text.translate(_AS_ASCII).strip()
    for mark in (decimal, _OTHER[decimal]):
        if _NUMBER[mark].fullmatch(text) and text.count(mark) <= 1:
            number = float(text.translate(_AS_PYTHON[mark]))
            return number if math.isfinite(number) else math.nan
    return math.nan


def qualified_number(text: str, decimal: str) -> tuple[float, str]:
    """A number that may have a bound, a unit or leading zeros, and its unit. A bound counts as just past it.

    >>> [qualified_number(text, ".") for text in ("<5", "12 mg/dl", "007", "none")]
    [(4.999, ''), (12.0, 'mg/dl'), (7.0, ''), (nan, '')]
    """
    # Accounts write -5 as (5) or 5-.
    text = _NEGATIVE.sub(r"-\1\2", text.strip())
    found = _QUALIFIED.fullmatch(text) if len(text) < 60 else None
    if not found:
        return math.nan, ""
    number = number_of(re.sub(r"^0+(?=\d)", "", found[3]), decimal)
    if found[1] in ("<", ">") and not math.isnan(number):
        step = 10.0 ** (math.floor(math.log10(abs(number) or 1)) - 3)
        number += step if found[1] == ">" else -step
    return number, found[2] or found[4]


def written(number: float) -> str:
    """The one spelling of a number: 63.0 is "63"."""
    return repr(float(number) + 0.0).removesuffix(".0")


def decimal_shown(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of these texts prove, if any does."""
    lead = 0
    for text in texts:
        if "." in text or "," in text:
            text = text.strip()
            lead += bool(_NUMBER["."].fullmatch(text)) - bool(_NUMBER[","].fullmatch(text))
    return None if lead == 0 else "." if lead > 0 else ","


def is_ambiguous(text: str) -> bool:
    """Whether it is one number with a decimal point and another with a decimal comma, as 1.234 is."""
    return re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", text.strip()) is not None


def listed_numbers(listing: str | bytes, count: int) -> Floats | None:
    """The `count` numbers of a JSON list, whose parser is several times faster than `float`."""
    try:
        numbers = _NUMBER_LIST.decode(listing)
    except msgspec.DecodeError:
        return None
    return np.fromiter(numbers, np.float64, count) if len(numbers) == count else None


def plain_numbers(texts: Sequence[str], decimal: str) -> Floats:
    """Quickly, the texts that are numbers with nothing unusual about them; NaN for the others."""
    if decimal == ",":
        texts = ["" if "." in text else text.replace(",", ".") for text in texts]
    numbers = listed_numbers(f"[{','.join(texts)}]", len(texts))
    if numbers is None:
        numbers = np.array([float(text) if _PLAIN.fullmatch(text) else math.nan for text in texts])
    numbers[np.abs(numbers) >= LARGEST_PLAIN] = math.nan
    return numbers
