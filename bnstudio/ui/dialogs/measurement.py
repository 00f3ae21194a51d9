"""Asks for the measured value of a node that has bins."""

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from bnstudio.document.case import typed_finding
from bnstudio.errors import Error
from bnstudio.model.findings import Finding
from bnstudio.model.node import Node
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import STRETCH, button, column, label, row


class MeasurementDialog(QDialog):
    def __init__(self, session: Session, node: Node, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._node = session, node
        self._finding: Finding | None = None
        old, unit = session.case.findings.get(node.id), node.bins.unit if node.bins else ""
        self.field = QLineEdit("" if old is None or old.number is None else f"{old.number:.15g}")
        self.field.setAccessibleName(f"{node.label} {unit}".strip())
        self.reading = label(role="hint", wrap=True)
        self._enter = button("Enter finding", self.accept, "primary")
        self._enter.setDefault(True)
        self.setWindowTitle("Value")
        self.setLayout(column(
            label(node.label, "strong", wrap=True), row(self.field, label(unit[:30])), self.reading, STRETCH,
            row(STRETCH, button("Cancel", self.reject), self._enter), spacing=10, margins=(18, 16),
        ))  # fmt: skip
        self.setMinimumSize(360, 190)
        self.field.selectAll()
        self.field.textChanged.connect(self._read)
        self.finished.connect(self.deleteLater)
        self._read()

    def _read(self) -> None:
        try:
            self._finding = typed_finding(self._node, self.field.text())
            self.reading.setText(f"State: {self._finding.states[0]}")
        except Error as error:
            self._finding = None
            self.reading.setText(str(error) if self.field.text().strip() else "Type the measured value.")
        self._enter.setEnabled(self._finding is not None)

    def accept(self) -> None:
        self._session.set_finding(self._node.id, self._finding)
        super().accept()
