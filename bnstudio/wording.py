"""Numbers and names as people read them."""

import difflib
import math
from collections.abc import Iterable, Sequence

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def percent(probability: float) -> str:
    """A percentage that reads as 0 or 100 only when it is.

    >>> [percent(p) for p in (0, 1e-9, 0.148, 0.99999, 1)]
    ['0', '<0.1', '14.8', '>99.9', '100']
    """
    if probability <= 0:
        return "0"
    if probability >= 1:
        return "100"
    if probability < 0.001:
        return "<0.1"
    return ">99.9" if probability > 0.999 else f"{100 * probability:.1f}"


def percents(distribution: Sequence[float]) -> list[str]:
    """As `percent`, but 100 is for the only possible state, whichever way rounding went."""
    is_certain = sum(p > 0 for p in distribution) == 1
    return [percent(float(p > 0) if is_certain else min(p, 0.9999)) for p in distribution]


def power_of_ten(log10: float) -> str:
    """A number of any size, from its logarithm.

    >>> power_of_ten(-400.5)
    '3.2 × 10⁻⁴⁰¹'
    """
    exponent = math.floor(log10 - math.log10(0.995))
    return f"{10 ** (log10 - exponent):.1f} × 10{str(exponent).translate(_SUPERSCRIPT)}"


def chance(log_probability: float) -> str:
    """A probability from its natural logarithm: a percentage, or a power of ten when tiny."""
    if log_probability == -math.inf:
        return "0 %"
    if log_probability < math.log(0.001):
        return power_of_ten(log_probability / math.log(10))
    return f"{percent(math.exp(min(round(log_probability, 12), 0)))} %"


def amount(number: int) -> str:
    return f"{number:,}" if number < 10**10 else power_of_ten(math.log10(number))


def signed(number: float, sign: str = "") -> str:
    """
    >>> signed(-1234.56), signed(3, "+")
    ('−1,234.6', '+3.0')
    """
    return f"{number:{sign},.1f}".replace("-", "−")


def counted(number: int, noun: str) -> str:
    return f"{amount(number)} {noun}{'' if number == 1 else 's'}"


def byte_size(size: float) -> str:
    for power, unit in enumerate(("bytes", "kB", "MB", "GB", "TB", "PB")):
        if size < 999.5 * 1000**power:
            return f"{size / 1000**power:.3g} {unit}"
    return f"{power_of_ten(math.log10(size))} bytes"


def listed(words: Iterable[str], most: int = 12) -> str:
    """
    >>> listed("abc"), listed("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    items = list(words)
    if len(items) > most:
        items[most:] = [f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 80 else text[:79] + '…'}”"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    near = difflib.get_close_matches(word.casefold()[:200], by_folded, n=1)
    return f" Did you mean {quoted(by_folded[near[0]])}?" if near else ""


def estimated_percent(estimate: float, margin: float | None = None) -> str:
    """A percentage that cannot pass for an exact one. A state that was never drawn may yet be possible.

    >>> [estimated_percent(*pair) for pair in ((0.148, 0.01), (0, 0.2), (0, 1e-5), (1, None), (1, 1e-5))]
    ['≈14.8', '≈0.0', '<0.1', '≈100', '>99.9']
    """
    if margin is not None and min(estimate, 1 - estimate) + margin < 0.001:
        return "<0.1" if estimate < 0.5 else ">99.9"
    return "≈" + f"{100 * estimate:.1f}".replace("100.0", "100")


def plus_or_minus(margin: float) -> str:
    """A margin in percentage points, never rounded to nothing.

    >>> plus_or_minus(0.0312), plus_or_minus(0.00042), plus_or_minus(1e-9)
    ('± 3.1', '± 0.04', '± 0.01')
    """
    points = 100 * min(margin, 1)
    return f"± {points:.1f}" if points >= 0.095 else f"± {max(points, 0.01):.2f}"


def significant(number: float) -> str:
    """A weight or a ratio, of any size.

    >>> [significant(x) for x in (0, 0.8, 0.012345, 1234.5, 3e-7, math.inf)]
    ['0', '0.8', '0.0123', '1.2 × 10³', '3.0 × 10⁻⁷', '∞']
    """
    if number == math.inf:
        return "∞"
    return f"{number:.3g}" if number == 0 or 0.001 <= number < 999.5 else power_of_ten(math.log10(number))
