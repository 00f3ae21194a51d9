"""Elimination orders by greedy triangulation.

Scores are updated edge by edge and kept in a tournament tree, so time and memory grow with the
edges of the triangulated graph and not with the square of the variables.
"""

import math
from typing import NamedTuple

from bnstudio.kernels.marks import Floats, Ints, floats, inlined, ints, kernel, loop

OUT_OF_ROOM = -1.0
_WEIGHTED_FILL, _PLAIN_FILL, _SMALLEST_CLIQUE = 0, 1, 2
_MOST_ATTEMPTS = 200


class Order(NamedTuple):
    """`variables[i]` leaves a message over `separators[starts[i]:starts[i + 1]]`.

    `cells` is the size of all cliques together. Where it passes the bound, the order is unfinished.
    """

    cells: float
    steps: int
    variables: Ints
    starts: Ints
    separators: Ints


class _Graph(NamedTuple):
    """Doubly linked adjacency lists (half-edges `e` and `e ^ 1` are twins) and a hash set of edges."""

    first: Ints
    following: Ints
    previous: Ints
    neighbour: Ints
    degree: Ints
    edges: Ints
    weight: Floats
    around: Floats  # total weight of a vertex's neighbours
    fill: Floats  # total weight of the edges missing between them
    log_size: Floats
    log_clique: Floats
    touched: Ints
    is_touched: Ints
    counts: Ints


_HALF_EDGES, _TOUCHED, _STEPS = 0, 1, 2


@inlined
def _find_edge(edges: Ints, a: int, b: int) -> int:
    """The slot that holds this edge, or the empty one where it would go."""
    low, high = min(a, b), max(a, b)
    key = (high << 30) + low
    slot = ((low * 2654435761 + high * 1540483477) >> 11) & (len(edges) - 1)
    while edges[slot] != 0 and edges[slot] != key:
        slot = (slot + 1) & (len(edges) - 1)
    return slot


@inlined
def _touch(g: _Graph, v: int) -> None:
    if not g.is_touched[v]:
        g.is_touched[v] = 1
        g.touched[g.counts[_TOUCHED]] = v
        g.counts[_TOUCHED] += 1


@loop
def _join_all(g: _Graph, members: Ints) -> bool:
    """Make these vertices a clique. False if the edges do not fit."""
    g.counts[_STEPS] += len(members) * len(members) // 2
    for i in range(len(members)):
        for j in range(i):
            a, b = members[i], members[j]
            slot = _find_edge(g.edges, a, b)
            if g.edges[slot] != 0:
                continue
            if g.counts[_HALF_EDGES] == len(g.neighbour):
                return False
            if g.degree[a] > g.degree[b]:
                a, b = b, a
            shared = 0.0
            e = g.first[a]
            while e >= 0:
                c = g.neighbour[e]
                if g.edges[_find_edge(g.edges, b, c)] != 0:
                    shared += g.weight[c]
                    g.fill[c] -= g.weight[a] * g.weight[b]
                    _touch(g, c)
                e = g.following[e]
            g.counts[_STEPS] += g.degree[a] + 4
            g.edges[slot] = (max(a, b) << 30) + min(a, b)
            for _ in range(2):
                e = g.counts[_HALF_EDGES]
                g.counts[_HALF_EDGES] += 1
                g.neighbour[e], g.following[e], g.previous[e] = b, g.first[a], -1
                if g.first[a] >= 0:
                    g.previous[g.first[a]] = e
                g.first[a] = e
                g.degree[a] += 1
                g.fill[a] += (g.around[a] - shared) * g.weight[b]
                g.around[a] += g.weight[b]
                g.log_clique[a] += g.log_size[b]
                a, b = b, a
    return True


@loop
def _remove(g: _Graph, v: int) -> None:
    """Take out a vertex whose neighbours are already a clique."""
    e = g.first[v]
    while e >= 0:
        a, twin = g.neighbour[e], e ^ 1
        if g.previous[twin] >= 0:
            g.following[g.previous[twin]] = g.following[twin]
        else:
            g.first[a] = g.following[twin]
        if g.following[twin] >= 0:
            g.previous[g.following[twin]] = g.previous[twin]
        g.degree[a] -= 1
        g.around[a] -= g.weight[v]
        g.fill[a] -= g.weight[v] * (g.around[a] - g.around[v] + g.weight[a])
        g.log_clique[a] -= g.log_size[v]
        _touch(g, a)
        e = g.following[e]


@inlined
def _set_score(winners: Ints, scores: Floats, v: int, score: float) -> None:
    scores[v] = score
    place = (len(scores) + v) >> 1
    while place > 0:
        left, right = winners[2 * place], winners[2 * place + 1]
        winner = left if scores[left] <= scores[right] else right
        if winner == winners[place] and winner != v:
            break
        winners[place] = winner
        place >>= 1


@kernel
def _greedy(
    sizes: Ints, starts: Ints, members: Ints, late: Ints, attempt: int, bound: float, room: int
) -> Order:
    n = len(sizes)
    slots = 16
    while slots < 2 * room:
        slots *= 2
    g = _Graph(
        ints(n, -1), ints(2 * room, 0), ints(2 * room, 0), ints(2 * room, 0), ints(n, 0), ints(slots, 0),
        floats(n, 1.0), floats(n, 0.0), floats(n, 0.0), floats(n, 0.0), floats(n, 0.0),
        ints(n, 0), ints(n, 0), ints(3, 0),
    )  # fmt: skip
    rule = attempt % 3 if attempt < 3 else attempt % 2
    noise, scores, winners = floats(n, 1.0), floats(n, math.inf), ints(2 * n + 2, 0)
    count = 0
    random = 1 + attempt * 7919
    for v in range(n):
        winners[n + v] = v
        if sizes[v] > 1:
            count += 1
            g.log_clique[v] = g.log_size[v] = math.log(sizes[v])
            if rule == _WEIGHTED_FILL:
                g.weight[v] = sizes[v]
            if attempt >= 3:
                random = random * 48271 % 2147483647
                noise[v] += random / 2147483647 * (0.3 + 0.4 * (attempt % 5))
            _touch(g, v)
    for place in range(n - 1, 0, -1):
        winners[place] = winners[2 * place]
    variables, ends, separators = ints(count, 0), ints(count + 1, 0), ints(room, 0)
    fits = True
    for f in range(len(starts) - 1):
        fits = fits and _join_all(g, members[starts[f] : starts[f + 1]])
    cells = 0.0
    for i in range(count):
        if not fits or cells > bound:
            break
        for t in range(g.counts[_TOUCHED]):
            u = g.touched[t]
            g.is_touched[u] = 0
            score = g.log_clique[u] if rule == _SMALLEST_CLIQUE else g.fill[u] + 1e-3 * g.log_clique[u]
            _set_score(winners, scores, u, score * noise[u] * (1e100 if late[u] else 1.0))
        g.counts[_STEPS] += 4 * g.counts[_TOUCHED] + 8
        g.counts[_TOUCHED] = 0
        v = variables[i] = winners[1]
        _set_score(winners, scores, v, math.inf)
        g.is_touched[v] = 1  # for good, so that it is never scored again
        end, e = ends[i], g.first[v]
        while e >= 0:
            separators[end] = g.neighbour[e]
            end, e = end + 1, g.following[e]
        ends[i + 1] = end
        cells += math.exp(min(g.log_clique[v], 600.0))
        if g.fill[v] > 0:
            fits = _join_all(g, separators[ends[i] : end])
        _remove(g, v)
    return Order(cells if fits else OUT_OF_ROOM, g.counts[_STEPS], variables, ends, separators)


@kernel
def find_order(
    sizes: Ints, starts: Ints, members: Ints, late: Ints, bound: float, step_cost: float, most_steps: float
) -> Order:
    """The cheapest of several greedy orders of the variables that have more than one state.

    Each `members[starts[f]:starts[f + 1]]` is a factor's scope. `late` variables go after all others.
    The search stops once its steps, at `step_cost` cells each, rival the work that is left to save;
    no new attempt starts after `most_steps`.
    """
    room = 8
    for f in range(len(starts) - 1):
        room += (starts[f + 1] - starts[f]) * (starts[f + 1] - starts[f] - 1)
    attempt, spent = 0, 0.0
    nothing = ints(0, 0)
    best = Order(math.inf, 0, nothing, nothing, nothing)
    while attempt < _MOST_ATTEMPTS and spent < most_steps and spent * step_cost < min(best.cells, bound):
        order = _greedy(sizes, starts, members, late, attempt, min(best.cells, bound), room)
        if order.cells == OUT_OF_ROOM:
            room *= 3
            continue
        if order.cells < best.cells:
            best = order
        spent += order.steps
        attempt += 1
    return best
