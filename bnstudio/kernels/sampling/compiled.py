"""The entry points, compiled. Importing this module is the slow part."""

from bnstudio.kernels.compiler import compile_entry
from bnstudio.kernels.exact import ordering
from bnstudio.kernels.loader import SAMPLING
from bnstudio.kernels.sampling import cases, clusters, diagnostics, moves, programs, search, streams, tables

restrict = compile_entry(SAMPLING, tables.restrict)
slice_factors = compile_entry(SAMPLING, tables.slice_factors)
find_order = compile_entry(SAMPLING, ordering.find_order)
pass_messages = compile_entry(SAMPLING, clusters.pass_messages)
read_beliefs = compile_entry(SAMPLING, clusters.read_beliefs)
fill_bounds = compile_entry(SAMPLING, programs.fill_bounds)
run = compile_entry(SAMPLING, programs.run)
search_state = compile_entry(SAMPLING, search.search)
make_moves = compile_entry(SAMPLING, moves.make_moves)
reject = compile_entry(SAMPLING, programs.reject)
walk = compile_entry(SAMPLING, moves.walk)
jump = compile_entry(SAMPLING, moves.jump)
advance = compile_entry(SAMPLING, streams.advance)
write_cases = compile_entry(SAMPLING, cases.write_cases)
diagnose = compile_entry(SAMPLING, diagnostics.diagnose)
