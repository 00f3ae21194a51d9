"""Plans a chain's sweep. Variables that zeros or extreme odds tie together are moved as blocks."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from bnstudio.inference.lower import starts_of, uses_of
from bnstudio.inference.sampling.buckets import BucketPlan, find_order
from bnstudio.inference.sampling.landscape import Landscape, Scope
from bnstudio.inference.sampling.proposal import Proposal
from bnstudio.kernels.marks import Ints
from bnstudio.kernels.sampling.clusters import Clusters
from bnstudio.kernels.sampling.moves import NOTES, Chain, Moves
from bnstudio.progress import Progress

_TYING_ODDS = 100.0
# A block may cost this many cells for each state of its variables, or this many times their own tables.
_CELLS_FOR_A_STATE, _TIMES_ITS_TABLES = 16, 3
_MOST_VARIABLES = 512
_CHEAP_SWEEP = 350.0

NO_BLOCKS = BucketPlan([]).clusters()


def single_moves(landscape: Landscape) -> Moves:
    """The textbook Gibbs sweep."""
    factors = landscape.factors
    uses = uses_of(factors.members, np.diff(factors.starts), factors.strides, len(landscape.sizes))
    return Moves(factors, landscape.variables, *uses, starts_of([]), False, False, 1, 1)


def with_blocks(landscape: Landscape, moves: Moves, progress: Progress) -> tuple[Moves, Clusters]:
    """Each tying factor lies whole within some block, which reaches as far along the ties as is cheap."""
    blocker, plan, lengths = _Blocker(landscape, moves), BucketPlan(landscape.size_of), []
    for seed in sorted(blocker.tying):
        if seed not in blocker.covered:
            progress.check()
            order, factors = blocker.block_around(seed)
            plan.add(order, factors.items(), math.inf)
            lengths.append(len(order))
            blocker.covered.update(
                f for f, scope in factors.items() if len(scope) == len(landscape.scopes[f])
            )
    singles = moves.singles[~np.isin(moves.singles, plan.variables)]
    return moves._replace(singles=singles, block_starts=starts_of(lengths)), plan.clusters()


class _Blocker:
    def __init__(self, landscape: Landscape, moves: Moves) -> None:
        self._landscape, factors = landscape, moves.factors
        self._uses = [uses.tolist() for uses in np.split(moves.uses, moves.use_starts[1:-1])]
        ends = [pick.reduceat(factors.values, factors.places[:-1]) for pick in (np.minimum, np.maximum)]
        is_tying = (ends[0] < ends[1] - math.log(_TYING_ODDS)) & (np.diff(factors.starts) > 1)
        self.tying: set[int] = set(np.flatnonzero(is_tying).tolist())
        self.covered: set[int] = set()
        self._cells: list[int] = np.diff(factors.places).tolist()

    def _balls(self, seed: int) -> Iterator[set[int]]:
        """Ever more variables, outwards from the seed's."""
        members: set[int] = set()
        queue, seen, due = deque([seed]), {seed}, 0.0
        while queue and len(members) < _MOST_VARIABLES:
            for v in self._landscape.scopes[queue.popleft()]:
                if v not in members:
                    members.add(v)
                    nearby = [f for f in self._uses[v] if f in self.tying and f not in seen]
                    queue.extend(sorted(nearby, key=self.covered.__contains__))
                    seen.update(nearby)
            if len(members) >= due or not queue:
                due = 1.6 * len(members)
                yield members

    def block_around(self, seed: int) -> tuple[list[int], dict[int, Scope]]:
        """Its order of elimination, and the part of each factor's scope that is in it."""
        landscape = self._landscape
        best: tuple[list[int], dict[int, Scope]] = [], {}
        for members in self._balls(seed):
            touched = sorted({f for v in members for f in self._uses[v]})
            factors = {f: tuple([v for v in landscape.scopes[f] if v in members]) for f in touched}
            tables = sum(self._cells[f] for f in touched if len(factors[f]) == len(landscape.scopes[f]))
            states = sum(landscape.size_of[v] for v in members)
            budget = max(_CELLS_FOR_A_STATE * states, _TIMES_ITS_TABLES * tables)
            order = find_order(landscape, list(factors.values()), budget, 1.0)
            if order is None:
                break
            best = order.variables, factors
        return best


def mixed_moves(
    landscape: Landscape, proposal: Proposal, progress: Progress, *, hurried: bool
) -> tuple[Moves, Clusters, float]:
    """Jumps, and sweeps between them, with a sample's cost. The better the jumps, the more time they get."""
    moves, blocks = single_moves(landscape), NO_BLOCKS
    leans_on_jumps = proposal.is_exact or (proposal.is_telling and hurried)
    if not leans_on_jumps:
        moves, blocks = with_blocks(landscape, moves, progress)
    # The costs are rough nanoseconds. They must not be measured, or a seed would not repeat.
    uses, count = np.diff(moves.use_starts)[moves.singles], len(landscape.variables)
    cells, operands = np.diff(blocks.cliques.places), np.diff(blocks.operand_starts)
    sweep = float((20 + landscape.sizes[moves.singles]) @ (2 + uses) + (30 + cells) @ (3 + operands)) / 1.5
    sweep, jump = (sweep, 50 + 4 * count) if proposal.is_exact else (sweep + 150 * count, 50 + 30 * count)
    worth = proposal.efficiency * (8.0 if leans_on_jumps else 1.5)
    spacing = max(int(min(sweep / jump * worth, sweep / _CHEAP_SWEEP)), 1)
    return moves._replace(jumps=True, spacing=spacing), blocks, jump + sweep / spacing


def new_chain(landscape: Landscape, blocks: Clusters, state: Ints, key: int, lanes: int) -> Chain:
    """With working space of its own."""
    blocks = blocks._replace(
        cliques=blocks.cliques._replace(values=np.empty_like(blocks.cliques.values)),
        messages=blocks.messages._replace(values=np.empty_like(blocks.messages.values)),
        offsets=np.empty_like(blocks.offsets),
        stride_of=np.zeros_like(blocks.stride_of),
    )
    # Padded, or two chains' counters could share a line of the cache and slow each other down.
    chance, notes = np.full(16, key).view(np.uint64), np.zeros(NOTES + 16)
    room = np.empty(2 * landscape.widest + 16)
    return Chain(state, chance, notes, room, blocks, landscape.new_lanes(lanes), landscape.new_lanes(1))
