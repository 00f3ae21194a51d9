"""An exact query from start to end: prune, order, check the memory, pass messages."""

import math

from bnstudio.kernels.exact.arithmetic import normalise
from bnstudio.kernels.exact.factors import JOINT, MAXIMISED, WEIGHTED, Domains, Factors, classify, prune
from bnstudio.kernels.exact.messages import collect, decode, distribute, load_tables
from bnstudio.kernels.exact.ordering import find_order
from bnstudio.kernels.exact.sweep import cells_needed, make_bench
from bnstudio.kernels.exact.tree import build_tree, open_scopes
from bnstudio.kernels.marks import Floats, Ints, Offsets, floats, ints, loop
from bnstudio.progress import CANCELLED, FRACTION

# With DONE comes the logarithm of the total; with the last two, the bytes of `memory` needed, or a floor.
DONE, IMPOSSIBLE, STOPPED, TOO_LARGE, FAR_TOO_LARGE = range(5)

_HOPELESS_CELLS = 1e17
# A step of the search for an order is worth this many cells, so the search takes a fraction of the time.
_STEP_COST = 12.0
_MOST_STEPS = 3e7


@loop
def _spread_joint(state_starts: Ints, variables: Ints, slots: Ints, table: Floats, joint: Floats) -> None:
    """Copy the joint over the possible states into the table over all states."""
    taken = 0
    for cell in range(len(joint)):
        rest, possible = cell, True
        for j in range(len(variables) - 1, -1, -1):
            u = variables[j]
            size = state_starts[u + 1] - state_starts[u]
            possible &= slots[state_starts[u] + rest % size] >= 0
            rest //= size
        if possible:
            joint[cell] = table[taken]
            taken += 1


def solve(
    state_starts: Ints, scope_starts: Ints, scopes: Ints, children: Ints, row_starts: Ints,
    cell_starts: Ints, columns: Offsets, values: Floats, least: Floats,
    findings: Ints, weights: Floats, roles: Ints, memory: Floats, halves: Offsets, watch: Floats,
    answer: Floats,
) -> tuple[int, float]:  # fmt: skip
    """Fill `answer`, which starts as zeros: a belief for every state, then the joint if one is asked."""
    factors = Factors(
        state_starts, scope_starts, scopes, children, row_starts, cell_starts, columns, values, least
    )
    n, states = len(roles), state_starts[len(roles)]
    kinds = classify(factors, findings, roles)
    domains = Domains(ints(n, 0), ints(states, 0))
    if not prune(factors, kinds, findings, weights, domains):
        return IMPOSSIBLE, 0.0
    starts, members, sizes = open_scopes(factors, kinds, roles, domains.sizes)
    late, together, count, maximising = ints(n, 0), ints(n, 0), 0, False
    log_settled = 0.0
    for v in range(n):
        late[v] = roles[v] & MAXIMISED
        maximising |= late[v] != 0
        if roles[v] & JOINT:
            together[count] = v
            count += 1
        for s in range(state_starts[v], state_starts[v + 1]):
            if domains.sizes[v] == 1 and domains.slots[s] == 0:
                answer[s] = 1.0
                log_settled += math.log(weights[s]) if findings[v] == WEIGHTED else 0.0

    order = find_order(sizes, starts, members, late, _HOPELESS_CELLS, _STEP_COST, _MOST_STEPS)
    if order.cells > _HOPELESS_CELLS:
        return FAR_TOO_LARGE, _HOPELESS_CELLS
    tree = build_tree(factors, kinds, findings, roles, domains, starts, members, order)
    if cells_needed(tree) > len(memory):
        return TOO_LARGE, 8.0 * cells_needed(tree)

    bench = make_bench(tree, n, memory, halves)
    share = 0.5 / (order.cells + 1)
    log_total, logs = 0.0, False
    # Plain numbers are several times faster, and nearly always enough.
    for attempt in range(2):
        logs, watch[FRACTION] = attempt == 1, 0.0
        log_total = log_settled + load_tables(factors, kinds, weights, domains, tree, bench, logs)
        log_collected, doubtful = collect(factors, roles, domains, tree, bench, logs, watch, share)
        log_total += log_collected
        if watch[CANCELLED]:
            return STOPPED, 0.0
        if log_total == -math.inf:
            return IMPOSSIBLE, 0.0
        if math.isnan(log_total):
            continue
        if maximising:
            decode(factors, roles, domains, tree, bench, logs, answer)
            break
        if distribute(factors, roles, domains, tree, bench, logs, watch, share, doubtful, answer):
            break
    if count:
        place, table = tree.place[tree.joint], floats(1, 1.0)
        if place >= 0:
            table = bench.arena[place : place + tree.cells[tree.joint]]
            normalise(table, logs)
        _spread_joint(state_starts, together[:count], domains.slots, table, answer[states:])
    return STOPPED if watch[CANCELLED] else DONE, log_total
