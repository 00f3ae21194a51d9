"""The entry point, compiled. Importing this module is the slow part."""

from bnstudio.kernels.compiler import FLOATS, INTS, OFFSETS, compile_entry
from bnstudio.kernels.exact import query
from bnstudio.kernels.loader import EXACT

_factors = (*[INTS] * 6, OFFSETS, FLOATS, FLOATS)
solve = compile_entry(EXACT, query.solve, *_factors, INTS, FLOATS, INTS, FLOATS, OFFSETS, FLOATS, FLOATS)
