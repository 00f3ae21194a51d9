"""The entry point, compiled. Importing this module is the slow part."""

from bnstudio.kernels.compiler import compile_entry
from bnstudio.kernels.exact import query
from bnstudio.kernels.loader import EXACT

solve = compile_entry(EXACT, query.solve)
