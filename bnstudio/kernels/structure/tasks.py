"""The one way into these kernels: each further entry point would compile all of the scoring again."""

from bnstudio.kernels.marks import Floats
from bnstudio.kernels.structure.climbing import anneal, climb, make_moves, start_moves
from bnstudio.kernels.structure.families import Scorer
from bnstudio.kernels.structure.gains import find_gains
from bnstudio.kernels.structure.orders import search_orders
from bnstudio.kernels.structure.packing import pack
from bnstudio.kernels.structure.state import Search

PACK, GAINS, CLIMB, ANNEAL, ORDERS = range(5)


def run(task: int, scorer: Scorer, search: Search, first: int, second: int, gains: Floats) -> None:
    """`first` is the child for GAINS, and otherwise the patience or the number of steps.

    `second` is the tenure of a tabu.
    """
    if task == PACK:
        pack(scorer.rows, scorer.watch)
    elif task == GAINS:
        find_gains(scorer, first, search.families[first], gains)
    elif task == ORDERS:
        search_orders(scorer, search, first)
    else:
        moves = make_moves(len(search.scores), task == CLIMB and first > 0)
        start_moves(scorer, search, moves)
        if task == CLIMB:
            climb(scorer, search, moves, second, first)
        else:
            anneal(scorer, search, moves, first)
