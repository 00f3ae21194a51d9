"""The best parents of a node among those that come before it in an order."""

from typing import NamedTuple

from bnstudio.kernels.marks import Floats, Ints, inlined, loop
from bnstudio.kernels.structure.families import (
    REQUIRED,
    Scorer,
    family_score,
    is_stopped,
    key_of,
    toggle,
)
from bnstudio.kernels.structure.gains import find_gains
from bnstudio.kernels.structure.memo import LISTED, forget, place_of, remember
from bnstudio.kernels.structure.state import Search


class Wishes(NamedTuple):
    """The nodes that would improve each child's family, as one more parent or in place of one."""

    stamps: Ints  # at child * nodes + node: the key of the family that wants it
    known_for: Ints  # the key of the family that each child's row is true to
    gains: Floats


@loop
def _additions(scorer: Scorer, search: Search, gains: Floats, child: int, family: Ints) -> int:
    """Where the memo lists the nodes that improve this family. Valid until the next call."""
    memo, key = scorer.memo, key_of(scorer.node_keys, child, family)
    place = place_of(memo.keys, key)
    if memo.keys[place] != 0 and memo.lists[place]:
        return int(memo.lists[place])
    if is_stopped(scorer):
        return 0  # the empty list
    find_gains(scorer, child, family, gains)
    score = family_score(scorer, child, family)
    if memo.used[LISTED] + len(gains) + 2 > len(memo.additions):
        forget(memo)
    place = remember(memo, key, score)
    start = end = memo.lists[place] = memo.used[LISTED] + 1
    for node in range(len(gains)):
        if gains[node] > search.noise:
            i = end
            while i > start and memo.addition_scores[i - 1] < score + gains[node]:
                memo.additions[i], memo.addition_scores[i] = (
                    memo.additions[i - 1],
                    memo.addition_scores[i - 1],
                )
                i -= 1
            memo.additions[i], memo.addition_scores[i] = node, score + gains[node]
            end += 1
    memo.additions[end], memo.used[LISTED] = -1, end
    return int(start)


@loop
def settle(scorer: Scorer, search: Search, wishes: Wishes, child: int, family: Ints, places: Ints) -> float:
    """Add, remove and exchange parents while that gains, and stamp the wishes. Returns the score."""
    additions, addition_scores, noise = scorer.memo.additions, scorer.memo.addition_scores, search.noise
    first = child * len(places)
    while True:
        key, added, removed = key_of(scorer.node_keys, child, family), -1, -1
        listed = _additions(scorer, search, wishes.gains, child, family)
        best = score = family_score(scorer, child, family)
        # Round 0 only adds. The others take a parent out first, and are for when adding is done.
        for i in range(family[0] + 1):
            parent = family[i] if i else -1
            if i:
                if scorer.arcs[child, parent] == REQUIRED:
                    continue
                toggle(family, parent)
                listed = _additions(scorer, search, wishes.gains, child, family)
            while additions[listed] >= 0 and addition_scores[listed] > score + noise:
                node = additions[listed]
                wishes.stamps[first + node] = key
                if places[node] < places[child] and addition_scores[listed] > best + noise:
                    best, added, removed = addition_scores[listed], node, parent
                listed += 1
            if i:
                without = family_score(scorer, child, family)
                toggle(family, parent)
                if without > best + noise:
                    best, added, removed = without, -1, parent
            elif added >= 0:
                break
        if added < 0 and removed < 0:
            wishes.known_for[child] = key
            return score
        if removed >= 0:
            toggle(family, removed)
        if added >= 0:
            toggle(family, added)


@inlined
def may_want(wishes: Wishes, child: int, key: int, node: int) -> bool:
    """False only if this node is known not to improve the child's settled family with this key."""
    return bool(wishes.known_for[child] != key or wishes.stamps[child * len(wishes.gains) + node] == key)
