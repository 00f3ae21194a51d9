"""When two texts are the same value, and the order that values come in."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from bnstudio.data.numerals import INVISIBLE, NARROWED, number_of, written

FORMULA_SIGNS = "-=+@＝＋－＠"
_GUARDED = tuple(f"'{sign}" for sign in FORMULA_SIGNS)
_SCALES = (
    ("none", "absent", "no", "minimal", "mild", "moderate", "severe", "verysevere", "critical"),
    ("none", "verylow", "low", "normal", "medium", "intermediate", "moderate", "high", "veryhigh"),
    ("never", "rarely", "sometimes", "often", "always"),
    ("never", "former", "current"),
    ("poor", "fair", "good", "verygood", "excellent"),
    ("-", "neg", "negative", "trace", "+", "1+", "++", "2+", "+++", "3+", "++++", "4+"),
    ("small", "medium", "large"),
    ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"),
)
_MONTH = (
    r"(?:jan|feb|fev|fév|m[aä]r|a[pbv]r|ma[yi]|jun|jui|jul|aug|ago|aoû|se[pt]|o[ckut]t|nov|d[eéi][cz]|ene)"
    r"[^\W\d]{0,6}\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?(?: ?(?:z|utc|gmt|[-+]\d\d:?(?:\d\d)?))?"
_DATE = re.compile(
    rf"(?:[a-z]{{3,9}},? )?(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.]) ?\d\d?\2 ?(?:\d\d){{1,2}}"
    rf"|(?:{_DAY}[-/. ]*)?{_MONTH}[-/., ]*(?:\d\d){{1,2}}|{_MONTH}[- ]{_DAY}[-, ]+\d{{2,4}}"
    rf"|\d{{4}}[-/ ]{_MONTH}(?:[-/ ]\d\d?)?|(?:19|20)\d\d[-/][01]\d|[01]?\d/(?:19|20)\d\d)"
    rf"(?:[t, ]+{_TIME})?|{_TIME}",
    re.IGNORECASE,
)


def tidied(text: str) -> str:
    """With single spaces, and none at the ends."""
    return " ".join(
        (text if text.isascii() else unicodedata.normalize("NFC", text).translate(INVISIBLE)).split()
    )


def folded(text: str) -> str:
    """Without case or spaces, or the apostrophe that keeps a spreadsheet from seeing a formula."""
    text = tidied(text).casefold().replace(" ", "")
    text = text[1:] if text.startswith(_GUARDED) else text
    return text if text.isascii() else text.translate(NARROWED)


def key_of(text: str, number: float | None = None) -> str:
    """Equal for all spellings of a value.

    >>> key_of("63.0"), key_of(" Not Present"), key_of("063")
    ('63', 'notpresent', '063')
    """
    number = number_of(text) if number is None else number
    return folded(text) if math.isnan(number) else written(number)


def is_date(text: str) -> bool:
    """Or a time of day."""
    return len(text) < 60 and _DATE.fullmatch(text.strip()) is not None


class Finder:
    """Finds a text among names: exactly if it can, or else by its key, if just one name has that."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact: dict[str, int] = {}
        self._by_key: dict[str, int | None] = {}
        for place, name in enumerate(names):
            if self._exact.setdefault(name, place) == place:
                key = key_of(name)
                self._by_key[key] = None if key in self._by_key else place

    def place(self, text: str, key: str | None = None) -> int | None:
        for spelling in (text, text.strip()):
            if spelling in self._exact:
                return self._exact[spelling]
        return self._by_key.get(key_of(text) if key is None else key)


def in_natural_order(names: Sequence[str]) -> list[str]:
    """Numbers by value, a familiar scale by rank, and other text by its letters and the numbers in it.

    >>> in_natural_order(["10", "T10", "t2", "9.5"]), in_natural_order(["Severe", "Mild", "None"])
    (['9.5', '10', 't2', 'T10'], ['None', 'Mild', 'Severe'])
    """
    for scale in _SCALES:
        if all(folded(name) in scale for name in names):
            return sorted(names, key=lambda name: (scale.index(folded(name)), name))

    def rank(name: str) -> tuple[float, list[str | float], str]:
        number = float(name) if name.isdecimal() else number_of(name)
        if bound := re.match(r"([<≤>≥])=? ?(-?\d+(?:\.\d+)?)|(\d+(?:\.\d+)?)(?: ?[-–+]| to )", name):
            number = float(bound[2] or bound[3])
            number = math.nextafter(number, -math.inf if bound[1] in ("<", "≤") else math.inf)
        parts = re.split(r"([0-9]+)", name.casefold())
        words = [float(part) if place % 2 else part for place, part in enumerate(parts)]
        return (math.inf if math.isnan(number) else number, words, name)

    return sorted(names, key=rank)
