"""One task for each of a run of rows: survey them, then eliminate each group of empty nodes on its own."""

import math

from bnstudio.kernels.cases.buckets import add_counts, collect, draw
from bnstudio.kernels.cases.groups import HOPELESS_CELLS, Group, find_group, make_group, plan, reorder
from bnstudio.kernels.cases.survey import BLOCK, Graph, Survey, make_survey, take_survey
from bnstudio.kernels.marks import Codes, Floats, Ints, Offsets, Shorts, ints, loop
from bnstudio.progress import CANCELLED

# What `numbers` is to each task: nothing; counts to add to, with or without those of barren nodes;
# the target's beliefs, a row after a row; uniform random numbers, one for each cell to draw.
CHECK, COUNT, COUNT_ALL, PREDICT, DRAW = range(5)
# What became of a row.
POSSIBLE, IMPOSSIBLE, TOO_LARGE = range(3)

# No table exceeds 1, so underflow loses under 1e-308 a cell. Beside a total above this, that is nothing.
_SAFE_TOTAL = 1e-200
# The search for an order costs about as much as this many cells for each node.
_CELLS_BEFORE_SEARCH = 250.0


@loop
def _solve_block(
    graph: Graph, values: Floats, logarithms: Floats, set_in: Shorts, first: int, task: int, target: int,
    survey: Survey, g: Group, seeds: Ints, arena: Floats, listed: Offsets, watch: Floats, numbers: Floats,
    drawn: Codes, drawn_rows: Ints, outcomes: Shorts,
) -> tuple[float, float, int]:  # fmt: skip
    """Returns the log-likelihood, the most cells that a group lacked room for, and the `numbers` used up."""
    sizes, log_likelihood, wanted, used = graph.sizes, 0.0, 0.0, 0
    for r in range(len(outcomes)):
        row, seed_count = first + r, 1
        seeds[0] = target
        if task != PREDICT:
            seed_count = 0
            for v in graph.unsure:
                seeds[seed_count] = v
                seed_count += survey.empty[v, r] & survey.needed[v, r]
        for seed in seeds[:seed_count]:
            if g.node_seen[seed] == row or outcomes[r] != POSSIBLE or watch[CANCELLED]:
                continue
            count, shared = find_group(graph, survey, r, row, seed, g)
            cells = 0.0
            for attempt in range(2):
                final = attempt == 1 or shared < 3  # fewer make no loop
                cells = plan(
                    sizes, g, count, shared, HOPELESS_CELLS if final else _CELLS_BEFORE_SEARCH * count
                )
                if final or cells < math.inf:
                    break
                reorder(sizes, g.nodes[:count], g.bucket, g.starts[: shared + 1], g.members, task == PREDICT)
            if cells > len(arena):
                outcomes[r], wanted = TOO_LARGE, max(wanted, cells)
                if task != PREDICT and task != CHECK:  # these two have another engine to turn to
                    return log_likelihood, wanted, used
                continue
            total, logs = 0.0, False
            # Plain numbers are several times faster, and nearly always enough.
            for attempt in range(2):
                logs = attempt == 1
                total = collect(
                    sizes, g, count, shared, logarithms if logs else values, logs, arena, listed, watch
                )
                if total > _SAFE_TOTAL:
                    break
            if total == -math.inf or watch[CANCELLED]:
                outcomes[r] = IMPOSSIBLE
            elif task == PREDICT:
                clique = arena[g.source[shared + count - 1] - sizes[target] :]
                for state in range(sizes[target]):
                    numbers[r * sizes[target] + state] = clique[state] / (1.0 if logs else total)
            elif task == DRAW:
                for copy_start in drawn_rows:
                    draw(sizes, g, count, shared, arena, numbers[used:], drawn, copy_start + row)
                    used += count
            elif task != CHECK:
                log_likelihood += total if logs else math.log(total)
                add_counts(sizes, g, count, shared, logs, arena, listed, numbers)
        # A node that was set, nobody knows to what, takes each state equally often.
        chosen = set_in[row] if len(set_in) else -1
        if chosen >= 0 and g.node_seen[chosen] == row:
            log_likelihood -= math.log(sizes[chosen])
    return log_likelihood, wanted, len(outcomes) * sizes[target] if task == PREDICT else used


def solve_rows(
    sizes: Ints, scope_starts: Ints, scopes: Ints, strides: Ints, table_starts: Ints, use_starts: Ints,
    uses: Ints, use_strides: Ints, unsure: Ints, values: Floats, logarithms: Floats, has_zeros: Ints,
    codes: Codes, set_in: Shorts, first: int, task: int, target: int, arena: Floats, listed: Offsets,
    watch: Floats, numbers: Floats, drawn: Codes, drawn_rows: Ints, outcomes: Shorts,
) -> tuple[float, float]:  # fmt: skip
    """Do the task for a row for each place in `outcomes`, which starts as POSSIBLE.

    The cells of `target`, unless it is -1, count as empty. A draw is made for each copy of the rows in
    `drawn`; they start at `drawn_rows`. `listed` is as long as `arena`. Returns the log-likelihood of the
    families with gaps, if the task counts; and the most cells that a row lacked room for, or 0.
    """
    graph = Graph(sizes, scope_starts, scopes, strides, table_starts, use_starts, uses, use_strides, unsure)
    survey, group = (
        make_survey(len(sizes), len(has_zeros)),
        make_group(len(sizes), len(has_zeros), len(scopes)),
    )
    seeds, log_likelihood, wanted, used = ints(len(sizes) + 1, 0), 0.0, 0.0, 0
    for block in range((len(outcomes) + BLOCK - 1) // BLOCK):
        if watch[CANCELLED] or (wanted > 0 and task != PREDICT and task != CHECK):
            break
        row, part = first + block * BLOCK, outcomes[block * BLOCK : (block + 1) * BLOCK]
        take_survey(graph, values, has_zeros, codes, set_in, row, target, task == COUNT_ALL, survey, part)
        gained, lacking, taken = _solve_block(
            graph, values, logarithms, set_in, row, task, target, survey, group, seeds, arena, listed, watch,
            numbers[used:], drawn, drawn_rows, part,
        )  # fmt: skip
        log_likelihood, wanted, used = log_likelihood + gained, max(wanted, lacking), used + taken
    return log_likelihood, wanted
