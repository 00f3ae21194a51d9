"""Searches that add, remove or reverse one arc at a time: hill climbing, tabu search and annealing."""

import math
from typing import NamedTuple

from bnstudio.kernels.chance import below
from bnstudio.kernels.marks import Floats, Ints, floats, inlined, ints, kernel, loop
from bnstudio.kernels.structure.families import REQUIRED, Scorer, family_score, has_parent, is_stopped, toggle
from bnstudio.kernels.structure.gains import find_gains
from bnstudio.kernels.structure.state import (
    Search,
    copy_graph,
    keep_if_best,
    sort_parents_first,
    tolerated_loss,
)

_BITS = 32


class Moves(NamedTuple):
    nodes: int
    changes: Floats  # of the score, if the arc at child * nodes + parent came or went
    bounds: Floats  # no legal change of each child's family gains more
    ancestors: Ints  # a set of bits for each node
    words: int
    barred_until: Ints  # the step from which a pair of nodes may be touched again
    order: Ints
    places: Ints
    path: Ints


@kernel
def make_moves(nodes: int, has_tabu: bool) -> Moves:
    words = nodes // _BITS + 1
    return Moves(
        nodes, floats(nodes * nodes, 0.0), floats(nodes, math.inf), ints(nodes * words, 0), words,
        ints(nodes * nodes if has_tabu else 0, 0), ints(nodes, 0), ints(nodes, 0), ints(nodes, 0),
    )  # fmt: skip


@inlined
def _is_ancestor(moves: Moves, node: int, of: int) -> bool:
    return bool(moves.ancestors[of * moves.words + node // _BITS] >> node % _BITS & 1)


@loop
def _find_ancestors(search: Search, moves: Moves) -> None:
    sort_parents_first(search.families, moves.order, moves.places, moves.path)
    for node in moves.order:
        own = moves.ancestors[node * moves.words : (node + 1) * moves.words]
        for word in range(len(own)):
            own[word] = 0
        for parent in search.families[node, 1 : search.families[node, 0] + 1]:
            for word in range(len(own)):
                own[word] |= moves.ancestors[parent * moves.words + word]
            own[parent // _BITS] |= 1 << parent % _BITS


@loop
def _rescore(scorer: Scorer, search: Search, moves: Moves, child: int) -> None:
    family, changes = search.families[child], moves.changes[child * moves.nodes : (child + 1) * moves.nodes]
    find_gains(scorer, child, family, changes)
    search.scores[child], moves.bounds[child] = family_score(scorer, child, family), math.inf
    for i in range(1, family[0] + 1):
        parent = family[i]
        if scorer.arcs[child, parent] != REQUIRED:
            toggle(family, parent)
            changes[parent] = family_score(scorer, child, family) - search.scores[child]
            toggle(family, parent)


@loop
def start_moves(scorer: Scorer, search: Search, moves: Moves) -> None:
    """Go on from the best graph so far."""
    copy_graph(search.best, search.families)
    for child in range(moves.nodes):
        if is_stopped(scorer):
            return
        _rescore(scorer, search, moves, child)
    _find_ancestors(search, moves)
    keep_if_best(search)


@loop
def _can_reverse(search: Search, moves: Moves, child: int, parent: int) -> bool:
    has_detour = False
    for other in search.families[child, 1 : search.families[child, 0] + 1]:
        has_detour |= _is_ancestor(moves, parent, other)
    return not has_detour


@loop
def _apply(scorer: Scorer, search: Search, moves: Moves, child: int, parent: int, reverse: bool) -> bool:
    """Make the move, unless the gain of its new arc was an estimate that does not hold; then mend that."""
    removes = has_parent(search.families[child], parent)
    head, tail = (parent, child) if reverse else (child, parent)
    family = search.families[head]
    toggle(family, tail)
    if (reverse or not removes) and scorer.has_gaps:
        change = family_score(scorer, head, family) - search.scores[head]
        if abs(change - moves.changes[head * moves.nodes + tail]) > search.noise:
            moves.changes[head * moves.nodes + tail], moves.bounds[head] = change, math.inf
            toggle(family, tail)
            return False
    _rescore(scorer, search, moves, head)
    if reverse:
        toggle(search.families[child], parent)
        _rescore(scorer, search, moves, child)
    _find_ancestors(search, moves)
    if removes or len(moves.barred_until):
        for node in range(moves.nodes):
            moves.bounds[node] = math.inf
    return True


@loop
def _best_toggle(moves: Moves, child: int, step: int, noise: float) -> tuple[int, float]:
    best, chosen, first = -math.inf, -1, child * moves.nodes
    changes = moves.changes[first : first + moves.nodes]
    for parent in range(len(changes)):
        if changes[parent] > best + noise and not _is_ancestor(moves, child, parent):  # noqa: SIM102
            if not len(moves.barred_until) or moves.barred_until[first + parent] <= step:
                best, chosen = changes[parent], parent
    return chosen, best


@loop
def _next_best(moves: Moves, child: int, but: int) -> float:
    best = 0.0
    for parent in range(moves.nodes):
        change = moves.changes[child * moves.nodes + parent]
        if change > best and parent != but and not _is_ancestor(moves, child, parent):
            best = change
    return best


@loop
def _is_better_turned(search: Search, moves: Moves, child: int, parent: int) -> bool:
    """Where a new arc gains the same either way, the child should be the end that wants another parent."""
    there, back = moves.changes[child * moves.nodes + parent], moves.changes[parent * moves.nodes + child]
    if abs(there - back) > search.noise or _is_ancestor(moves, parent, child):
        return False
    return _next_best(moves, parent, child) > _next_best(moves, child, parent) + search.noise


@loop
def climb(scorer: Scorer, search: Search, moves: Moves, tenure: int, patience: int) -> None:
    """Take the best move while it gains. With `patience`, go on for that many that beat no record."""
    nodes, step, fruitless = moves.nodes, 0, 0
    while not is_stopped(scorer):
        best, child, parent, reverse = -math.inf if patience else 0.0, -1, -1, False
        for node in range(nodes):
            if moves.bounds[node] > best + search.noise:
                other, moves.bounds[node] = _best_toggle(moves, node, step, search.noise)
                if moves.bounds[node] > best + search.noise:
                    best, child, parent, reverse = moves.bounds[node], node, other, False
            for other in search.families[node, 1 : search.families[node, 0] + 1]:
                change = moves.changes[node * nodes + other] + moves.changes[other * nodes + node]
                is_free = not patience or moves.barred_until[node * nodes + other] <= step
                if change > best + search.noise and is_free and _can_reverse(search, moves, node, other):
                    best, child, parent, reverse = change, node, other, True
        if child < 0 or fruitless > patience:
            return
        if not (patience or reverse) and _is_better_turned(search, moves, child, parent):
            child, parent = parent, child
        if _apply(scorer, search, moves, child, parent, reverse):
            step += 1
            fruitless = 0 if keep_if_best(search) else fruitless + 1
            search.done[0] = step / (step + nodes + patience)
            if patience:
                until = step + tenure + below(search.chance, tenure)
                moves.barred_until[child * nodes + parent] = moves.barred_until[parent * nodes + child] = (
                    until
                )


@loop
def anneal(scorer: Scorer, search: Search, moves: Moves, steps: int) -> None:
    """Remove, reverse and add at random, and accept a loss less and less often.

    The heat starts at a share of what an average arc is worth. A new arc is always the best that its child
    can have: among random ones, nearly all are useless and cheap enough to be accepted.
    """
    nodes, worth, arcs, work = moves.nodes, 0.0, 0, scorer.work[0]
    for child in range(nodes):
        for parent in search.families[child, 1 : search.families[child, 0] + 1]:
            if moves.changes[child * nodes + parent] > -math.inf:
                worth, arcs = worth - moves.changes[child * nodes + parent], arcs + 1
    first_heat = max(0.25 * worth / max(arcs, 1), 1.0)
    for step in range(steps):
        done = search.done[0] = max(step / steps, (scorer.work[0] - work) / search.most_work)
        if done >= 1 or is_stopped(scorer):
            return
        loss = tolerated_loss(search.chance, first_heat * (0.3 / first_heat) ** done)
        child, kind = below(search.chance, nodes), below(search.chance, 4)
        family, reverse = search.families[child], kind == 1
        if kind > 1:
            parent, change = _best_toggle(moves, child, step, search.noise)
            loss = 0.0
        elif family[0]:
            parent = family[1 + below(search.chance, family[0])]
            change = moves.changes[child * nodes + parent]
            if reverse:
                legal = _can_reverse(search, moves, child, parent)
                change += moves.changes[parent * nodes + child] if legal else -math.inf
        else:
            continue
        if change > -loss and _apply(scorer, search, moves, child, parent, reverse):
            keep_if_best(search)
