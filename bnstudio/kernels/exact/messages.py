"""Message passing over the clique tree: up to the roots, then down to whatever was asked."""

import math

from bnstudio.kernels.exact.arithmetic import (
    divide,
    encode,
    fill,
    least_positive,
    normalise,
    one,
    times,
    zero,
)
from bnstudio.kernels.exact.factors import ANCHORED, MAXIMISED, WANTED, Domains, Factors, next_row
from bnstudio.kernels.exact.sweep import Bench, set_operand, sweep
from bnstudio.kernels.exact.tree import Tree
from bnstudio.kernels.marks import Floats, Ints, loop
from bnstudio.progress import CANCELLED, FRACTION

# No table exceeds 1, so underflow loses under 1e-308 a cell. Beside a total above this, that is nothing.
_SAFE_TOTAL = 1e-200
# A product that stays above this cannot underflow to a false zero.
_SAFE_PRODUCT = 1e-290


@loop
def slice_factor(factors: Factors, f: int, domains: Domains, states: Ints, table: Floats, logs: bool) -> None:
    """Write out a factor over the states that are still possible."""
    scope = factors.scopes[factors.scope_starts[f] : factors.scope_starts[f + 1]]
    column_slots = domains.slots[factors.state_starts[scope[-1]] :]
    cell_starts = factors.cell_starts[factors.row_starts[f] :]
    fill(table, zero(logs))
    place = 0
    row = next_row(factors, scope, domains.slots, states, -1)
    while row >= 0:
        for cell in range(cell_starts[row], cell_starts[row + 1]):
            slot = column_slots[factors.columns[cell]]
            if slot >= 0:
                table[place + slot] = encode(factors.values[cell], logs)
        place += domains.sizes[scope[-1]]
        row = next_row(factors, scope, domains.slots, states, row)


@loop
def load_tables(
    factors: Factors, kinds: Ints, weights: Floats, domains: Domains, tree: Tree, w: Bench, logs: bool
) -> float:
    """Fill the arena with the factors and likelihoods. Returns the logarithm of the constant factors."""
    log_constant = 0.0
    for t in range(tree.messages):
        w.least[t] = factors.least[t] if t < tree.joint else 0.0
        if t < tree.joint and kinds[t] == ANCHORED and tree.starts[t] == tree.starts[t + 1]:
            constant = w.arena[tree.arena_cells :]
            slice_factor(factors, t, domains, w.states, constant, logs)
            log_constant += constant[0] if logs else math.log(constant[0])
        elif tree.place[t] >= 0:
            table = w.arena[tree.place[t] : tree.place[t] + tree.cells[t]]
            if t < tree.joint:
                slice_factor(factors, t, domains, w.states, table, logs)
            elif t > tree.joint:
                v = tree.members[tree.starts[t]]
                for s in range(factors.state_starts[v], factors.state_starts[v + 1]):
                    if domains.slots[s] >= 0:
                        table[domains.slots[s]] = encode(weights[s], logs)
    return log_constant


@loop
def _least_product(tree: Tree, w: Bench, b: int, down: bool) -> float:
    """A floor under the bucket's non-zero products. Tables are searched only if their floors are too low."""
    own, least = tree.messages + b, 0.0
    for search in range(2):
        if least < _SAFE_PRODUCT:
            least = 1.0
            held = own if down and tree.cells[own] > 1 else tree.first[b]
            while held >= 0:
                if held == own or not tree.is_one[held]:
                    if search and tree.place[held] >= 0:
                        w.least[held] = least_positive(w.arena[tree.place[held] :][: tree.cells[held]])
                    least *= w.least[held]
                held = tree.first[b] if held == own else tree.following[held]
    return least


@loop
def _visit(
    factors: Factors, domains: Domains, tree: Tree, w: Bench, b: int, down: bool, logs: bool,
    maximise: bool, watch: Floats,
) -> bool:  # fmt: skip
    """Send a bucket's message up; or send beliefs down, and leave its variable's at `tree.spare`.

    Returns whether a product may have underflowed.
    """
    least = 1.0 if logs else _least_product(tree, w, b, down)
    sizes, own = domains.sizes, tree.messages + b
    variable, separator = tree.variables[b : b + 1], tree.members[tree.starts[own] : tree.starts[own + 1]]
    axes, size = len(separator) + 1, sizes[variable[0]]
    w.axis_of[variable[0]], w.extent[0] = 0, size
    for j in range(len(separator)):
        w.axis_of[separator[j]], w.extent[j + 1] = j + 1, sizes[separator[j]]
    operands, spare = 0, tree.spare + size
    if down:
        fill(w.arena[tree.spare : spare], zero(logs))
        set_operand(w, 0, variable, sizes, axes, -1, tree.spare)
        operands = 1
        if axes > 1:
            set_operand(w, 1, separator, sizes, axes, tree.place[own], -1)
            operands = 2
    else:
        fill(w.arena[tree.place[own] : tree.place[own] + tree.cells[own]], zero(logs))
        set_operand(w, 0, separator, sizes, axes, -1, tree.place[own])
        operands = 1
    held = tree.first[b]
    while held >= 0:
        source, sink = -1 if tree.is_one[held] or held == tree.driver[b] else tree.place[held], -1
        if down and tree.is_asked[held]:
            sink = tree.place[held]
            if source >= 0:
                sink, spare = spare, spare + tree.cells[held]
            fill(w.arena[sink : sink + tree.cells[held]], zero(logs))
        if source >= 0 or sink >= 0:
            scope = tree.members[tree.starts[held] : tree.starts[held + 1]]
            set_operand(w, operands, scope, sizes, axes, source, sink)
            operands += 1
        held = tree.following[held]
    sweep(factors, domains, w, tree.driver[b], axes, operands, tree.pitch[b], logs, maximise, watch)
    w.least[own] = least
    # A child gets the belief over its separator, less what it sent up itself.
    held, spare = tree.first[b] if down else -1, tree.spare + size
    while held >= 0:
        if tree.is_asked[held] and not tree.is_one[held]:
            divide(w.arena[tree.place[held] : tree.place[held] + tree.cells[held]], w.arena[spare:], logs)
            spare += tree.cells[held]
        w.least[held] = least
        held = tree.following[held]
    return least < _SAFE_PRODUCT


@loop
def collect(
    factors: Factors, roles: Ints, domains: Domains, tree: Tree, w: Bench, logs: bool, watch: Floats,
    share: float,
) -> tuple[float, bool]:  # fmt: skip
    """Pass messages up.

    Returns the logarithm of the total, or NaN where plain numbers fall short; and whether anything may have
    underflowed.
    """
    log_total, doubtful = 0.0, False
    for b in range(len(tree.variables)):
        own, v = tree.messages + b, tree.variables[b]
        watch[FRACTION] += share * tree.cells[own] * domains.sizes[v]
        if tree.is_one[own] or watch[CANCELLED]:
            continue
        doubtful |= _visit(factors, domains, tree, w, b, False, logs, roles[v] & MAXIMISED != 0, watch)
        if tree.starts[own] == tree.starts[own + 1]:
            total = w.arena[tree.place[own]]
            if not logs and not _SAFE_TOTAL < total < math.inf:
                return math.nan, True
            log_total += total if logs else math.log(total)
    return log_total, doubtful


@loop
def distribute(
    factors: Factors, roles: Ints, domains: Domains, tree: Tree, w: Bench, logs: bool, watch: Floats,
    share: float, doubtful: bool, beliefs: Floats,
) -> bool:  # fmt: skip
    """Pass beliefs down, and write the marginal of each wanted variable that is in the tree.

    Returns False if a belief of zero may be due to underflow.
    """
    for b in range(len(tree.variables) - 1, -1, -1):
        own, v = tree.messages + b, tree.variables[b]
        watch[FRACTION] += share * tree.cells[own] * domains.sizes[v]
        if not tree.is_asked[own] or watch[CANCELLED]:
            continue
        doubtful |= _visit(factors, domains, tree, w, b, True, logs, False, watch)
        if roles[v] & WANTED:
            marginal = w.arena[tree.spare : tree.spare + domains.sizes[v]]
            normalise(marginal, logs)
            for s in range(factors.state_starts[v], factors.state_starts[v + 1]):
                if domains.slots[s] >= 0:
                    beliefs[s] = marginal[domains.slots[s]]
                    if doubtful and beliefs[s] == 0:
                        return False
    return not (doubtful and tree.place[tree.joint] >= 0)


@loop
def decode(
    factors: Factors, roles: Ints, domains: Domains, tree: Tree, w: Bench, logs: bool, beliefs: Floats
) -> None:
    """Read the best states back from the roots, and put all of each maximised variable's belief there."""
    chosen = w.axis_of
    for b in range(len(tree.variables) - 1, -1, -1):
        v = tree.variables[b]
        if not roles[v] & MAXIMISED:
            return
        best, best_slot = zero(logs), 0
        for slot in range(domains.sizes[v]):
            chosen[v], value, held = slot, one(logs), tree.first[b]
            while held >= 0:
                if not tree.is_one[held]:
                    cell = 0
                    for u in tree.members[tree.starts[held] : tree.starts[held + 1]]:
                        cell = cell * domains.sizes[u] + chosen[u]
                    value = times(value, w.arena[tree.place[held] + cell], logs)
                held = tree.following[held]
            if value > best:
                best, best_slot = value, slot
        chosen[v] = best_slot
        for s in range(factors.state_starts[v], factors.state_starts[v + 1]):
            beliefs[s] = domains.slots[s] == best_slot
