"""The fields of the forms in the Learn and Sample workspaces."""

import re

from PySide6.QtWidgets import QBoxLayout, QWidget

from bnstudio.document.cells import parse_amount, parse_number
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

    def whole(self, digits: int = 9) -> int | None:
        """Thousands may be set apart by commas or spaces."""
        text = self.text().strip()
        if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", text):
            text = re.sub("[, ]", "", text)
        if text and not (text.isdecimal() and len(text) <= digits):
            raise self._refusal(
                f"a whole number of up to {digits} digits" if text.isdecimal() else "a whole number"
            )
        return int(text) if text else None

    def count(self, default: int) -> int:
        if (number := self.whole(digits=12)) == 0:
            raise self._refusal("1 or more")
        return number or default

    def positive(self, default: float) -> float:
        if (number := self.number(default)) <= 0:
            raise self._refusal("more than 0")
        return number

    def share(self, default_percent: float) -> float:
        """From 0 to below 1, typed as a percentage with or without the sign."""
        number = self.number(default_percent) / (1 if "%" in self.text() else 100)
        if not 0 <= number < 1:
            raise self._refusal("a percentage from 0 to below 100")
        return number

    def amount(self) -> float:
        """A number that may run to thousands, where a comma could be misread. Empty is 0."""
        return float(parse_amount(self.text().replace("−", "-"))) if self.text().strip() else 0.0

    def _refusal(self, what: str) -> QueryError:
        self.setFocus()
        return QueryError(f"{self.accessibleName()}: {quoted(self.text())} is not {what}.")
