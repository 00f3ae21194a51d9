"""The entry point, compiled. Importing this module is the slow part."""

from bnstudio.kernels.compiler import CODES, FLOATS, INTS, SHORTS, compile_entry
from bnstudio.kernels.counting import cells
from bnstudio.kernels.loader import COUNTING

count_tables = compile_entry(COUNTING, cells.count_tables, CODES, INTS, SHORTS, INTS, INTS, INTS, FLOATS)
