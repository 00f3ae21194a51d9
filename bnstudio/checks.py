"""Checks of a caller's choices, in sentences."""

import math
from collections.abc import Collection
from numbers import Integral, Real

from bnstudio.errors import QueryError
from bnstudio.wording import listed, quoted, suggestion


def check_number(value: object, what: str) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise QueryError(f"{what} must be a finite number, 0 or more, not {value!r}.")


def check_whole(value: object, least: int, what: str, most: int | None = None) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise QueryError(f"{what} must be a whole number, {least} or more, not {value!r}.")
    if most is not None and int(value) > most:
        raise QueryError(f"{what} can be at most {most:,}, not {int(value):,}.")


def check_share(value: object, what: str) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise QueryError(f"{what} must be above 0 and below 1, not {value!r}.")


def check_choice(value: object, choices: Collection[str], noun: str) -> None:
    if not isinstance(value, str) or value not in choices:
        hint = suggestion(str(value), choices)
        raise QueryError(f"There is no {noun} {quoted(str(value))}.{hint} The choices are {listed(choices)}.")
