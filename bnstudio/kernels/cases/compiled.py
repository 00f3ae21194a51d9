"""The entry points, compiled. Importing this module is the slow part."""

from bnstudio.kernels.cases import cutsets, rows
from bnstudio.kernels.compiler import compile_entry
from bnstudio.kernels.loader import CASES

solve_rows = compile_entry(CASES, rows.solve_rows)
hold_cutsets = compile_entry(CASES, cutsets.hold_cutsets)
