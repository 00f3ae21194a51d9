"""The score of a family, and what its last parent adds to that.

A family is a row of numbers: how many parents, and then the parents.

With missing cells, scores on different rows cannot be compared. So the parents join one at a time, the
strongest first, and each adds what it gains on the rows that are complete so far, scaled up to all rows.
"""

from typing import NamedTuple

from bnstudio.kernels.counting.cells import count
from bnstudio.kernels.marks import Codes, Floats, Ints, Offsets, inlined, loop
from bnstudio.kernels.structure.memo import Memo, place_of, remember
from bnstudio.kernels.structure.packing import Rows
from bnstudio.kernels.structure.terms import Formula, scaled_up, table_score
from bnstudio.progress import CANCELLED

FREE, REQUIRED, FORBIDDEN = range(3)
AS_CHILD, AS_PARENT, AS_LAST_PARENT = range(3)


class Scorer(NamedTuple):
    rows: Rows
    formula: Formula
    memo: Memo
    arcs: Codes  # by child and parent: FREE, REQUIRED or FORBIDDEN
    log_odds: Floats  # of each arc, at child * nodes + parent
    most_parents: int
    most_cells: int
    has_gaps: bool
    not_set: Ints  # for each node, the rows in which no intervention set it
    node_keys: Ints  # at 3 * node, AS_CHILD and the rest
    work: Floats  # one number: about how many processor cycles have gone into counting
    cell_work: float  # the cycles that it takes to score one cell
    members: Ints
    ranked: Ints
    strengths: Floats
    held: Ints  # the members that `counts` and `totals` were counted for, after their number
    scratch: Offsets
    counts: Offsets
    table: Offsets
    smaller: Offsets
    totals: Offsets
    watch: Floats


@inlined
def is_stopped(scorer: Scorer) -> bool:
    return bool(scorer.watch[CANCELLED] != 0)


@inlined
def key_of(node_keys: Ints, child: int, family: Ints) -> int:
    key: int = node_keys[3 * child + AS_CHILD]
    for i in range(1, family[0] + 1):
        key ^= node_keys[3 * family[i] + AS_PARENT]
    return key


@inlined
def copy_family(source: Ints, family: Ints) -> None:
    for i in range(source[0] + 1):
        family[i] = source[i]


@inlined
def has_parent(family: Ints, parent: int) -> bool:
    found = False
    for i in range(1, family[0] + 1):
        found |= family[i] == parent
    return found


@inlined
def toggle(family: Ints, parent: int) -> None:
    """Remove the parent, or add it. The parents stay in ascending order."""
    place = 1
    while place <= family[0] and family[place] < parent:
        place += 1
    if place <= family[0] and family[place] == parent:
        for i in range(place, family[0]):
            family[i] = family[i + 1]
        family[0] -= 1
    else:
        family[0] += 1
        for i in range(family[0], place, -1):
            family[i] = family[i - 1]
        family[place] = parent


@inlined
def gather(scorer: Scorer, child: int, parents: Ints) -> tuple[int, bool]:
    """Fill `members`. Returns the size of their table, and whether any has missing cells."""
    cells, gaps = 1, False
    for i in range(len(parents) + 1):
        scorer.members[i] = member = parents[i] if i < len(parents) else child
        cells *= scorer.rows.sizes[member]
        gaps |= scorer.rows.gaps[member] != 0
    return cells, gaps


@loop
def sum_out(source: Offsets, branches: int, inner: int, sums: Offsets) -> None:
    """Sum a table over an axis of length `branches`, each step of which spans `inner` cells."""
    for start in range(0, len(sums), inner):
        part = sums[start : start + inner]
        for i in range(inner):
            part[i] = 0
        for branch in range(branches):
            piece = source[start * branches + branch * inner :]
            for i in range(inner):
                part[i] += piece[i]


@loop
def spare_axis(scorer: Scorer, members: Ints) -> tuple[int, int]:
    """The `branches` and `inner` that sum the held counts to those of these members; zeros if none do."""
    held, sizes, axis, inner = scorer.held[1:], scorer.rows.sizes, 0, 1
    if scorer.held[0] != len(members) + 1:
        return 0, 0
    while axis < len(members) - 1 and held[axis] == members[axis]:
        axis += 1
    for i in range(axis, len(members)):
        inner *= sizes[members[i]] if held[i + 1] == members[i] else 0
    return (sizes[held[axis]], inner) if inner and not scorer.rows.gaps[held[axis]] else (0, 0)


@loop
def _count(scorer: Scorer, child: int, parents: Ints) -> int:
    """Fill `table`. Returns its size."""
    rows, cells = scorer.rows, gather(scorer, child, parents)[0]
    members = scorer.members[: len(parents) + 1]
    branches, inner = spare_axis(scorer, members)
    if branches:
        sum_out(scorer.counts, branches, inner, scorer.table[:cells])
    else:
        count(rows.codes, rows.sizes, members, rows.set_in, scorer.scratch, scorer.table[: cells + 1])
        scorer.work[0] += (2 + len(members) / 2) * len(rows.cells)
    scorer.work[0] += scorer.cell_work * cells + 300
    return cells


@loop
def last_gain(scorer: Scorer, child: int, last: int, cells: int) -> float:
    """What the last parent of `table` gains on the table's own rows, scaled up to all rows."""
    states, branches, used = scorer.rows.sizes[child], scorer.rows.sizes[last], 0
    table, smaller = scorer.table[:cells], scorer.smaller[: cells // branches]
    sum_out(table, branches, states, smaller)
    for number in smaller:
        used += number
    gain = table_score(scorer.formula, table, states) - table_score(scorer.formula, smaller, states)
    parameters = (cells - len(smaller)) // states * (states - 1)
    return scaled_up(scorer.formula, gain, parameters, used, scorer.not_set[child])


@loop
def _link(scorer: Scorer, child: int, parents: Ints) -> float:
    """The gain of the last of these parents."""
    last, memo, keys = parents[len(parents) - 1], scorer.memo, scorer.node_keys
    key = keys[3 * child + AS_CHILD] ^ keys[3 * last + AS_LAST_PARENT]
    for i in range(len(parents) - 1):
        key ^= keys[3 * parents[i] + AS_PARENT]
    place = place_of(memo.keys, key)
    if memo.keys[place] == 0:
        place = remember(memo, key, last_gain(scorer, child, last, _count(scorer, child, parents)))
    return float(memo.scores[place])


@loop
def prior_odds(scorer: Scorer, child: int, parents: Ints) -> float:
    total = 0.0
    for parent in parents:
        total += scorer.log_odds[child * len(scorer.not_set) + parent]
    return total


@loop
def family_score(scorer: Scorer, child: int, family: Ints) -> float:
    memo, key, parents = scorer.memo, key_of(scorer.node_keys, child, family), family[1 : family[0] + 1]
    place = place_of(memo.keys, key)
    if memo.keys[place] != 0:
        return float(memo.scores[place])
    if len(parents) == 0 or not gather(scorer, child, parents)[1]:
        table = scorer.table[: _count(scorer, child, parents)]
        score = table_score(scorer.formula, table, scorer.rows.sizes[child])
    else:
        ranked, strengths = scorer.ranked, scorer.strengths
        for i in range(len(parents)):
            strength, rank = _link(scorer, child, parents[i : i + 1]), i
            while rank and strengths[rank - 1] < strength:
                ranked[rank], strengths[rank] = ranked[rank - 1], strengths[rank - 1]
                rank -= 1
            ranked[rank], strengths[rank] = parents[i], strength
        alone = scorer.node_keys[3 * child + AS_CHILD]
        place = place_of(memo.keys, alone)
        if memo.keys[place] == 0:
            table = scorer.table[: _count(scorer, child, parents[:0])]
            place = remember(memo, alone, table_score(scorer.formula, table, len(table)))
        score = memo.scores[place]
        for i in range(len(parents)):
            score += _link(scorer, child, ranked[: i + 1])
    score += prior_odds(scorer, child, parents)
    remember(memo, key, score)
    return score
