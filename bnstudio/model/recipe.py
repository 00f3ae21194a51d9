"""Every choice made in reading a table, as a value that can be saved and replayed. It holds no rows.

`recipe_edits` has the changes that a user can make.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Literal

from bnstudio.errors import ModelError
from bnstudio.model.bins import Bins
from bnstudio.wording import quoted, suggestion

Kind = Literal["categories", "measurement"]
Role = Literal["used", "outcome", "interventions", "left out"]
Reason = Literal["", "identifier", "date", "free text", "too many values", "empty", "not in the recipe"]
Method = Literal["automatic", "quantiles", "equal width", "given", "outcome"]
Header = int | Literal["auto"] | None
Pairs = tuple[tuple[str, str], ...]

AUTO: Final = "auto"
MISSING_MARKERS = ("?", "*", "NA", "N/A", "NaN")
MOST_BINS = 100
_DISPLACED: dict[Role, Role] = {"outcome": "used", "interventions": "left out"}


@dataclass(frozen=True, slots=True)
class Source:
    """A file, and what the user chose for it. What is None, or AUTO, is worked out from the file.

    `header` is the line of the column names, counted from 1, or None where the file has no such line.
    `study` is the file's value in the study column; without one, the file's name serves.
    """

    path: str
    sheet: str | None = None
    header: Header = AUTO
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    study: str = ""

    def __post_init__(self) -> None:
        if self.header not in (AUTO, None) and (type(self.header) is not int or self.header < 1):
            raise ModelError(f"The header row is a line's number, counted from 1, and not {self.header!r}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise ModelError(f"A separator is one character, and no quote or line end: {self.separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise ModelError(f"The decimal mark is a point or a comma, and not {self.decimal!r}.")


@dataclass(frozen=True, slots=True)
class Binning:
    """How a measurement becomes states.

    "outcome" is Fayyad and Irani's MDL, and so is "automatic" when there is an outcome. Both give `count`
    quantile bins when there is none, or when MDL accepts no cut. `cuts` are the user's for "given";
    otherwise they are those last worked out from the data, and None asks for that to be done.
    """

    method: Method = "automatic"
    count: int = 3
    cuts: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        if not 2 <= self.count <= MOST_BINS or len(self.cuts or ()) >= MOST_BINS:
            raise ModelError(f"A measurement can be cut into 2 to {MOST_BINS} bins.")
        if self.cuts is not None:
            Bins.in_order(self.cuts)
        elif self.method == "given":
            raise ModelError("Binning by given cut points needs the cut points.")

    @property
    def follows_outcome(self) -> bool:
        return self.method in ("automatic", "outcome")


@dataclass(frozen=True, slots=True)
class ColumnRecipe:
    """What becomes of the column headed `heading`: a node called `name`.

    `reason` says why the reader left it out, and is empty if the user did. `blanks` are values to take as
    missing. `labels` pairs values with what to call them; values with one label are merged, and a value
    with none is its own state. `states` is the order of the states.

    Against an existing network, `node` names the node that the column is for, if `name` does not, and
    `matches` pairs labelled values with states of that node.
    """

    heading: str
    name: str
    kind: Kind = "categories"
    role: Role = "used"
    reason: Reason = ""
    states: tuple[str, ...] = ()
    labels: Pairs = ()
    blanks: tuple[str, ...] = ()
    positive: str = ""
    unit: str = ""
    binning: Binning = Binning()
    node: str = ""
    matches: Pairs = ()

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ModelError(f"The column {quoted(self.heading)} needs a name.")
        if not all(self.states) or not all(label for _, label in self.labels):
            raise ModelError(f"Every state of {quoted(self.name)} needs a name.")
        if len(set(self.states)) < len(self.states):
            raise ModelError(f"{quoted(self.name)} cannot have two states of one name.")

    @property
    def is_node(self) -> bool:
        return self.role in ("used", "outcome")


@dataclass(frozen=True)
class Recipe:
    """`sources` is empty for a data frame. Several are appended, and `study_column` heads their names.

    An empty cell is always missing; `missing` lists the other markers. `absent` keeps the choices for
    columns that an earlier file had and these lack, for the next replay.
    """

    sources: tuple[Source, ...] = ()
    missing: tuple[str, ...] = MISSING_MARKERS
    columns: tuple[ColumnRecipe, ...] = ()
    study_column: str = "Study"
    absent: tuple[ColumnRecipe, ...] = ()

    def __post_init__(self) -> None:
        for names in ([c.name for c in self.columns], [c.heading for c in self.columns]):
            if len(set(names)) < len(names):
                raise ModelError(f"Two columns are called {quoted(Counter(names).most_common(1)[0][0])}.")
        for role in ("outcome", "interventions"):
            if sum(column.role == role for column in self.columns) > 1:
                raise ModelError(f"Only one column can be the {role}.")

    @cached_property
    def _places(self) -> dict[str, int]:
        return {column.name: place for place, column in enumerate(self.columns)}

    @property
    def every_column(self) -> tuple[ColumnRecipe, ...]:
        """The absent ones too, but for a name or a role that a present one has taken since."""
        roles = {column.role for column in self.columns} & {"outcome", "interventions"}
        waiting = (column for column in self.absent if column.name not in self._places)
        return (
            *self.columns,
            *(replace(c, role=_DISPLACED[c.role]) if c.role in roles else c for c in waiting),
        )

    def place(self, name: str) -> int:
        """Of the column with exactly that name."""
        if name not in self._places:
            raise ModelError(
                f"The table has no column called {quoted(name)}.{suggestion(name, self._places)}"
            )
        return self._places[name]

    def column(self, name: str) -> ColumnRecipe:
        return self.columns[self.place(name)]

    @property
    def outcome(self) -> ColumnRecipe | None:
        return next((column for column in self.columns if column.role == "outcome"), None)

    @property
    def interventions(self) -> ColumnRecipe | None:
        return next((column for column in self.columns if column.role == "interventions"), None)
