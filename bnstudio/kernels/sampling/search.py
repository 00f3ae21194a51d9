"""Searches for a joint state that meets no zero, or proves that there is none.

It backtracks, strikes out unsupported states after each choice, and chooses first where it failed most.
"""

import math
from typing import NamedTuple

from bnstudio.kernels.chance import below
from bnstudio.kernels.marks import Floats, Ints, Words, inlined, ints, loop
from bnstudio.kernels.sampling.moves import Moves
from bnstudio.kernels.sampling.tables import Tables

FOUND, NONE_EXISTS, GAVE_UP = range(3)
_STRUCK, _QUEUED, _CELLS = range(3)


class _Board(NamedTuple):
    state_starts: Ints
    alive: Ints  # state -> whether it is still possible
    left: Ints  # variable -> how many are
    struck: Ints  # the states struck out, in order
    owners: Ints  # their variables
    queue: Ints
    is_queued: Ints  # 1 for good where a factor has no zero
    supported: Ints
    digits: Ints
    counts: Ints


@inlined
def _strike(moves: Moves, board: _Board, v: int, state: int) -> None:
    board.alive[state], board.struck[board.counts[_STRUCK]], board.owners[board.counts[_STRUCK]] = 0, state, v
    board.left[v] -= 1
    board.counts[_STRUCK] += 1
    for f in moves.uses[moves.use_starts[v] : moves.use_starts[v + 1]]:
        if not board.is_queued[f]:
            board.is_queued[f], board.queue[board.counts[_QUEUED]] = 1, f
            board.counts[_QUEUED] += 1


@inlined
def _mark_supported(factors: Tables, f: int, board: _Board) -> None:
    scope, starts = factors.members[factors.starts[f] : factors.starts[f + 1]], board.state_starts
    strides, digits = factors.strides[factors.starts[f] :], board.digits
    for j in range(len(scope)):
        digits[j] = starts[scope[j]]
        for state in range(starts[scope[j]], starts[scope[j] + 1]):
            board.supported[state] = 0
    cell = factors.places[f]
    while cell < factors.places[f + 1]:
        board.counts[_CELLS] += 1
        j = 0  # the digit to raise: the first that is struck out, or else the last
        while j < len(scope) - 1 and board.alive[digits[j]]:
            j += 1
        if board.alive[digits[j]] and factors.values[cell] > -math.inf:
            for k in range(len(scope)):
                board.supported[digits[k]] = 1
        cell += strides[j]
        digits[j] += 1
        while j > 0 and digits[j] == starts[scope[j] + 1]:
            digits[j], j = starts[scope[j]], j - 1
            digits[j] += 1


@loop
def _settle(moves: Moves, board: _Board, blame: Floats) -> bool:
    """Work off the queue. False if some variable is left without a state."""
    factors, holds = moves.factors, True
    while board.counts[_QUEUED]:
        board.counts[_QUEUED] -= 1
        f = board.queue[board.counts[_QUEUED]]
        if holds:
            _mark_supported(factors, f, board)
            scope = factors.members[factors.starts[f] : factors.starts[f + 1]]
            for v in scope:
                for state in range(board.state_starts[v], board.state_starts[v + 1]):
                    if board.alive[state] and not board.supported[state]:
                        _strike(moves, board, v, state)
                holds &= board.left[v] > 0
                blame[v] += not holds
        board.is_queued[f] = 0
    return holds


def search(
    moves: Moves, state_starts: Ints, blame: Floats, chance: Words, most_cells: int, state: Ints
) -> int:
    """Gives up after looking at `most_cells`. `blame` starts as ones, and helps the next attempt."""
    factors, n, states = moves.factors, len(state), state_starts[-1]
    count = len(factors.places) - 1
    board = _Board(
        state_starts, ints(states, 1), ints(n, 0), ints(states, 0), ints(states, 0), ints(count, 0),
        ints(count, 1), ints(states, 0), ints(64, 0), ints(3, 0),
    )  # fmt: skip
    for v in range(n):
        board.left[v] = state_starts[v + 1] - state_starts[v]
    for f in range(count):
        least = 0.0
        for value in factors.values[factors.places[f] : factors.places[f + 1]]:
            least = min(least, value)
        if least == -math.inf:
            board.queue[board.counts[_QUEUED]] = f
            board.counts[_QUEUED] += 1
    chosen, choices, marks, depth = ints(n, 0), ints(n, 0), ints(n, 0), 0
    while board.counts[_CELLS] < most_cells:
        if not _settle(moves, board, blame):
            if depth == 0:
                return NONE_EXISTS
            depth -= 1
            for i in range(marks[depth], board.counts[_STRUCK]):
                board.alive[board.struck[i]] = 1
                board.left[board.owners[i]] += 1
            board.counts[_STRUCK] = marks[depth]
            _strike(moves, board, chosen[depth], choices[depth])
            continue
        v, urgency = -1, 0.0
        for u in moves.singles:
            if board.left[u] > 1 and blame[u] > urgency * board.left[u]:
                v, urgency = u, blame[u] / board.left[u]
        board.counts[_CELLS] += len(moves.singles) // 8
        if v < 0:
            for u in moves.singles:
                for s in range(state_starts[u], state_starts[u + 1]):
                    state[u] = s - state_starts[u] if board.alive[s] else state[u]
            return FOUND
        chosen[depth], marks[depth], skipped = v, board.counts[_STRUCK], below(chance, board.left[v])
        for s in range(state_starts[v], state_starts[v + 1]):
            if board.alive[s]:
                if skipped == 0:
                    choices[depth] = s
                else:
                    _strike(moves, board, v, s)
                skipped -= 1
        depth += 1
    return GAVE_UP
