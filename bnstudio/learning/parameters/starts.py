"""The tables that a run of EM starts from."""

import numpy as np

from bnstudio.kernels.marks import Floats
from bnstudio.learning.parameters.families import Families

# The share of a start that is random. A little lifts zeros, which EM could never leave. A lot is needed
# where a hidden node's states are alike, because near that saddle EM moves too slowly to be told from done.
_A_LITTLE, _A_LOT = 0.02, 0.5


def _has_meaning(families: Families, hidden: int) -> bool:
    """Whether its children's present tables tell each of a hidden node's states from the others."""
    size = len(families.network.nodes[hidden].states)
    effects = [
        np.moveaxis(families.network.table(node.name), scope.index(hidden), 0).reshape(size, -1)
        for node, scope in zip(families.nodes, families.scopes, strict=True)
        if hidden in scope[:-1] and node.is_settled
    ]
    return bool(effects) and len({state.tobytes() for state in np.hstack(effects).round(2)}) == size


class Starts:
    """The first run starts from the rows in which a family is known; or, for a hidden node whose states have
    been given a meaning, from the present tables. Later runs are random."""

    def __init__(self, families: Families, counts: Floats, hidden: set[int], seed: int) -> None:
        self._families, self._seed = families, seed
        self._estimate = families.normalised(counts + np.repeat(1 / families.row_widths, families.row_widths))
        self._first, self._first_share = self._estimate.copy(), np.full(len(counts), _A_LITTLE)
        meaningful = {v for v in hidden if _has_meaning(families, v)}
        self.first_is_informed = bool(meaningful)
        parts = families.split(self._first), families.split(self._first_share)
        for node, scope, table, share in zip(families.nodes, families.scopes, *parts, strict=True):
            if meaningful.intersection(scope) and node.is_settled:
                table[...] = families.network.table(node.name)
            if hidden.intersection(scope) - meaningful:
                share[...] = _A_LOT

    def tables(self, run: int) -> Floats:
        random = np.random.default_rng([self._seed, run]).standard_exponential(len(self._estimate))
        base, share = (self._estimate, _A_LOT) if run else (self._first, self._first_share)
        return self._families.normalised((1 - share) * base + share * self._families.normalised(random))
