"""The factor graph as the kernels see it, and what findings leave of it."""

from typing import NamedTuple

from bnstudio.kernels.marks import Floats, Ints, Offsets, inlined, ints, kernel, loop

# A variable's finding is a state's index, or one of these.
NO_FINDING, WEIGHTED = -1, -2
# Bits of a variable's role in a query.
WANTED, MAXIMISED, JOINT, INTERVENED = 1, 2, 4, 8
# What a factor is to a query. A barren one sums to one over its child, and no finding lies below it.
UNUSED, BARREN, ANCHORED = 0, 1, 2

_PRUNING_PASSES = 6


class Factors(NamedTuple):
    """Factors in topological order, each a sparse table with a column per state of its last variable."""

    state_starts: Ints
    scope_starts: Ints
    scopes: Ints
    children: Ints
    row_starts: Ints
    cell_starts: Ints
    columns: Offsets
    values: Floats
    least: Floats  # each factor's smallest non-zero value


class Domains(NamedTuple):
    """The states still possible: `slots` renumbers them within each variable, with -1 for the rest."""

    sizes: Ints
    slots: Ints


@kernel
def classify(factors: Factors, findings: Ints, roles: Ints) -> Ints:
    """UNUSED, BARREN or ANCHORED for each factor."""
    need = ints(len(findings), UNUSED)
    for v in range(len(findings)):
        if findings[v] != NO_FINDING or roles[v] & MAXIMISED:
            need[v] = ANCHORED
        elif roles[v]:
            need[v] = BARREN
    kinds = ints(len(factors.children), UNUSED)
    for f in range(len(kinds) - 1, -1, -1):
        child = factors.children[f]
        if not roles[child] & INTERVENED:
            kinds[f] = need[child]
            for v in factors.scopes[factors.scope_starts[f] : factors.scope_starts[f + 1]]:
                need[v] = max(need[v], kinds[f])
    return kinds


@inlined
def next_row(factors: Factors, scope: Ints, slots: Ints, states: Ints, row: int) -> int:
    """The next row whose parent states are all possible, or -1. Start from -1.

    `states` follows along, with the flat index of each parent's state.
    """
    parents = len(scope) - 1
    if row < 0:
        row, changed = 0, 0
    else:
        changed = parents - 1
        while changed >= 0:
            state, stop = states[changed] + 1, factors.state_starts[scope[changed] + 1]
            while state < stop and slots[state] < 0:
                state += 1
            if state < stop:
                step, states[changed] = state - states[changed], state
                if changed == parents - 1:
                    return row + int(step)
                break
            changed -= 1
        if changed < 0:
            return -1
        changed += 1
    row = 0
    for j in range(parents):
        start = factors.state_starts[scope[j]]
        if j >= changed:
            states[j] = start
            while slots[states[j]] < 0:
                states[j] += 1
        row = row * (factors.state_starts[scope[j] + 1] - start) + states[j] - start
    return row


@loop
def _mark_supported(factors: Factors, f: int, slots: Ints, states: Ints, seen: Ints, stamp: int) -> None:
    """Stamp each state that occurs in a non-zero cell whose other states are possible too."""
    scope = factors.scopes[factors.scope_starts[f] : factors.scope_starts[f + 1]]
    last = factors.state_starts[scope[-1]]
    column_slots, column_seen = slots[last:], seen[last:]
    cell_starts = factors.cell_starts[factors.row_starts[f] :]
    row = next_row(factors, scope, slots, states, -1)
    while row >= 0:
        supported = False
        for column in factors.columns[cell_starts[row] : cell_starts[row + 1]]:
            supported |= column_slots[column] >= 0
            column_seen[column] = stamp
        if supported:
            for j in range(len(scope) - 1):
                seen[states[j]] = stamp
        row = next_row(factors, scope, slots, states, row)


@kernel
def prune(factors: Factors, kinds: Ints, findings: Ints, weights: Floats, domains: Domains) -> bool:
    """Drop the states that findings and zeros rule out. False if a variable has none left."""
    sizes, slots, state_starts = domains.sizes, domains.slots, factors.state_starts
    for v in range(len(findings)):
        for s in range(state_starts[v], state_starts[v + 1]):
            if findings[v] == WEIGHTED:
                possible = weights[s] > 0
            else:
                possible = findings[v] == NO_FINDING or findings[v] == s - state_starts[v]
            slots[s] = sizes[v] if possible else -1
            sizes[v] += possible
        if sizes[v] == 0:
            return False
    states, seen = ints(64, 0), ints(len(slots), 0)
    changed_at, visited_at = ints(len(findings), 1), ints(len(kinds), 0)
    stamp = 1
    for sweep in range(_PRUNING_PASSES):
        before = stamp
        for i in range(len(kinds)):
            f = len(kinds) - 1 - i if sweep % 2 else i
            scope = factors.scopes[factors.scope_starts[f] : factors.scope_starts[f + 1]]
            first_row, end_row = factors.row_starts[f], factors.row_starts[f + 1]
            cells = (end_row - first_row) * (state_starts[scope[-1] + 1] - state_starts[scope[-1]])
            if kinds[f] == UNUSED or factors.cell_starts[end_row] - factors.cell_starts[first_row] == cells:
                continue
            due = False
            for v in scope:
                due |= changed_at[v] > visited_at[f]
            if not due:
                continue
            stamp += 1
            visited_at[f] = stamp
            _mark_supported(factors, f, slots, states, seen, stamp)
            for v in scope:
                size = 0
                for s in range(state_starts[v], state_starts[v + 1]):
                    possible = slots[s] >= 0 and seen[s] == stamp
                    slots[s] = size if possible else -1
                    size += possible
                if size == 0:
                    return False
                if size < sizes[v]:
                    sizes[v], changed_at[v] = size, stamp
        if stamp == before:
            break
    return True
