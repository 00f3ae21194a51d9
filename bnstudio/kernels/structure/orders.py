"""The search over orders of the nodes, in which each node takes the best parents among those before it.

A node slides to its best place in the order, until none gains. Then a few neighbouring arcs are turned
round, the nodes that this disturbed slide again, and the result is kept unless it is worse.
"""

import numpy as np

from bnstudio.kernels.chance import below
from bnstudio.kernels.marks import Ints, floats, ints, kernel, loop
from bnstudio.kernels.structure.families import (
    FORBIDDEN,
    Scorer,
    copy_family,
    gather,
    has_parent,
    is_stopped,
    key_of,
    toggle,
)
from bnstudio.kernels.structure.parents import Wishes, may_want
from bnstudio.kernels.structure.sliding import Order, adopt, mark_of, slide_disturbed, try_out
from bnstudio.kernels.structure.state import (
    Search,
    copy_graph,
    keep_if_best,
    sort_parents_first,
    total_score,
)

_LONGEST_WALK = 3
_TRIES_FOR_A_TRIANGLE = 30
_TURNS_FOR_AN_HEIR = 4


@loop
def _inherit(scorer: Scorer, order: Order, node: int, child: int, family: Ints) -> None:
    """Add a former child and its `family` to the node's trial, where allowed.

    Together they may say much of the node though none does alone, and adding one at a time would miss that.
    """
    trial, sizes = order.trial[node], scorer.rows.sizes
    cells = gather(scorer, node, trial[1 : trial[0] + 1])[0]
    for i in range(family[0] + 1):
        other = family[i] if i else child
        fits = trial[0] < scorer.most_parents and cells * sizes[other] <= scorer.most_cells
        if fits and scorer.arcs[node, other] != FORBIDDEN and not has_parent(trial, other):
            toggle(trial, other)
            cells *= sizes[other]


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
        inherits = node == parent and below(search.chance, _TURNS_FOR_AN_HEIR) == 0
        if affected or inherits:
            copy_family(families[node], order.trial[node])
            if inherits:
                _inherit(scorer, order, node, child, families[child])
            if not try_out(scorer, search, order, node):
                return False
            if key_of(scorer.node_keys, node, order.trial[node]) != order.keys[node]:
                adopt(scorer, search, order, node, True)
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
        if is_stopped(scorer):
            return
        try_out(scorer, search, order, node)
        adopt(scorer, search, order, node, True)
    slide_disturbed(scorer, search, order, 0)
    shakes, fruitless, score, accepted = 0, 0, 0.0, True
    while not is_stopped(scorer):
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
        origin = mark_of(order)
        accepted = _shake(scorer, search, order, _suspect(search))
        if accepted:
            slide_disturbed(scorer, search, order, origin)
            accepted = total_score(search) > score - search.noise
