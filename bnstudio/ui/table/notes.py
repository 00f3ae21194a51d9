"""The reader's notes under the grid. Those that ask for a decision come first."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from bnstudio.data.dataset import Dataset
from bnstudio.data.preview import suspicions
from bnstudio.model import recipe_edits
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import button, column, empty, holding, label, row

_TALLEST = 112


class Notes(QScrollArea):
    def __init__(self, source: TableSource) -> None:
        super().__init__()
        self._source = source
        self.texts: list[str] = []
        self._lines = column(spacing=3, margins=(14, 7))
        self.setWidget(holding(self._lines, "panel"))
        self.setWidgetResizable(True)
        self.setObjectName("notes")
        self.setAccessibleName("Notes on the table")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_dataset(self, dataset: Dataset) -> None:
        doubts = suspicions(dataset)
        texts = [*doubts, *(note for note in dataset.notes if note not in doubts)]
        if texts == self.texts:
            return
        self.texts = texts
        empty(self._lines)
        stops: list[QWidget] = [self]
        for text in texts:
            line = row()
            line.addWidget(label(text[:1500], "" if text in doubts else "hint", wrap=True), 1)
            if text in doubts:
                blank = partial(self._blank, doubts[text].name, doubts[text].suspects)
                line.addWidget(offer := button("Treat as missing", blank, "link"))
                offer.setAccessibleDescription(text)
                stops.append(offer)
            self._lines.addWidget(held := holding(line))
            held.show()  # now, or the height below would leave it out
        for before, after in pairwise(stops):
            QWidget.setTabOrder(before, after)
        self.updateGeometry()

    def _blank(self, name: str, values: tuple[str, ...]) -> None:
        self._source.change(
            "Treat as missing", lambda recipe: recipe_edits.blank_values(recipe, name, values)
        )

    def sizeHint(self) -> QSize:
        return QSize(200, min(self._lines.totalHeightForWidth(self.width()) + 2, _TALLEST))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()
