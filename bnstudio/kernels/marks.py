"""Marks functions for compilation without importing numba, and names the array types they use."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

# An array has one axis, unless it is annotated with more.
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Offsets = NDArray[np.uint32]
Shorts = NDArray[np.int16]
Words = NDArray[np.uint64]
Codes = Annotated[NDArray[np.uint8], 2]  # a table of cases: a state for each column and row

MISSING = 255  # the code of an empty cell

Function = TypeVar("Function", bound=Callable[..., Any])

MARKED: list[tuple[Callable[..., Any], dict[str, Any]]] = []


def kernel(function: Function) -> Function:
    """A compiled function that may allocate arrays."""
    MARKED.append((function, {}))
    return function


def loop(function: Function) -> Function:
    """A compiled function that neither allocates nor returns arrays, and so counts no references."""
    MARKED.append((function, {"_nrt": False}))
    return function


def inlined(function: Function) -> Function:
    """A `loop` so short that a call would cost more than its work."""
    MARKED.append((function, {"_nrt": False, "forceinline": True}))
    return function


@kernel
def ints(length: int, value: int) -> Ints:
    """numba compiles `np.full` and its like anew for each signature; this is compiled once."""
    array = np.empty(length, np.int64)
    for i in range(length):
        array[i] = value
    return array


@kernel
def floats(length: int, value: float) -> Floats:
    array = np.empty(length, np.float64)
    for i in range(length):
        array[i] = value
    return array
