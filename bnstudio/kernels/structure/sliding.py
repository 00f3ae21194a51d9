"""An order of the nodes with their families, in which one node at a time slides to its best place."""

from typing import NamedTuple

from bnstudio.kernels.chance import below, uniform
from bnstudio.kernels.marks import Floats, Ints, loop
from bnstudio.kernels.structure.families import (
    REQUIRED,
    Scorer,
    copy_family,
    has_parent,
    is_stopped,
    key_of,
    toggle,
)
from bnstudio.kernels.structure.parents import Wishes, may_want, settle
from bnstudio.kernels.structure.state import Families, Search, keep_if_best

# A node stops sliding at the first step that loses: the families beyond are many, and seldom better.
_MOST_LOSSES = 1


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
def adopt(scorer: Scorer, search: Search, order: Order, node: int, disturbs: bool) -> None:
    """The node's trial becomes its family."""
    family = search.families[node]
    for _ in range(2):
        for parent in family[1 : family[0] + 1]:
            order.disturbed[parent] |= disturbs
        copy_family(order.trial[node], family)
    order.disturbed[node] |= disturbs
    search.scores[node], order.keys[node] = order.trial_scores[node], key_of(scorer.node_keys, node, family)


@loop
def try_out(scorer: Scorer, search: Search, order: Order, node: int) -> bool:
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
                if not try_out(scorer, search, order, other):
                    break
                others += order.trial_scores[other] - search.scores[other]
            if mine:
                if not try_out(scorer, search, order, node):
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
            adopt(scorer, search, order, other, best > search.noise)
    nodes[best_place], places[node], order.trial_scores[node] = node, 2 * best_place, best_score
    copy_family(best_family, own)
    adopt(scorer, search, order, node, best > search.noise)
    order.disturbed[node] = 0


@loop
def mark_of(order: Order) -> int:
    """A number that tells graphs apart. Keys are squared, or two children could swap parents unnoticed."""
    mark = 0
    for key in order.keys:
        mark ^= (key >> 32) * (key & 0x7FFFFFFF)
    return mark


@loop
def slide_disturbed(scorer: Scorer, search: Search, order: Order, origin: int) -> None:
    """Until none is disturbed, or the graph is back at the one whose mark is `origin`.

    On a huge table, even one such round must end: it may take a few times the search's whole budget.
    """
    most_work = scorer.work[0] + 4 * search.most_work
    while True:
        count = 0
        for node in range(len(order.nodes)):
            if order.disturbed[node]:
                other = below(search.chance, count + 1)
                order.moving[count] = order.moving[other]
                order.moving[other] = node
                count += 1
        for node in order.moving[:count]:
            if is_stopped(scorer) or scorer.work[0] > most_work:
                return
            _slide(scorer, search, order, node)
            if origin == 0:
                keep_if_best(search)
            elif mark_of(order) == origin:
                return
        if count == 0:
            return
