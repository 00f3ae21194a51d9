"""The clique tree of one query: a bucket for each variable, and the tables that fall into it."""

from typing import NamedTuple

from bnstudio.kernels.exact.factors import (
    ANCHORED,
    BARREN,
    JOINT,
    MAXIMISED,
    WANTED,
    WEIGHTED,
    Domains,
    Factors,
)
from bnstudio.kernels.exact.ordering import Order
from bnstudio.kernels.marks import Ints, ints, kernel, loop

# A block is the list of cells that the innermost loops run over. It grows while under the first
# size, and to the second if that leaves enough blocks to repay listing it.
SHORT_BLOCK, LONG_BLOCK = 48, 1024


class Tree(NamedTuple):
    """Tables are numbered: the factors, the joint that was asked for, each variable's likelihood,
    then each bucket's message. Buckets are numbered in elimination order."""

    variables: Ints  # bucket -> the variable that it eliminates
    first: Ints  # bucket -> its first table
    driver: Ints  # bucket -> the factor whose non-zero cells its loops run over, or -1
    pitch: Ints  # bucket -> the most cells that its block can have
    following: Ints  # table -> the next one in its bucket
    starts: Ints  # table -> its scope in `members`, slowest first
    members: Ints
    cells: Ints  # table -> its size
    place: Ints  # table -> where the arena holds it, or -1
    is_one: Ints  # table -> whether it is 1 throughout on the way up
    is_asked: Ints  # table -> whether an answer lies behind it, so that beliefs must flow down to it
    joint: int
    messages: int
    spare: int  # where the arena's working space starts
    arena_cells: int
    most_operands: int
    longest_block: int
    most_offsets: int


@kernel
def open_scopes(factors: Factors, kinds: Ints, roles: Ints, sizes: Ints) -> tuple[Ints, Ints, Ints]:
    """The scopes of the factors and of the joint without settled variables, and the sizes of those in use."""
    count = len(kinds)
    starts, members = ints(count + 2, 0), ints(len(factors.scopes) + len(roles), 0)
    used = ints(len(roles), 1)
    end = 0
    for f in range(count):
        # A barren factor whose child is settled is 1 throughout, and need not marry the parents.
        if kinds[f] == ANCHORED or (kinds[f] == BARREN and sizes[factors.children[f]] > 1):
            for v in factors.scopes[factors.scope_starts[f] : factors.scope_starts[f + 1]]:
                if sizes[v] > 1:
                    members[end], used[v] = v, sizes[v]
                    end += 1
        starts[f + 1] = end
    for v in range(len(roles)):
        if roles[v] & JOINT and sizes[v] > 1:
            members[end] = v
            end += 1
    starts[count + 1] = end
    return starts, members, used


@loop
def _sort_by_rank(variables: Ints, rank: Ints) -> None:
    for i in range(1, len(variables)):
        v, j = variables[i], i
        while j > 0 and rank[variables[j - 1]] > rank[v]:
            variables[j] = variables[j - 1]
            j -= 1
        variables[j] = v


@kernel
def build_tree(
    factors: Factors, kinds: Ints, findings: Ints, roles: Ints, domains: Domains,
    scope_starts: Ints, scopes: Ints, order: Order,
) -> Tree:  # fmt: skip
    sizes, variables = domains.sizes, order.variables
    buckets, joint = len(variables), len(kinds)
    messages = joint + 1 + buckets
    tables = messages + buckets
    rank = ints(len(sizes), 0)
    for b in range(buckets):
        rank[variables[b]] = b

    end = scope_starts[joint + 1]
    starts, members = ints(tables + 1, 0), ints(end + buckets + order.starts[buckets], 0)
    for t in range(joint + 2):
        starts[t] = scope_starts[t]
    for i in range(end):
        members[i] = scopes[i]
    for b in range(buckets):
        if findings[variables[b]] == WEIGHTED:
            members[end] = variables[b]
            end += 1
        starts[joint + 2 + b] = end
    for b in range(buckets):
        for v in order.separators[order.starts[b] : order.starts[b + 1]]:
            members[end] = v
            end += 1
        starts[messages + b + 1] = end
        _sort_by_rank(members[starts[messages + b] : end], rank)

    first, driver, pitch = ints(buckets, -1), ints(buckets, -1), ints(buckets, 0)
    following, cells, place = ints(tables, -1), ints(tables, 1), ints(tables, -1)
    is_one, is_asked = ints(tables, 0), ints(tables, 0)
    is_one[joint] = is_asked[joint] = 1
    arena, spare, most_operands, longest_block, most_offsets = 0, 0, 0, 0, 0
    for t in range(tables):
        home = buckets
        for v in members[starts[t] : starts[t + 1]]:
            cells[t] *= sizes[v]
            home = min(home, rank[v])
        if home < buckets:
            following[t], first[home] = first[home], t
            if t < joint and (driver[home] < 0 or cells[t] > cells[driver[home]]):
                driver[home] = t
        if t < messages:
            continue
        # Everything that this bucket receives has a lower number, so it is complete.
        b = t - messages
        v = variables[b]
        is_one[t], is_asked[t] = 1, roles[v] & WANTED
        operands, returned = 2, 0
        held = first[b]
        while held >= 0:
            operands += 1
            sums_to_one = held < joint and kinds[held] == BARREN and factors.children[held] == v
            is_one[t] &= is_one[held] | sums_to_one
            is_asked[t] |= is_asked[held]
            if is_asked[held] and not is_one[held]:
                returned += cells[held]
            # The most probable states are read back from the tables, the driver's too.
            if held < messages and (held != driver[b] or roles[v] & MAXIMISED):
                place[held] = arena
                arena += cells[held]
            held = following[held]
        if is_asked[t] or not is_one[t]:
            place[t] = arena
            arena += cells[t]
        block = sizes[v]
        if driver[b] >= 0:
            first_row, end_row = factors.row_starts[driver[b]], factors.row_starts[driver[b] + 1]
            block = min(cells[driver[b]], factors.cell_starts[end_row] - factors.cell_starts[first_row])
        pitch[b] = block = max(block, min(LONG_BLOCK, cells[t] * sizes[v]))
        spare = max(spare, returned + sizes[v])
        most_operands = max(most_operands, operands)
        longest_block = max(longest_block, block)
        most_offsets = max(most_offsets, operands * block)
    return Tree(
        variables, first, driver, pitch, following, starts, members, cells, place, is_one, is_asked,
        joint, messages, arena, arena + spare, most_operands, longest_block, most_offsets,
    )  # fmt: skip
