"""One node's table as a Qt model. It reads the session's value, and sends edits back."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from bnstudio.document.cells import Unit, format_cell, parse_cell, short_count
from bnstudio.errors import ModelError
from bnstudio.model import edits, row_edits
from bnstudio.model.definition import Array
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.table import FINISHED_WITHIN, Table
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import tooltip
from bnstudio.wording import percent

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class TableModel(QAbstractTableModel):
    """A column for each state, and a last one with the row's sum or its number of cases."""

    refused = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.network = Network()
        self.node: Node | None = None
        self.table: Table | None = None
        self.unit = Unit.PROBABILITIES
        self.rows: Array = np.empty((0, 0))
        self.cases: Array = np.empty(0)
        self.last_typed = (-1, -1)
        self._outline: object = None

    @property
    def shows_cases(self) -> bool:
        return self.unit is Unit.COUNTS or (self.table is not None and self.table.cases is not None)

    def show(self, node: Node | None, unit: Unit) -> None:
        """The cursor stays where it is unless the table's shape changes."""
        table = node.definition if node and isinstance(node.definition, Table) else None
        outline = node and table and (node.id, node.parents, table.shape)
        if reshaped := outline != self._outline:
            self.beginResetModel()
            self.last_typed = (-1, -1)
        self.network, self.node, self.table, self.unit, self._outline = (
            self._session.network,
            node,
            table,
            unit,
            outline,
        )
        self.rows, self.cases = (table.rows, table.row_cases) if table else (np.empty((0, 0)), np.empty(0))
        if reshaped:
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() or not self.table else self.rows.shape[1] + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() < self.rows.shape[1] else Qt.ItemFlag.NoItemFlags

    def is_finished(self, row: int) -> bool:
        return bool(abs(self.rows[row].sum() - 1) <= FINISHED_WITHIN)

    def text(self, row: int, column: int, *, exact: bool = False) -> str:
        if column == self.rows.shape[1]:
            return self._summary(row)
        value = float(self.rows[row, column])
        if self.unit is Unit.COUNTS:
            return format_cell(value * self.cases[row], self.unit) if self.cases[row] else ""
        return format_cell(value, self.unit, exact=exact)

    def _summary(self, row: int) -> str:
        if self.table and self.shows_cases and self.is_finished(row):
            cases = float(row_edits.observed_counts(self.table, row).sum())
            return f"{short_count(cases)} case{'' if round(cases, 6) == 1 else 's'}" if cases else "no cases"
        total = float(self.rows[row].sum()) * (100 if self.unit is Unit.PERCENTAGES else 1)
        return f"{total:.9g}" if self.is_finished(row) else f"sums to {total:.10g}"

    def detail(self, row: int, column: int) -> str:
        """A cell's second line: its probability where counts are shown, and its credible interval."""
        if column == self.rows.shape[1]:
            prior = float(self.table.prior_counts(row).sum()) if self.table else 0.0
            return f"and a prior of {short_count(prior)}" if prior else ""
        value, cases = float(self.rows[row, column]), float(self.cases[row])
        interval = row_edits.credible_interval(value * cases, cases) if cases else None
        span = f"({percent(interval[0])} to {percent(interval[1])} %)" if interval else ""
        return f"{percent(value)} % {span}".strip() if self.unit is Unit.COUNTS else span

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return self.text(index.row(), index.column(), exact=role == Qt.ItemDataRole.EditRole)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if self.node and role == Qt.ItemDataRole.ToolTipRole and orientation == Qt.Orientation.Vertical:
            pairs = zip(self.node.parents, self.network.row_states(self.node, section), strict=True)
            return tooltip("\n".join(f"{self.network.by_id[key].label}: {state}" for key, state in pairs))
        if role != Qt.ItemDataRole.DisplayRole or not self.node:
            return None
        if orientation == Qt.Orientation.Vertical:
            return ", ".join(self.network.row_states(self.node, section))
        states = self.node.states
        return states[section] if section < len(states) else "Cases" if self.shows_cases else "Sum"

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        def changes() -> Array:
            typed = np.full(self.rows.shape, np.nan)
            typed[index.row(), index.column()] = parse_cell(value, self.unit)
            return typed

        self.last_typed = (index.row(), index.column())
        return self.set_cells("Type in table", changes)

    def numbers(self) -> Array:
        """What `set_cells` takes: counts or probabilities."""
        return row_edits.counts(self.table) if self.table and self.unit is Unit.COUNTS else self.rows

    def set_cells(self, label: str, changes: Callable[[], Array]) -> bool:
        setter = row_edits.set_counts if self.unit is Unit.COUNTS else row_edits.set_probabilities
        return self.change(label, lambda table: setter(table, changes()))

    def change(self, label: str, edit: Callable[[Table], Table]) -> bool:
        if not (self.node and self.table):
            return False
        try:
            table, node_id = edit(self.table), self.node.id
        except ModelError as error:
            self.refused.emit(str(error))
            return False
        return self._session.edit_network(
            label, lambda network: edits.set_definition(network, node_id, table)
        )
