"""Values that look like codes for a missing cell."""

from collections.abc import Iterable

import numpy as np

from bnstudio.data.spelling import folded
from bnstudio.kernels.marks import Floats

_LOW = frozenset([0, -1, -2, -7, -8, -9, -77, -88, -99, -99.9, -888, -999, -999.9, -9999, -99999])
_HIGH = frozenset([9, 77, 88, 97, 98, 99, 99.9, 777, 888, 997, 998, 999, 999.9, 8888, 9999, 99999, 999999])
_WORDS = frozenset(
    ["-", "--", "–", "—", ".", "..", "??", "null", "<na>", "\\n", "n.a.", "n.a", "nd", "n.d.",
     "nk", "n/k", "unk", "unknown", "notknown", "missing", "notrecorded", "notavailable", "notdone"]
)  # fmt: skip


def is_customary_code(number: float) -> bool:
    return number in _LOW or number in _HIGH


def is_customary_word(text: str) -> bool:
    return folded(text) in _WORDS


def suspected_words(states: Iterable[str]) -> list[str]:
    states = list(states)
    return [state for state in states if is_customary_word(state) and not (state == "-" and "+" in states)]


def suspected_numbers(numbers: Floats, is_measurement: bool) -> list[float]:
    """Customary codes that lie at either end, well apart from the other numbers.

    >>> suspected_numbers(np.array([-999.0, 0, 0, *range(90, 180)]), True)
    [-999.0, 0.0]
    """
    if (
        np.fmin.reduce(numbers, initial=np.inf) not in _LOW
        and np.fmax.reduce(numbers, initial=0) not in _HIGH
    ):
        return []
    ordered = np.sort(numbers[~np.isnan(numbers)])
    found: list[float] = []
    for sign, codes in ((1, _LOW), (-1, _HIGH)):
        rest, passed = ordered if sign > 0 else -ordered[::-1], []
        while len(rest) and (code := float(sign * rest[0]) + 0.0) in codes:
            end, rest = rest[0], rest[rest.searchsorted(rest[0], "right") :]
            passed.append(code)
            if (
                len(rest)
                and rest[0] < rest[-1]
                and (
                    _stands_apart(end, rest, code, is_measurement)
                    or (is_measurement and code == 0 and _is_a_heap(len(ordered) - len(rest), rest))
                )
            ):
                found += passed
                passed = []
    return found


@np.errstate(over="ignore", invalid="ignore")
def _stands_apart(end: float, rest: Floats, code: float, is_measurement: bool) -> bool:
    if code < 0 <= rest[0] and (is_measurement or code < -2):
        return True
    gap, spread = rest[0] - end, rest[len(rest) * 3 // 4] - rest[len(rest) // 4]
    step = np.median(np.diff(np.unique(rest)))
    return bool(gap > spread and gap > 3 * step and (is_measurement or code != 0))


def _is_a_heap(zeros: int, rest: Floats) -> bool:
    """Many zeros, and then nothing for a while. Real zeros run on into small numbers."""
    distinct, counts = np.unique(rest, return_counts=True)
    return bool(
        zeros > 5 * counts.max() and len(distinct) > 20 and distinct[0] > 3 * np.median(np.diff(distinct))
    )


def may_be_days(numbers: Floats) -> bool:
    """Whether these could be dates from 1990 to 2040, as a spreadsheet counts them."""
    low, high = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=0)
    return bool(32874 <= low < high <= 51136)
