"""How much memory a query may take, and the refusal when it needs more."""

import os

from bnstudio.errors import QueryError, TooLarge
from bnstudio.wording import byte_size

# Asking the system costs more than a small query does, so this much is taken without asking.
ALWAYS_ALLOWED = 64e6
# The kernels index a table with 32 bits.
_ADDRESSABLE = 8.0 * 2**32
_SETTING = os.environ.get("BNSTUDIO_MEMORY_GB")


def chosen_limit(chosen: float | None) -> float | None:
    """The caller's limit, else that of BNSTUDIO_MEMORY_GB, if there is one."""
    if chosen is not None or not _SETTING:
        return chosen
    try:
        return float(_SETTING) * 1e9
    except ValueError:
        raise QueryError(f"BNSTUDIO_MEMORY_GB must be a number, not {_SETTING!r}.") from None


def byte_limit(chosen: float | None) -> float:
    """The chosen limit, or else half of the memory that is free now."""
    if (limit := chosen_limit(chosen)) is None:
        import psutil

        limit = max(psutil.virtual_memory().available / 2, ALWAYS_ALLOWED)
    return min(float(limit), _ADDRESSABLE)


def too_large(needed: float, limit: float, *, at_least: bool = False) -> TooLarge:
    allowed = f"the limit is {byte_size(limit)}" if limit else "the system would not give that much"
    return TooLarge(
        f"An exact answer would need {'more than' if at_least else 'about'} {byte_size(needed)} of memory, "
        f"and {allowed}. Use an approximate method, ask about fewer nodes, or remove arcs or states where "
        "the network is densest.",
        needed,
        limit,
    )
