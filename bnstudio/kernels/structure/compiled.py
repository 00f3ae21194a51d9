"""The entry point, compiled. Importing this module is the slow part."""

from bnstudio.kernels.compiler import compile_entry
from bnstudio.kernels.loader import STRUCTURE
from bnstudio.kernels.structure import tasks

run = compile_entry(STRUCTURE, tasks.run)
