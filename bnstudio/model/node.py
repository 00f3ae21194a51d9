"""A variable of the network."""

import math
from collections import Counter
from dataclasses import dataclass, field

from bnstudio.errors import ModelError, QueryError
from bnstudio.model.bins import NO_STATE, Bins
from bnstudio.model.definition import Definition
from bnstudio.wording import listed, quoted

# Ids pass through Qt's signals, which hold 32 bits.
ID_LIMIT = 2**31


def _number_in(value: object) -> float:
    """NaN unless the value is a number or spells one.

    Going through text refuses True, and keeps a single-precision 0.7 from falling below a cut at 0.7.
    """
    text = str(value)
    try:
        return math.nan if "_" in text else float(text)
    except ValueError:
        return math.nan


@dataclass(frozen=True, slots=True)
class Node:
    """`id` never changes, and `parents` holds ids, so a new name touches nothing else.

    `definition` is None for a node whose table is absent. `bins` is there if its states bin a measurement.
    `column` is the heading of the column that it was made from, if it was.

    `state_keys` tells, in memory only, which state is which from one edit to the next. Names, places and
    ids cannot: states are renamed and reordered, and a deleted node's id is given out again.
    """

    id: int
    name: str
    states: tuple[str, ...]
    parents: tuple[int, ...] = ()
    definition: Definition | None = None
    title: str = ""
    description: str = ""
    bins: Bins | None = None
    column: str = ""
    state_keys: tuple[object, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise ModelError("A node needs a name.")
        if not self.states:
            raise ModelError(f"{quoted(self.name)} needs at least one state.")
        if not all(isinstance(state, str) and state for state in self.states):
            raise ModelError(f"Every state of {quoted(self.name)} needs a name, as text.")
        if len(set(self.states)) < len(self.states):
            [(twice, _)] = Counter(self.states).most_common(1)
            raise ModelError(f"{quoted(self.name)} cannot have two states called {quoted(twice)}.")
        if len(set(self.parents)) < len(self.parents):
            raise ModelError(f"{quoted(self.name)} has the same parent twice.")
        if not isinstance(self.title, str) or not isinstance(self.description, str):
            raise ModelError(f"The title and the description of {quoted(self.name)} must be text.")
        if self.bins and not all(NO_STATE <= state < len(self.states) for state in self.bins.states):
            raise ModelError(f"The bins of {quoted(self.name)} name a state that it does not have.")
        if len(self.state_keys) != len(self.states):
            object.__setattr__(self, "state_keys", tuple([object() for _ in self.states]))

    @property
    def label(self) -> str:
        """What people see: the title, if there is one."""
        return self.title or self.name

    @property
    def is_unfinished(self) -> bool:
        """Whether its table is absent, or has a row that does not sum to one."""
        return self.definition is None or len(self.definition.unfinished_rows) > 0

    @property
    def is_settled(self) -> bool:
        """Whether its table is finished, and no guess that needs checking."""
        return self.definition is not None and not (self.is_unfinished or self.definition.needs_checking)

    def continues(self, earlier: "Node") -> bool:
        """Whether this is that node after some edits, and not another that has its id."""
        return self.name == earlier.name or not set(self.state_keys).isdisjoint(earlier.state_keys)

    def state_for(self, value: object) -> int:
        """The place of the state with this name or, if the node has bins, of the one for this number."""
        if self.bins is None or (isinstance(value, str) and value in self.states):
            return self.state_index(str(value))
        number, unit = _number_in(value), f" in {self.bins.unit}" if self.bins.unit else ""
        if not math.isfinite(number):
            raise QueryError(
                f"{quoted(self.name)} cannot be {quoted(str(value))}. Give a finite number{unit}, or one of "
                f"its states: {listed(map(quoted, self.states), most=30)}."
            )
        if (place := self.bins.state_of(number)) == NO_STATE:
            raise QueryError(f"{quoted(self.name)} has no state for {value}: that interval's was removed.")
        return place

    def state_index(self, state: str) -> int:
        try:
            return self.states.index(state)
        except ValueError:
            states = listed(map(quoted, self.states), most=30)
            raise QueryError(
                f"{quoted(self.name)} has no state {quoted(str(state))}. Its states are {states}."
            ) from None
