"""The search over orders of the nodes, in which each node takes the best parents among those before it.

A node slides to its best place in the order, until none gains. Then a few neighbouring arcs are turned
round, the nodes that this disturbed slide again, and the result is kept unless it is worse.
"""

from typing import NamedTuple

import numpy as np

from bnstudio.kernels.marks import Floats, Ints, floats, ints, kernel, loop
from bnstudio.kernels.structure.families import REQUIRED, Scorer, copy_family, has_parent, key_of, toggle
from bnstudio.kernels.structure.parents import Wishes, may_want, settle
from bnstudio.kernels.structure.state import (
    Families,
    Search,
    below,
    copy_graph,
    is_stopped,
    keep_if_best,
    sort_parents_first,
    total_score,
    uniform,
)

# A node stops sliding at the first step that loses: the families beyond are many, and seldom better.
_MOST_LOSSES = 1
_LONGEST_WALK = 3
_TRIES_FOR_A_TRIANGLE = 30


class Order(NamedTuple):
    nodes: Ints
    places: Ints  # twice each node's place, so that a sliding node can stand between two others
    keys: Ints  # of each node's family
    wishes: Wishes
    trial: Families  # what a family would be once the sliding node has passed it
    trial_scores: Floats
    changed: Ints  # 1 where there is such a trial
    disturbed: Ints  # 1 for a node that should slide again
    moving: Ints


@loop
def _adopt(scorer: Scorer, search: Search, order: Order, node: int, disturbs: bool) -> None:
    """The node's trial becomes its family."""
    family = search.families[node]
    for _ in range(2):
        for parent in family[1 : family[0] + 1]:
            order.disturbed[parent] |= disturbs
        copy_family(order.trial[node], family)
    order.disturbed[node] |= disturbs
    search.scores[node], order.keys[node] = order.trial_scores[node], key_of(scorer.node_keys, node, family)


@loop
def _try_out(scorer: Scorer, search: Search, order: Order, node: int) -> bool:
    """Settle the node's trial at the present places. False if a required parent now comes after it."""
    trial, places = order.trial[node], order.places
    for i in range(trial[0], 0, -1):
        if places[trial[i]] > places[node]:
            if scorer.arcs[node, trial[i]] == REQUIRED:
                return False
            toggle(trial, trial[i])
    order.trial_scores[node] = settle(scorer, search, order.wishes, node, trial, places)
    scorer.work[0] += 1500
    return True


@loop
def _slide(scorer: Scorer, search: Search, order: Order, node: int) -> None:
    """Move a node to its best place; among equals, to a random one."""
    nodes, places, wishes, families = order.nodes, order.places, order.wishes, search.families
    home, own, best_family = places[node] // 2, order.trial[node], order.trial[len(nodes)]
    best, best_place, best_score, equals = 0.0, home, search.scores[node], 1
    copy_family(families[node], best_family)
    for step in range(-1, 2, 2):
        copy_family(families[node], own)
        order.trial_scores[node], key = search.scores[node], order.keys[node]
        others, before, losses, place = 0.0, 0.0, 0, home + step
        while 0 <= place < len(nodes) and losses < _MOST_LOSSES:
            other, places[node] = nodes[place], 2 * place + step
            if step < 0:
                mine, theirs = has_parent(own, other), may_want(wishes, other, order.keys[other], node)
            else:
                mine, theirs = may_want(wishes, node, key, other), has_parent(families[other], node)
            order.changed[other] = theirs
            if theirs:
                copy_family(families[other], order.trial[other])
                if not _try_out(scorer, search, order, other):
                    break
                others += order.trial_scores[other] - search.scores[other]
            if mine:
                if not _try_out(scorer, search, order, node):
                    break
                key = key_of(scorer.node_keys, node, own)
            gain = others + order.trial_scores[node] - search.scores[node]
            losses += gain < before - search.noise
            before = gain
            if gain > best - search.noise:
                equals = 1 if gain > best + search.noise else equals + 1
                if equals == 1 or uniform(search.chance) * equals < 1:
                    best, best_place, best_score = max(gain, best), place, order.trial_scores[node]
                    copy_family(own, best_family)
            place += step
        scorer.work[0] += 15 * abs(place - home)
    step = 1 if best_place > home else -1
    for place in range(home, best_place, step):
        other = nodes[place] = nodes[place + step]
        places[other] = 2 * place
        if order.changed[other] and key_of(scorer.node_keys, other, order.trial[other]) != order.keys[other]:
            _adopt(scorer, search, order, other, best > search.noise)
    nodes[best_place], places[node], order.trial_scores[node] = node, 2 * best_place, best_score
    copy_family(best_family, own)
    _adopt(scorer, search, order, node, best > search.noise)
    order.disturbed[node] = 0


@loop
def _mark(order: Order) -> int:
    """A number that tells graphs apart. Keys are squared, or two children could swap parents unnoticed."""
    mark = 0
    for key in order.keys:
        mark ^= (key >> 32) * (key & 0x7FFFFFFF)
    return mark


@loop
def _slide_disturbed(scorer: Scorer, search: Search, order: Order, origin: int) -> None:
    """Until none is disturbed, or the graph is back at the one whose mark is `origin`."""
    while True:
        count = 0
        for node in range(len(order.nodes)):
            if order.disturbed[node]:
                other = below(search.chance, count + 1)
                order.moving[count] = order.moving[other]
                order.moving[other] = node
                count += 1
        for node in order.moving[:count]:
            if is_stopped(search):
                return
            _slide(scorer, search, order, node)
            if origin == 0:
                keep_if_best(search)
            elif _mark(order) == origin:
                return
        if count == 0:
            return


@loop
def _turn_round(scorer: Scorer, search: Search, order: Order, child: int, parent: int) -> bool:
    """Put the child just before its parent, with the ancestors between. False if a required arc forbids."""
    nodes, places, families, comes = order.nodes, order.places, search.families, order.changed
    first, last, count = places[parent] // 2, places[child] // 2, 0
    for place in range(first, last + 1):
        comes[nodes[place]] = place == last
    for place in range(last, first - 1, -1):
        node = nodes[place]
        if comes[node]:
            order.moving[count] = node
            count += 1
            for above in families[node, 1 : families[node, 0] + 1]:
                comes[above] |= above != parent
        else:
            nodes[place + count] = node
    for place in range(first, last + 1):
        if place < first + count:
            nodes[place] = order.moving[first + count - 1 - place]
        places[nodes[place]] = 2 * place
    for node in nodes[first : last + 1]:
        affected = comes[node] != 0 and has_parent(families[node], parent)
        for i in range(0 if comes[node] else count):
            affected |= may_want(order.wishes, node, order.keys[node], order.moving[i])
        if affected:
            copy_family(families[node], order.trial[node])
            if not _try_out(scorer, search, order, node):
                return False
            if key_of(scorer.node_keys, node, order.trial[node]) != order.keys[node]:
                _adopt(scorer, search, order, node, True)
    return True


@loop
def _suspect(search: Search) -> int:
    """A random node, more often one of a triangle: an arc that points the wrong way leaves one behind."""
    families, node = search.families, 0
    for _ in range(_TRIES_FOR_A_TRIANGLE if below(search.chance, 2) else 1):
        node = below(search.chance, len(families))
        parents = families[node, 1 : families[node, 0] + 1]
        for parent in parents:
            for other in parents:
                if has_parent(families[parent], other):
                    return (node, parent, other)[below(search.chance, 3)]
    return node


@loop
def _shake(scorer: Scorer, search: Search, order: Order, node: int) -> bool:
    """Turn round the arcs of a short random walk from this node."""
    families = search.families
    for _ in range(1 + below(search.chance, _LONGEST_WALK)):
        chosen, found = -1, 0
        for other in range(len(families)):
            if has_parent(families[node], other) or has_parent(families[other], node):
                found += 1
                chosen = other if below(search.chance, found) == 0 else chosen
        if chosen < 0:
            break
        child, parent = (node, chosen) if has_parent(families[node], chosen) else (chosen, node)
        if not _turn_round(scorer, search, order, child, parent):
            return False
        node = chosen if below(search.chance, 2) else node
    return True


@kernel
def search_orders(scorer: Scorer, search: Search, patience: int) -> None:
    """Go on from the best graph so far, until `patience` shakes in a row have beaten no record."""
    count, families = len(search.scores), search.families
    wishes = Wishes(ints(count * count, 0), ints(count, 0), floats(count, 0.0))
    trial, kept = np.empty((count + 1, families.shape[1]), np.int64), np.empty(families.shape, np.int64)
    order = Order(
        ints(count, 0), ints(count, 0), ints(count, 0), wishes, trial, floats(count, 0.0), ints(count, 0),
        ints(count, 0), ints(count, 0),
    )  # fmt: skip
    kept_nodes, kept_scores, work = ints(count, 0), floats(count, 0.0), scorer.work[0]
    copy_graph(search.best, trial)
    sort_parents_first(search.best, order.nodes, order.places, order.moving)
    for node in range(count):
        order.places[node] *= 2
    for node in range(count):
        if is_stopped(search):
            return
        _try_out(scorer, search, order, node)
        _adopt(scorer, search, order, node, True)
    _slide_disturbed(scorer, search, order, 0)
    shakes, fruitless, score, accepted = 0, 0, 0.0, True
    while not is_stopped(search):
        if accepted:
            score = total_score(search)
            copy_graph(families, kept)
        else:
            copy_graph(kept, families)
        for node in range(count):
            if accepted:
                kept_nodes[node], kept_scores[node] = order.nodes[node], search.scores[node]
            order.nodes[node], search.scores[node] = kept_nodes[node], kept_scores[node]
            order.places[kept_nodes[node]], order.disturbed[node] = 2 * node, 0
            order.keys[node] = key_of(scorer.node_keys, node, families[node])
        fruitless, shakes = 0 if keep_if_best(search) else fruitless + 1, shakes + 1
        scorer.work[0] += 100 * count
        spent = (scorer.work[0] - work) / search.most_work
        search.done[0] = max(spent, shakes / (shakes - fruitless + patience))
        if spent >= 1 or fruitless >= patience:
            return
        origin = _mark(order)
        accepted = _shake(scorer, search, order, _suspect(search))
        if accepted:
            _slide_disturbed(scorer, search, order, origin)
            accepted = total_score(search) > score - search.noise
