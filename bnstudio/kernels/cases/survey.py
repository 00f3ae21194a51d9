"""What the known cells leave of each family, worked out for a block of rows at a time."""

from typing import NamedTuple

import numpy as np

from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints, Offsets, Shorts, inlined, kernel, loop

# Not a power of two, or one row's entries would all compete for the same few lines of the cache.
BLOCK = 160


class Graph(NamedTuple):
    """Families come parents first, each with its child last. Their tables are dense, laid end to end."""

    sizes: Ints
    scope_starts: Ints
    scopes: Ints
    strides: Ints  # of each member of a scope, in that family's table
    table_starts: Ints
    use_starts: Ints  # node -> the families that it is in, in `uses`
    uses: Ints
    use_strides: Ints
    unsure: Ints  # the nodes that some row leaves empty


class Survey(NamedTuple):
    """Each has a column for each row of the block."""

    empty: Codes  # node -> whether its cell is empty
    needed: Codes  # node -> whether it or a descendant is known or asked about, so that it is not barren
    gaps: Codes  # family -> how many members are empty; 0 if the family does not count in the row
    cells: Offsets  # family -> its cell in the tables, with the empty members in their first state


@kernel
def make_survey(nodes: int, families: int) -> Survey:
    flags = np.empty((2 * nodes + 1 + families, BLOCK), np.uint8)
    cells = np.empty((families, BLOCK), np.uint32)
    return Survey(flags[:nodes], flags[nodes : 2 * nodes + 1], flags[2 * nodes + 1 :], cells)


@loop
def take_survey(
    graph: Graph, values: Floats, has_zeros: Ints, codes: Codes, set_in: Shorts, first: int, target: int,
    keep_barren: bool, survey: Survey, impossible: Shorts,
) -> None:  # fmt: skip
    """Survey a row for each place in `impossible`, and put 1 there if its known cells meet a zero."""
    rows = len(impossible)
    for v in range(len(graph.sizes)):
        column, empty, needed = codes[v, first:], survey.empty[v], survey.needed[v]
        asked = v == target
        for r in range(rows):
            empty[r] = (column[r] == MISSING) | asked
            needed[r] = (column[r] != MISSING) | asked | keep_barren
    counts, chosen = survey.needed[len(graph.sizes)], set_in[first:]
    for f in range(len(has_zeros) - 1, -1, -1):
        child = graph.scopes[graph.scope_starts[f + 1] - 1]
        cells, gaps, needed, start = (
            survey.cells[f],
            survey.gaps[f],
            survey.needed[child],
            graph.table_starts[f],
        )
        for r in range(rows):
            cells[r], gaps[r], counts[r] = start, 0, needed[r]
        for r in range(min(rows, len(chosen))):
            counts[r] &= chosen[r] != child
        for i in range(graph.scope_starts[f], graph.scope_starts[f + 1]):
            v, stride = graph.scopes[i], np.uint32(graph.strides[i])
            column, empty, needed = codes[v, first:], survey.empty[v], survey.needed[v]
            for r in range(rows):
                cells[r] += np.uint8(column[r] & (empty[r] - 1)) * stride
            for r in range(rows):
                gaps[r] += empty[r] & counts[r]
                needed[r] |= counts[r]
        if has_zeros[f]:
            for r in range(rows):
                impossible[r] |= counts[r] & (gaps[r] == 0) & (values[cells[r]] == 0)


@loop
def count_known(graph: Graph, survey: Survey, set_in: Shorts, rows: int, counts: Floats) -> None:
    """Count the families that have no gap. `set_in` starts at the block's first row."""
    for f in range(len(graph.table_starts) - 1):
        child = graph.scopes[graph.scope_starts[f + 1] - 1]
        cells, gaps, empty = survey.cells[f], survey.gaps[f], survey.empty[child]
        for r in range(rows):
            was_set = r < len(set_in) and set_in[r] == child
            counts[cells[r]] += ((gaps[r] | empty[r]) == 0) & (not was_set)


@inlined
def list_seeds(unsure: Ints, survey: Survey, r: int, seeds: Ints) -> int:
    """List the nodes of a row that are empty and not barren, and return their number."""
    count = 0
    for v in unsure:
        seeds[count] = v
        count += survey.empty[v, r] & survey.needed[v, r]
    return count
