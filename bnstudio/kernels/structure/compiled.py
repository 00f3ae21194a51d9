"""The entry point, compiled. Importing this module is the slow part."""

from typing import Any, get_type_hints

import numba

from bnstudio.kernels import marks
from bnstudio.kernels.compiler import CODES, FLOAT, FLOATS, INT, INTS, OFFSETS, SHORTS, compile_entry
from bnstudio.kernels.loader import STRUCTURE
from bnstudio.kernels.structure import families, packing, state, tasks

_TYPES = {
    int: INT, float: FLOAT, bool: numba.boolean, marks.Ints: INTS, marks.Floats: FLOATS,
    marks.Offsets: OFFSETS, marks.Shorts: SHORTS, marks.Codes: CODES, packing.Words: numba.uint64[::1],
    packing.Bytes: numba.uint8[::1], state.Families: numba.int64[:, ::1],
}  # fmt: skip


def _type_of(hint: Any) -> Any:
    if hint in _TYPES:
        return _TYPES[hint]
    return numba.types.NamedTuple([_type_of(field) for field in get_type_hints(hint).values()], hint)


run = compile_entry(
    STRUCTURE, tasks.run, INT, _type_of(families.Scorer), _type_of(state.Search), INT, INT, FLOATS
)
