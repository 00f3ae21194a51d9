"""One task for each of a run of rows: survey them, then eliminate each group of empty nodes on its own."""

import math

from bnstudio.kernels.cases.buckets import add_counts, collect, draw
from bnstudio.kernels.cases.groups import HOPELESS_CELLS, find_group, make_group, plan, reorder
from bnstudio.kernels.cases.survey import BLOCK, Graph, count_known, list_seeds, make_survey, take_survey
from bnstudio.kernels.marks import Codes, Floats, Ints, Offsets, Shorts, ints
from bnstudio.progress import CANCELLED

# What `numbers` is to each task: nothing; the cells that each row would take, without or with its barren
# nodes; the target's beliefs, row after row; counts to add to, without or with those of barren nodes;
# uniform random numbers, one for each cell to draw; counts, of known families too, and then random numbers.
CHECK, MEASURE, MEASURE_ALL, PREDICT, COUNT, COUNT_ALL, DRAW, SWEEP = range(8)
# What became of a row.
POSSIBLE, IMPOSSIBLE, TOO_LARGE = range(3)
# A group that takes more cells is measured as infinite, which spares a long search for its order.
MOST_MEASURED = 2e7

# No table exceeds 1, so underflow loses under 1e-308 a cell. Beside a total above this, that is nothing.
_SAFE_TOTAL = 1e-200
# The search for an order costs about as much as this many cells for each node.
_CELLS_BEFORE_SEARCH = 500.0


def solve_rows(
    sizes: Ints, scope_starts: Ints, scopes: Ints, strides: Ints, table_starts: Ints, use_starts: Ints,
    uses: Ints, use_strides: Ints, unsure: Ints, values: Floats, logarithms: Floats, has_zeros: Ints,
    codes: Codes, set_in: Shorts, first: int, task: int, target: int, arena: Floats, listed: Offsets,
    watch: Floats, numbers: Floats, drawn: Codes, copy_starts: Ints, outcomes: Shorts,
) -> tuple[float, float]:  # fmt: skip
    """Do the task for a row for each place in `outcomes`, which starts as POSSIBLE.

    The cells of `target`, unless it is -1, count as empty. `drawn` has copies of all the rows, each of which
    gets a draw. `listed` is as long as `arena`. Returns the log-likelihood of the families with gaps, if the
    task counts; and the most cells that a row lacked room for, or 0.
    """
    graph = Graph(sizes, scope_starts, scopes, strides, table_starts, use_starts, uses, use_strides, unsure)
    survey, g = make_survey(len(sizes), len(has_zeros)), make_group(len(sizes), len(has_zeros), len(scopes))
    seeds, log_likelihood, wanted, used = ints(len(sizes) + 1, target), 0.0, 0.0, 0
    chances = numbers[len(values) if task == SWEEP else 0 :]
    measures, keep_barren = (
        (task == MEASURE) | (task == MEASURE_ALL),
        (task == MEASURE_ALL) | (task == COUNT_ALL),
    )
    most = MOST_MEASURED if measures else HOPELESS_CELLS
    for i in range(len(outcomes)):
        row, r = first + i, i % BLOCK
        if r == 0:
            block = outcomes[i : i + BLOCK]
            take_survey(graph, values, has_zeros, codes, set_in, row, target, keep_barren, survey, block)
            if task == SWEEP:
                count_known(graph, survey, set_in[row:], len(block), numbers)
        for place in range(1 if task == PREDICT else list_seeds(unsure, survey, r, seeds)):
            if g.node_seen[seeds[place]] == row or outcomes[i] != POSSIBLE:
                continue
            count, shared = find_group(graph, survey, r, row, seeds[place], g)
            cells, total, logs = 0.0, 0.0, False
            for attempt in range(2):
                final = attempt == 1 or shared < 3  # two families leave little to choose
                bound = most if final else _CELLS_BEFORE_SEARCH * count
                cells = plan(sizes, g, count, shared, bound)
                if final or cells < math.inf:
                    break
                starts = g.starts[: shared + 1]
                reorder(sizes, g.nodes[:count], g.bucket, starts, g.members, task == PREDICT, most)
            # Plain numbers are several times faster, and nearly always enough.
            for attempt in range(2 if cells <= len(arena) and not measures else 0):
                logs = attempt == 1
                tables = logarithms if logs else values
                total = collect(sizes, g, count, shared, tables, logs, arena, listed, watch)
                if total > _SAFE_TOTAL:
                    break
            if watch[CANCELLED]:
                return log_likelihood, 0.0
            if measures:
                numbers[i] += cells
            elif cells > len(arena):
                outcomes[i], wanted = TOO_LARGE, max(wanted, cells)
                if task >= COUNT:  # these need every row, so the caller starts again with more room
                    return log_likelihood, wanted
            elif total == -math.inf:
                outcomes[i] = IMPOSSIBLE
            elif task == PREDICT:
                clique = g.source[shared + count - 1] - sizes[target]
                for state in range(sizes[target]):
                    numbers[i * sizes[target] + state] = arena[clique + state] / (1.0 if logs else total)
            elif task != CHECK:
                for copy in range(len(copy_starts)):
                    draw(sizes, g, count, shared, arena, chances[used:], drawn, copy_starts[copy] + row)
                    used += count
                if task != DRAW:
                    log_likelihood += total if logs else math.log(total)
                    add_counts(sizes, g, count, shared, logs, arena, listed, numbers, watch)
        # A node that was set, nobody knows to what, takes each state equally often.
        chosen = set_in[row] if len(set_in) else -1
        if chosen >= 0 and g.node_seen[chosen] == row:
            log_likelihood -= math.log(sizes[chosen])
    return log_likelihood, wanted
