"""Parses numbers of up to eight characters, each held in one 64-bit word, all digits at once.

The digits make an exact integer and the power of ten is exact, so their quotient is correctly rounded.
"""

import numpy as np
from numpy.typing import NDArray

from bnstudio.kernels.marks import Floats, Ints

Words = NDArray[np.uint64]

# The lowest 0 to 8 bytes of a word, which are the first characters.
MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_EACH_BYTE = 0x0101010101010101
_POWERS = 10.0 ** np.arange(9)


def short_numbers(words: Words, lengths: Ints, decimal: str) -> Floats:
    """NaN for a cell that is not a plain number. A word may go on past the end of its cell.

    >>> short_numbers(np.frombuffer(b"-12.5,xx007,xxxx1.2.3,xx", "<u8"), np.array([5, 3, 5]), ".")
    array([-12.5,   nan,   nan])
    """
    words = words & MASKS.take(lengths)
    is_negative = (words & 0xFF) == ord("-")
    words >>= is_negative * np.uint64(8)
    length = lengths.astype(np.int8) - is_negative
    marks = (words.view(np.uint8) == ord(decimal)).view(np.uint64)
    before_mark = (marks - 1) & ~marks
    digits = length - (marks != 0)
    whole = np.minimum(np.bitwise_count(before_mark).view(np.int8) >> 3, length)
    is_plain = (whole == 1) | ((whole > 1) & ((words & 0xFF) != ord("0")))
    # Close the gap of the mark, and move the last digit to the last byte.
    values = ((words & before_mark) | ((words >> 8) & ~before_mark)) ^ (ord("0") * _EACH_BYTE)
    values <<= ((8 - digits) * 8).astype(np.uint64)
    is_plain &= ((values + 0x76 * _EACH_BYTE) | values) & (0x80 * _EACH_BYTE) == 0
    # Neighbouring digits join into pairs, the pairs into fours, and the fours into the number.
    values = (values * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF
    values = (values * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF
    values = values * (1 + (10_000 << 32)) >> 32
    signed = values.view(np.int64) * (1 - 2 * is_negative.view(np.int8))
    numbers: Floats = signed / _POWERS.take(digits - whole)
    numbers[~is_plain] = np.nan
    return numbers
