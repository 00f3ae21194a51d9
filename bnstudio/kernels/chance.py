"""Random numbers from a counter that is mixed by multiplying and shifting."""

import numpy as np

from bnstudio.kernels.marks import Words, inlined

_STEP, _MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD1342543DE82EF95)
_HALF, _ELEVEN = np.uint64(32), np.uint64(11)


@inlined
def word_at(key: np.uint64, index: int) -> np.uint64:
    """Any one of the random words that follow from a key."""
    bits = key + np.uint64(index) * _STEP
    bits = (bits ^ bits >> _HALF) * _MIX
    return (bits ^ bits >> _HALF) * _MIX


@inlined
def uniform(chance: Words) -> float:
    """Above 0 and below 1. `chance` is the counter."""
    chance[0] += _STEP
    return (float(word_at(chance[0], 0) >> _ELEVEN) + 0.5) / (2.0**53 + 2)


@inlined
def below(chance: Words, limit: int) -> int:
    return int(uniform(chance) * limit)
