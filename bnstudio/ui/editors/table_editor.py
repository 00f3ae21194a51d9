"""The table editor: the grid, the choice of unit, and help with unfinished rows."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame

from bnstudio.document.cells import Unit
from bnstudio.model import edits, row_edits
from bnstudio.model.table import FINISHED_WITHIN, Table
from bnstudio.ui.editors.table_view import TableView
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import STRETCH, ElidedLabel, button, column, holding, label, literal, row, tooltip
from bnstudio.wording import counted

if TYPE_CHECKING:
    from bnstudio.ui.editors.row_plot import RowPlot


class TableEditor(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view = TableView(session)
        self._title, self._hint = ElidedLabel("strong"), label(role="hint", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice, self._refusal = ElidedLabel("hint"), label(role="error", wrap=True)
        self.unit = QComboBox()
        self.unit.setAccessibleName("Show the table as")
        self.unit.addItems([unit.value for unit in Unit])
        self.normalise = button("Normalise", self._normalise, tip="Scale the row so that it sums to one")
        self.complement = button("Complement", self._complement)
        self.confirm = button("Confirm", self._confirm, tip="These numbers are right as they stand")
        self._create = button("Create a table", self._create_table)
        self.plotting = button("Plot", self._show_plot, tip="Prior, likelihood and posterior of the cell")
        self.plotting.setCheckable(True)
        self.plotting.setChecked(True)
        self.plot: RowPlot | None = None
        tools = row(
            self._title, 6, self.notice, self.normalise, self.complement, self.confirm, STRETCH,
            self.plotting, self.unit,
        )  # fmt: skip
        self._grid_and_plot = row(spacing=14)
        self._grid_and_plot.addWidget(self.view, 3)
        self._body = holding(column(tools, self._grid_and_plot, self._refusal, spacing=8))
        self._empty = holding(column(STRETCH, self._hint, row(STRETCH, self._create, STRETCH), STRETCH))
        self.setObjectName("panel")
        self.setLayout(column(self._body, self._empty, margins=(14, 10)))
        self.setMinimumHeight(150)
        self.setFocusProxy(self.view)
        self.unit.currentIndexChanged.connect(self._refresh)
        self.view.cells.refused.connect(self._show_refusal)
        self.view.selectionModel().currentChanged.connect(self._offer_help)
        session.selection_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        node, cells = self._session.current_node, self.view.cells
        cells.show(node, Unit(self.unit.currentText()))
        self._show_refusal("")
        self._body.setVisible(cells.table is not None)
        self._empty.setVisible(cells.table is None)
        self._create.setVisible(node is not None)
        self._hint.setText(
            f"{node.label} has no table yet." if node else "Select a node to type its probabilities here."
        )
        if node and cells.table:
            self._title.setText(node.label)
            if not self.view.currentIndex().isValid():
                self.view.go_to(0, 0)
            self.view.refresh()
            self._offer_help()

    def _show_refusal(self, text: str) -> None:
        self._refusal.setText(text)
        self._refusal.setVisible(bool(text))

    def _rows_to_mend(self) -> list[int]:
        """The selected rows that are unfinished, or else all unfinished ones."""
        table = self.view.cells.table
        unfinished = table.unfinished_rows if table else np.empty(0, np.intp)
        if len(unfinished) and len(chosen := unfinished[self.view.selected()[unfinished].any(axis=1)]):
            unfinished = chosen
        return list(unfinished.tolist())

    def _column_to_complement(self) -> int | None:
        """One that can take the rest: the cursor's, or else the last, and if possible not one just typed."""
        cells, here, rows = self.view.cells, self.view.currentIndex(), self._rows_to_mend()
        part = cells.rows[rows]
        fitting = np.flatnonzero((part.sum(axis=1, keepdims=True) - part <= 1 + FINISHED_WITHIN).all(axis=0))
        typed = cells.last_typed[1] if cells.last_typed[0] in rows else None
        pointed = here.column() if here.row() in rows else None
        return max(fitting.tolist(), key=lambda c: (c != typed, c == pointed, c), default=None)

    def _offer_help(self) -> None:
        node, table = self.view.cells.node, self.view.cells.table
        if not (node and table):
            return
        self._show_plot()
        unfinished = len(table.unfinished_rows)
        self.normalise.setVisible(unfinished > 0)
        rest = self._column_to_complement() if unfinished else None
        self.complement.setVisible(rest is not None)
        self.confirm.setVisible(table.needs_checking and not unfinished)
        if rest is not None:
            state = node.states[rest]
            self.complement.setText(literal(f"Complement “{state[:20]}”"))
            self.complement.setToolTip(tooltip(f"Give “{state}” whatever the other states leave of the row"))
        if unfinished:
            self.notice.setText(f"{counted(unfinished, 'row')} unfinished")
        elif table.needs_checking and self.view.cells.unit is Unit.COUNTS:
            self.notice.setText("Some counts may be missing. Type them, or")
        elif table.needs_checking:
            self.notice.setText("These numbers are a guess. Type yours, or")
        else:
            self.notice.setText(
                "In brackets: the 95 % credible interval" if self.view.cells.shows_cases else ""
            )

    def _show_plot(self) -> None:
        cells, here = self.view.cells, self.view.currentIndex()
        is_counted = cells.table is not None and cells.table.cases is not None
        wanted = is_counted and self.plotting.isChecked()
        self.plotting.setVisible(is_counted)
        if wanted and not self.plot:
            from bnstudio.ui.editors.row_plot import RowPlot

            self.plot = RowPlot()
            self._grid_and_plot.addWidget(self.plot, 2)
        if self.plot:
            self.plot.setVisible(wanted)
            if wanted and cells.node and cells.table and 0 <= here.column() < len(cells.node.states):
                self.plot.show_cell(cells.table, here.row(), here.column(), cells.node.states[here.column()])

    def _normalise(self) -> None:
        self.view.cells.change("Normalise", lambda table: row_edits.normalise(table, self._rows_to_mend()))

    def _complement(self) -> None:
        rows, state = self._rows_to_mend(), self._column_to_complement()
        if state is not None:
            self.view.cells.change("Complement", lambda table: row_edits.complement(table, rows, state))

    def _confirm(self) -> None:
        self.view.cells.change("Confirm table", Table.confirmed)

    def _create_table(self) -> None:
        if node := self._session.current_node:
            self._session.edit_network(
                "Create table", lambda n: edits.set_definition(n, node.id, Table.uniform(n.table_shape(node)))
            )
