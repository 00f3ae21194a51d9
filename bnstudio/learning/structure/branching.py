"""The best graph in which no node has more than one parent (Chu and Liu 1965, Edmonds 1967).

Where an arc is worth as much as its reverse, that is a maximum spanning tree. Rules and interventions make
the two differ.
"""

import numpy as np

from bnstudio.kernels.marks import Floats
from bnstudio.learning.structure.equivalence import Arc


def best_branching(gains: Floats) -> list[Arc]:
    """`gains` goes by child and parent, and is overwritten. To have no parent is worth 0.

    Each group of nodes takes its best arc from outside. Groups that then form a cycle become one, into which
    an arc is worth what it gains over the arc of the cycle that it would displace.
    """
    count = len(gains)
    np.fill_diagonal(gains, -np.inf)
    # By group: what each node is worth as its parent, the member that would be the child, and so with none.
    worth = dict(enumerate(gains))
    child_of = {node: np.full(count + 1, node, np.int32) for node in range(count)}
    alone = dict.fromkeys(range(count), 0.0)
    group_of, merged_into = np.arange(count), dict[int, int]()
    taken: dict[int, tuple[int, int, float]] = {}  # parent (`count` for none), child, worth
    for start in range(count):
        path = [] if start in taken else [start]
        while path:
            group = path[-1]
            parent = int(worth[group].argmax())
            if not worth[group][parent] > alone[group]:
                taken[group] = count, int(child_of[group][count]), alone[group]
                break
            taken[group] = parent, int(child_of[group][parent]), worth[group][parent]
            if (source := int(group_of[parent])) not in taken:
                path.append(source)
            elif source in path:
                cycle, whole = path[path.index(source) :], count + len(taken)
                offers = np.array([np.append(worth.pop(g), alone[g]) - taken[g][2] for g in cycle])
                best = offers.argmax(axis=0), np.arange(count + 1)
                child_of[whole] = np.array([child_of.pop(g) for g in cycle])[best]
                worth[whole], alone[whole] = offers[best][:count], offers[best][count]
                group_of[np.isin(group_of, cycle)] = whole
                worth[whole][group_of == whole] = -np.inf
                merged_into.update(dict.fromkeys(cycle, whole))
                path[-len(cycle) :] = [whole]
            else:
                break
    return _unfolded(taken, merged_into, count)


def _unfolded(taken: dict[int, tuple[int, int, float]], merged_into: dict[int, int], count: int) -> list[Arc]:
    """From the outermost group inwards. An arc displaces those of all the smaller groups that it enters."""
    arcs, displaced = [], set()
    for group in sorted(taken, reverse=True):
        if group not in displaced:
            parent, inner, _ = taken[group]
            arcs += [(parent, inner)] if parent < count else []
            while inner != group:
                displaced.add(inner)
                inner = merged_into[inner]
    return arcs
