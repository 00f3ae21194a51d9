"""Compiles a kernel set's entry points, or loads them from the disk cache."""

import threading
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numba
from numba.extending import register_jitable

from bnstudio.kernels import cache, marks
from bnstudio.kernels.linking import CalleeCompiler
from bnstudio.kernels.loader import KernelSet

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_one_at_a_time = threading.Lock()  # numba's cache folder is a global setting


def _types_in(annotated: Any) -> tuple[Any, ...]:
    """Of a function's arguments, or a named tuple's fields."""
    hints = get_type_hints(annotated, include_extras=True)
    return tuple(_type_of(hint) for name, hint in hints.items() if name != "return")


def _type_of(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if hasattr(hint, "_fields"):
        return numba.types.BaseTuple.from_types(_types_in(hint), hint)
    array, axes = get_args(hint) if get_origin(hint) is Annotated else (hint, 1)
    cell = get_args(array)[-1]  # NDArray[X] has either X or dtype[X] here, by NumPy's version
    return numba.types.Array(numba.from_dtype((get_args(cell) or (cell,))[0]), axes, "C")


def compile_entry(kernels: KernelSet, function: Callable[..., Any]) -> Any:
    """`function` for the one signature that its annotations give, free of the interpreter lock."""
    arguments = _types_in(function)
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
