"""Compiles a kernel set's entry points, or loads them from the disk cache."""

import threading
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import register_jitable

from bnstudio.kernels import cache, marks
from bnstudio.kernels.linking import CalleeCompiler
from bnstudio.kernels.loader import KernelSet

INT, FLOAT = numba.int64, numba.float64
INTS, FLOATS, OFFSETS = numba.int64[::1], numba.float64[::1], numba.uint32[::1]
CODES, SHORTS = numba.uint8[:, ::1], numba.int16[::1]

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_one_at_a_time = threading.Lock()  # numba's cache folder is a global setting


def compile_entry(kernels: KernelSet, function: Callable[..., Any], *arguments: Any) -> Any:
    """`function` for one signature, free of the interpreter lock."""
    with _one_at_a_time:
        while marks.MARKED:
            callee, options = marks.MARKED.pop()
            register_jitable(pipeline_class=CalleeCompiler, **_OPTIONS, **options)(callee)
        folder = cache.prepared(kernels.folder)
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return numba.njit(arguments, nogil=True, cache=folder is not None, **_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = users_folder
