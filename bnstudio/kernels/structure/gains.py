"""What a family would gain from each other node as one more parent."""

import math

from bnstudio.kernels.marks import Floats, Ints, inlined, loop
from bnstudio.kernels.structure.families import (
    AS_LAST_PARENT,
    FORBIDDEN,
    Scorer,
    family_score,
    gather,
    has_parent,
    is_stopped,
    key_of,
    last_gain,
    prior_odds,
    spare_axis,
    sum_out,
    toggle,
)
from bnstudio.kernels.structure.memo import remember
from bnstudio.kernels.structure.packing import count_against_all
from bnstudio.kernels.structure.terms import table_score


@loop
def _count_against_all(scorer: Scorer, members: Ints, cells: int) -> int:
    """Returns the cell of `counts` and `totals` at which these members' counts begin."""
    rows, width = scorer.rows, len(scorer.rows.overall)
    branches, inner = spare_axis(scorer, members)
    start = cells * branches
    scorer.work[0] += scorer.cell_work * cells * (width + len(rows.sizes)) + 150 * len(rows.sizes)
    if branches and (start + cells) * width <= len(scorer.totals):
        sum_out(scorer.counts, branches, inner, scorer.counts[start : start + cells])
        sum_out(
            scorer.totals, branches, inner * width, scorer.totals[start * width : (start + cells) * width]
        )
        return start
    count_against_all(rows, members, scorer.counts[: cells + 1], scorer.totals)
    scorer.work[0] += len(rows.cells) * (6 + rows.words)
    scorer.held[0] = len(members)
    for i in range(len(members)):
        scorer.held[i + 1] = members[i]
    return 0


@inlined
def _unpack(scorer: Scorer, parent: int, held_at: int, cells: int, states: int) -> None:
    """Fill `table` for the family with one more parent, from the counts against all columns."""
    rows, table, totals = scorer.rows, scorer.table, scorer.totals
    branches, width, skipped = rows.sizes[parent], len(rows.overall), 1 - rows.gaps[parent]
    counter, cell = held_at * width + rows.counter_starts[parent] - skipped, held_at
    for start in range(0, cells * branches, states * branches):
        for first in range(start, start + states):
            rest = scorer.counts[cell] + 0
            for branch in range(skipped, branches):
                table[first + branch * states] = found = totals[counter + branch]
                rest -= found
            if skipped:
                table[first] = rest
            cell += 1
            counter += width


@loop
def find_gains(scorer: Scorer, child: int, family: Ints, gains: Floats) -> None:
    """What each node would gain as one more parent; minus infinity where it may not be one.

    Where cells are missing, a gain that is not positive is only an estimate.
    """
    rows, memo, size = scorer.rows, scorer.memo, family[0]
    states, width, key = rows.sizes[child], len(rows.overall), key_of(scorer.node_keys, child, family)
    cells, gaps = gather(scorer, child, family[1 : size + 1])
    is_open = size < scorer.most_parents and states > 1 and 2 * cells <= scorer.most_cells
    is_open = is_open and not is_stopped(scorer)  # the rows may then be only half packed
    at_once = is_open and rows.words > 0 and (cells + 1) * width <= len(scorer.totals)
    log_prior, start = prior_odds(scorer, child, family[1 : size + 1]), 0
    if at_once:
        start = _count_against_all(scorer, scorer.members[: size + 1], cells)
        if not gaps:
            own = table_score(scorer.formula, scorer.counts[start : start + cells], states)
            remember(memo, key, own + log_prior)
    score = family_score(scorer, child, family)
    for parent in range(len(gains)):
        gains[parent], branches = -math.inf, rows.sizes[parent]
        if not is_open or scorer.arcs[child, parent] == FORBIDDEN or has_parent(family, parent):
            continue
        if branches < 2 or cells * branches > scorer.most_cells or is_stopped(scorer):
            continue
        if at_once:
            _unpack(scorer, parent, start, cells, states)
            table, log_odds = scorer.table[: cells * branches], scorer.log_odds[child * len(gains) + parent]
            if not (gaps or rows.gaps[parent]):
                gains[parent] = table_score(scorer.formula, table, states) + log_prior + log_odds - score
                continue
            gain = last_gain(scorer, child, parent, len(table))
            gains[parent] = gain + log_odds
            if gains[parent] <= 0:
                continue
            remember(memo, key ^ scorer.node_keys[3 * parent + AS_LAST_PARENT], gain)
        toggle(family, parent)
        gains[parent] = family_score(scorer, child, family) - score
        toggle(family, parent)
