"""Chooses the empty cells that a sweep holds at their present states, so that the rest are cheap to solve."""

from bnstudio.kernels.marks import MISSING, Codes, Ints, inlined, ints


@inlined
def _root(leader: Ints, v: int) -> int:
    while leader[v] != v:
        leader[v] = leader[leader[v]]
        v = leader[v]
    return v


def hold_cutsets(
    sizes: Ints, use_starts: Ints, uses: Ints, families: int, known: Codes, states: Codes, order: Ints,
    tied: int, most_width: int, first: int, end: int, codes: Codes,
) -> None:  # fmt: skip
    """In these rows of `codes`, empty each cell that `known` lacks, unless it would close a loop.

    The first `tied` nodes of `order` go first, and may close loops while that makes a group at most
    `most_width` times as dear as a tree. Then come those that were held last time, so that none waits long.
    The choice never depends on a state, which would bias the draws.
    """
    nodes = len(sizes)
    leader, width, met, turns = ints(nodes, 0), ints(nodes, 1), ints(nodes, -1), ints(2 * nodes + 1, 0)
    freed, visit = ints(families, -1), 0  # family -> one of its empty members
    for row in range(first, end):
        early, late = 0, nodes
        for place in range(len(order)):
            v = order[place]
            # A barren cell has no state, and stays empty.
            is_drawn = (known[v, row] == MISSING) & (states[v, row] != MISSING)
            is_early = (place < tied) | (codes[v, row] != MISSING)
            turns[early if is_early else late] = place
            early, late = early + (is_drawn & is_early), late + (is_drawn & (not is_early))
            codes[v, row] = states[v, row]
        for f in range(families):
            freed[f] = -1
        for turn in range(early + late - nodes):
            place = turns[turn if turn < early else nodes + turn - early]
            v, widest, closes_a_loop = order[place], 1, False
            visit += 1
            for use in range(use_starts[v], use_starts[v + 1]):
                if freed[uses[use]] >= 0:
                    root = _root(leader, freed[uses[use]])
                    closes_a_loop |= met[root] == visit
                    met[root], widest = visit, max(widest, width[root])
            if closes_a_loop:
                widest *= sizes[v]
                if place >= tied or widest > most_width:
                    continue
            codes[v, row], leader[v], home = MISSING, v, -1
            for use in range(use_starts[v], use_starts[v + 1]):
                root = v if freed[uses[use]] < 0 else _root(leader, freed[uses[use]])
                home = root if home < 0 else home
                leader[root], freed[uses[use]] = home, v
            leader[v], width[home] = home, widest
