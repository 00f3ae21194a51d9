"""The selected columns, which every view of the table shares and every editor acts on."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from bnstudio.document.column_edits import ColumnEdit, for_columns
from bnstudio.ui.table.source import TableSource

if TYPE_CHECKING:
    from bnstudio.data.column import Column


class ColumnSelection(QObject):
    """Not Qt's selection model, which visits each of a million cells to tell whether a column is selected."""

    picked = Signal()

    def __init__(self, source: TableSource, parent: QObject) -> None:
        super().__init__(parent)
        self.source = source
        self.places: set[int] = set()
        self.current = self._anchor = 0
        self._headings: tuple[str, ...] = ()

    @property
    def columns(self) -> list["Column"]:
        dataset = self.source.latest
        return [] if dataset is None else [dataset.columns[place] for place in sorted(self.places)]

    def follow_table(self) -> None:
        """Keep the columns that are still there, or else take the first that is used."""
        dataset = self.source.latest
        headings = () if dataset is None else dataset.table.headings
        if dataset is not None and headings != self._headings:
            chosen = {self._headings[place] for place in self.places}
            first = next((place for place, c in enumerate(dataset.columns) if c.recipe.is_node), 0)
            self.places = {place for place, heading in enumerate(headings) if heading in chosen} or {first}
            self._headings, self.current = headings, min(self.places)
            self._anchor = self.current

    def pick(self, place: int, modifiers: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> None:
        self.current = place
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            self.places = set(range(min(place, self._anchor), max(place, self._anchor) + 1))
        else:
            adding = modifiers & Qt.KeyboardModifier.ControlModifier
            self.places, self._anchor = (adding and self.places ^ {place}) or {place}, place
        self.picked.emit()

    def pick_all(self) -> None:
        self.places = set(range(len(self._headings)))
        self.picked.emit()

    def edit(self, label: str, edit: ColumnEdit) -> None:
        if not self.source.is_reading:
            self.source.change(label, lambda recipe: for_columns(recipe, self.places, edit))
