"""The fields of the Learn workspace's forms."""

from PySide6.QtWidgets import QBoxLayout, QWidget

from bnstudio.document.cells import parse_number
from bnstudio.errors import Error, QueryError
from bnstudio.ui.editors.fields import LineField
from bnstudio.ui.table.fields import titled
from bnstudio.ui.widgets import row, tooltip
from bnstudio.wording import quoted


def side_by_side(*fields: QWidget) -> QBoxLayout:
    """Each under its name, with an equal share of the width."""
    layout = row(*map(titled, fields))
    for place in range(len(fields)):
        layout.setStretch(place, 1)
    return layout


class NumberField(LineField):
    """An empty field stands for the default, which its placeholder shows."""

    def __init__(self, name: str, placeholder: str, tip: str) -> None:
        super().__init__(name, placeholder)
        self.setToolTip(tooltip(tip))
        self.setAccessibleDescription(tip)

    def number(self, default: float) -> float:
        try:
            return float(parse_number(self.text())) if self.text().strip() else default
        except Error:
            raise self._refusal("a number") from None

    def whole(self) -> int | None:
        text = self.text().strip()
        if text and not (text.isdecimal() and len(text) < 10):
            raise self._refusal("a whole number")
        return int(text) if text else None

    def _refusal(self, what: str) -> QueryError:
        self.setFocus()
        return QueryError(f"{self.accessibleName()}: {quoted(self.text())} is not {what}.")
