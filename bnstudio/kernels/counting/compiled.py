"""The entry points, compiled. Importing this module is the slow part."""

from bnstudio.kernels.compiler import compile_entry
from bnstudio.kernels.counting import cells, independence
from bnstudio.kernels.loader import COUNTING

count_tables = compile_entry(COUNTING, cells.count_tables)
g_squared = compile_entry(COUNTING, independence.g_squared)
