"""The intervals that turn a measurement into a node's states."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bnstudio.errors import ModelError

NO_STATE = -1


@dataclass(frozen=True, slots=True)
class Bins:
    """Interval `i` runs from `cuts[i - 1]` up to, but without, `cuts[i]`; the outer two have no end.

    `states[i]` is the place of the state that interval `i` belongs to, so that states can be reordered
    and merged. It is NO_STATE once that state has been removed.
    """

    cuts: tuple[float, ...]
    states: tuple[int, ...]
    unit: str = ""

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, self.cuts)) or any(a >= b for a, b in pairwise(self.cuts)):
            raise ModelError("Cut points must be finite numbers, each larger than the one before.")
        if len(self.states) != len(self.cuts) + 1:
            raise ModelError("Bins need one more state than they have cut points.")

    @classmethod
    def in_order(cls, cuts: Sequence[float], unit: str = "") -> "Bins":
        """A state for each interval, lowest first."""
        return cls(tuple(map(float, cuts)), tuple(range(len(cuts) + 1)), unit)

    def interval_names(self) -> tuple[str, ...]:
        """
        >>> Bins.in_order([50, 62.5]).interval_names()
        ('<50', '50 to <62.5', '≥62.5')
        """
        cuts = [repr(cut + 0.0).removesuffix(".0") for cut in self.cuts]
        if not cuts:
            return ("any",)
        return (f"<{cuts[0]}", *(f"{low} to <{high}" for low, high in pairwise(cuts)), f"≥{cuts[-1]}")

    def state_of(self, number: float) -> int:
        return self.states[bisect_right(self.cuts, number)]

    def regrouped(self, groups: Sequence[Sequence[int]]) -> "Bins":
        """After a change of states, each of which is made of a group of the old ones."""
        place_now = {old: new for new, group in enumerate(groups) for old in group}
        return replace(self, states=tuple(place_now.get(state, NO_STATE) for state in self.states))
