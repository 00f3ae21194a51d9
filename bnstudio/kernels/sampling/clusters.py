"""Bucket elimination in logarithms, where a bucket that is too large is split into several clusters.

Unsplit, it is exact, and draws a block of a chain. Split, its clusters pass messages to each other until they
agree: with a cluster for each factor that is loopy belief propagation.
"""

import math
from typing import NamedTuple

from bnstudio.kernels.exact.arithmetic import fill, gather, scatter
from bnstudio.kernels.marks import Floats, Ints, Offsets, inlined, loop
from bnstudio.kernels.sampling.choosing import largest, log_sum
from bnstudio.kernels.sampling.tables import Tables
from bnstudio.progress import CANCELLED

# Round a loop of zeros a logarithm can double without end, and must not overflow into a false zero.
_LEAST_LOG = -1e5
_PLAIN_RANGE = 600.0


class Clusters(NamedTuple):
    variables: Ints  # bucket -> the variable that it eliminates
    firsts: Ints  # bucket -> its clusters
    operand_starts: Ints  # cluster -> its operands
    operands: Ints  # a factor, or the complement of the cluster that sent a message
    cliques: Tables  # the product of each cluster's operands, with the bucket's variable last
    messages: Tables
    offsets: Offsets  # room for the largest clique
    stride_of: Ints  # variable -> 0, between uses


class Exchange(NamedTuple):
    """What split buckets need besides."""

    returns: Floats  # laid out as the messages: what their receivers say back
    side_starts: Ints  # cluster -> its place in the next two, each over its variable's states
    views: Floats  # what the cluster, with all behind it, says of its variable
    sides: Floats  # what the bucket's other clusters say
    room: Floats  # for the largest clique, and four variables


@inlined
def _list_offsets(g: Clusters, c: int, tables: Tables, t: int, sizes: Ints, state: Ints) -> int:
    """Where the table has each cell of a clique, from the place returned. Others stand at `state`."""
    for i in range(tables.starts[t], tables.starts[t + 1]):
        g.stride_of[tables.members[i]] = tables.strides[i]
    g.offsets[0] = 0
    for i in range(g.cliques.starts[c + 1] - 1, g.cliques.starts[c] - 1, -1):
        u, length = g.cliques.members[i], g.cliques.strides[i]
        for s in range(1, sizes[u]):
            shifted, shift = g.offsets[s * length :], s * g.stride_of[u]
            for j in range(length):
                shifted[j] = g.offsets[j] + shift
        g.stride_of[u] = 0
    place = tables.places[t]
    for i in range(tables.starts[t], tables.starts[t + 1]):
        u = tables.members[i]
        place, g.stride_of[u] = place + state[u] * g.stride_of[u], 0
    return int(place)


@inlined
def multiply(g: Clusters, c: int, factors: Tables, sizes: Ints, state: Ints) -> None:
    clique = g.cliques.values[g.cliques.places[c] : g.cliques.places[c + 1]]
    fill(clique, 0.0)
    for operand in g.operands[g.operand_starts[c] : g.operand_starts[c + 1]]:
        tables, t = (factors, operand) if operand >= 0 else (g.messages, ~operand)
        place = _list_offsets(g, c, tables, t, sizes, state)
        gather(clique, clique, tables.values[place:], g.offsets, True)


@inlined
def send(g: Clusters, c: int, side: Floats, row: Floats) -> None:
    """Sum the variable out of the clique times `side`. `row` is room of the same length."""
    clique, message = g.cliques.values[g.cliques.places[c] :], g.messages.values[g.messages.places[c] :]
    for j in range(g.messages.places[c + 1] - g.messages.places[c]):
        cells = clique[j * len(row) :]
        for s in range(len(row)):
            row[s] = cells[s] + side[s]
        message[j] = log_sum(row)


@loop
def _take_view(g: Clusters, x: Exchange, c: int) -> None:
    view = x.views[x.side_starts[c] : x.side_starts[c + 1]]
    size, clique = len(view), g.cliques.values[g.cliques.places[c] :]
    returned = x.returns[g.messages.places[c] : g.messages.places[c + 1]]
    column = x.room[: len(returned)]
    for s in range(size):
        for j in range(len(column)):
            column[j] = clique[j * size + s] + returned[j]
        view[s] = log_sum(column)


@loop
def _confer(g: Clusters, x: Exchange, b: int, size: int, damping: float) -> float:
    """Tell each cluster of a bucket what the others say. Returns how far they disagreed on a probability."""
    for c in range(g.firsts[b], g.firsts[b + 1]):
        _take_view(g, x, c)
    total, zeros, joint, own = (
        x.room[:size],
        x.room[size:],
        x.room[2 * size : 3 * size],
        x.room[3 * size : 4 * size],
    )
    fill(x.room[: 2 * size], 0.0)
    for c in range(g.firsts[b], g.firsts[b + 1]):
        view = x.views[x.side_starts[c] :]
        for s in range(size):
            total[s] += view[s] if view[s] > -math.inf else 0.0
            zeros[s] += view[s] == -math.inf
    for s in range(size):
        joint[s] = -math.inf if zeros[s] else total[s]
    log_joint, gap = log_sum(joint), 0.0
    for c in range(g.firsts[b], g.firsts[b + 1]):
        view, side = x.views[x.side_starts[c] :], x.sides[x.side_starts[c] :]
        for s in range(size):
            own[s] = view[s] + side[s]
        log_own = log_sum(own)
        for s in range(size):
            gap = max(gap, abs(math.exp(own[s] - log_own) - math.exp(joint[s] - log_joint)))
            # A state that any cluster rules out is out for all.
            own[s] = -math.inf if zeros[s] else total[s] - view[s]
        peak = largest(own)
        for s in range(size):
            if own[s] == -math.inf or side[s] == -math.inf:
                side[s] = -math.inf
            else:
                side[s] = damping * side[s] + (1 - damping) * max(own[s] - peak, _LEAST_LOG)
    return gap


@loop
def _answer(g: Clusters, x: Exchange, c: int, sizes: Ints, state: Ints) -> None:
    """Return to each sender the cluster's belief over its message, less that message."""
    side = x.sides[x.side_starts[c] : x.side_starts[c + 1]]
    clique = g.cliques.values[g.cliques.places[c] : g.cliques.places[c + 1]]
    belief, returned, is_ready, logs = x.room[: len(clique)], x.returns[g.messages.places[c] :], False, False
    for operand in g.operands[g.operand_starts[c] : g.operand_starts[c + 1]]:
        if operand >= 0:
            continue
        if not is_ready:
            for j in range(len(clique) // len(side)):
                for s in range(len(side)):
                    belief[j * len(side) + s] = clique[j * len(side) + s] + side[s] + returned[j]
            peak, is_ready = max(largest(belief), -1e300), True
            for cell in range(len(belief)):
                belief[cell] -= peak
                logs |= -math.inf < belief[cell] < -_PLAIN_RANGE
            for cell in range(0 if logs else len(belief)):
                belief[cell] = math.exp(belief[cell]) if belief[cell] > -math.inf else 0.0
        place = _list_offsets(g, c, g.messages, ~operand, sizes, state)
        reply, message = x.returns[place : g.messages.places[~operand + 1]], g.messages.values[place:]
        fill(reply, -math.inf if logs else 0.0)
        scatter(belief, reply, g.offsets, logs, False)
        for j in range(len(reply)):
            summed = reply[j] if logs else math.log(reply[j])
            reply[j] = summed - message[j] if message[j] > -math.inf else -math.inf


def pass_messages(
    g: Clusters,
    x: Exchange,
    factors: Tables,
    sizes: Ints,
    state: Ints,
    damping: float,
    up: bool,
    watch: Floats,
) -> float:
    """One pass up or down. Returns the largest disagreement that it met."""
    gap = 0.0
    for i in range(len(g.variables)):
        if watch[CANCELLED]:
            break
        b = i if up else len(g.variables) - 1 - i
        size = sizes[g.variables[b]]
        for c in range(g.firsts[b], g.firsts[b + 1] if up else 0):
            multiply(g, c, factors, sizes, state)
        if g.firsts[b + 1] - g.firsts[b] > 1:
            gap = max(gap, _confer(g, x, b, size, damping))
        for c in range(g.firsts[b], g.firsts[b + 1]):
            if up:
                send(g, c, x.sides[x.side_starts[c] :], x.room[:size])
            else:
                _answer(g, x, c, sizes, state)
    return gap


def read_beliefs(g: Clusters, x: Exchange, state_starts: Ints, beliefs: Floats) -> float:
    """Write the logarithms of the beliefs. Returns what split buckets add to the total, after Bethe."""
    log_total = 0.0
    for b in range(len(g.variables)):
        belief = beliefs[state_starts[g.variables[b]] : state_starts[g.variables[b] + 1]]
        fill(belief, 0.0)
        for c in range(g.firsts[b], g.firsts[b + 1]):
            _take_view(g, x, c)
            view, side, own = x.views[x.side_starts[c] :], x.sides[x.side_starts[c] :], x.room[: len(belief)]
            for s in range(len(belief)):
                belief[s] += view[s]
                own[s] = view[s] + side[s]
            log_total -= log_sum(own)
        total = log_sum(belief)
        if total == -math.inf:
            return total
        log_total += total
        for s in range(len(belief)):
            belief[s] -= total
    return log_total
