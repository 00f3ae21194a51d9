"""Remembers what is known of each family. It may forget everything at any call that adds to it."""

from typing import NamedTuple

from bnstudio.kernels.marks import Floats, Ints, inlined, loop

ENTRIES, LISTED = 0, 1


class Memo(NamedTuple):
    """A family's key is its child's and its parents' random keys, joined by exclusive or."""

    keys: Ints  # 0 where free; a power of two long
    scores: Floats
    lists: Ints  # where the family's improving additions begin, or 0 if they are not known
    additions: Ints  # each list best first, up to a -1
    addition_scores: Floats
    used: Ints  # ENTRIES and LISTED


@inlined
def place_of(keys: Ints, key: int) -> int:
    """Where the key is, or would go."""
    mask = len(keys) - 1
    place = key & mask
    while keys[place] != key and keys[place] != 0:
        place = (place + 1) & mask
    return place


@loop
def forget(memo: Memo) -> None:
    for place in range(len(memo.keys)):
        memo.keys[place] = 0
    memo.used[ENTRIES] = memo.used[LISTED] = 0


@loop
def remember(memo: Memo, key: int, score: float) -> int:
    """Returns the entry's place."""
    if 2 * memo.used[ENTRIES] > len(memo.keys):
        forget(memo)
    place = place_of(memo.keys, key)
    if memo.keys[place] == 0:
        memo.keys[place], memo.scores[place], memo.lists[place] = key, score, 0
        memo.used[ENTRIES] += 1
    return place
