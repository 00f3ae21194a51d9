"""The entry point, compiled. Importing this module is the slow part."""

from bnstudio.kernels.cases import rows
from bnstudio.kernels.compiler import CODES, FLOATS, INT, INTS, OFFSETS, SHORTS, compile_entry
from bnstudio.kernels.loader import CASES

_graph, _tables, _room = [INTS] * 9, (FLOATS, FLOATS, INTS), (FLOATS, OFFSETS, FLOATS)
solve_rows = compile_entry(
    CASES,
    rows.solve_rows,
    *_graph,
    *_tables,
    CODES,
    SHORTS,
    INT,
    INT,
    INT,
    *_room,
    FLOATS,
    CODES,
    INTS,
    SHORTS,
)
