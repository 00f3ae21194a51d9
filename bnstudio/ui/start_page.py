"""The start page: recent files, the examples, and a blank network."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton

from bnstudio.document.recent import recent_files
from bnstudio.formats.examples import EXAMPLES, example_path
from bnstudio.ui import theme
from bnstudio.ui.widgets import STRETCH, ElidedLabel, button, column, empty, holding, label, row, scrolling


def _card(title: str, summary: str, pressed: Callable[[], object]) -> QPushButton:
    card = button("", pressed, "card", summary)
    card.setAccessibleName(title)
    card.setAccessibleDescription(summary)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    card.setAutoDefault(True)
    card.setFixedHeight(64)
    heading, detail = ElidedLabel("strong"), ElidedLabel("hint")
    heading.setText(title)
    detail.setText(summary)
    card.setLayout(column(heading, detail, spacing=2, margins=(14, 11)))
    return card


def _grid(cards: list[QPushButton]) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(10)
    for index, card in enumerate(cards):
        grid.addWidget(card, *divmod(index, 2))
    for place in range(2):
        grid.setColumnStretch(place, 1)
    return grid


class StartPage(QFrame):
    def __init__(
        self,
        new: Callable[[], object],
        browse: Callable[[], object],
        learn: Callable[[], object],
        open_file: Callable[[Path], object],
    ) -> None:
        super().__init__()
        self._open_file = open_file
        logo = QLabel()
        logo.setPixmap(theme.icon("bnstudio").pixmap(52, 52))
        names = column(
            label("BN Studio", "figure"),
            label("Draw a Bayesian network or learn one from data, and see exact beliefs.", "hint"),
            spacing=0,
        )
        self.new, self._recent = button("New network", new, "primary"), column()
        self._browse = button("Open a file…", browse)
        self.learn = button("Learn from a spreadsheet…", learn)
        for each in (self.new, self.learn, self._browse):
            each.setAutoDefault(True)
        self.examples = {
            example.name: _card(
                example.title, example.summary, partial(open_file, example_path(example.name) or Path())
            )
            for example in EXAMPLES
        }
        content = holding(column(
            STRETCH, row(logo, 6, names, STRETCH), 14,
            row(self.new, self.learn, self._browse, 4, label("or drop one here", "hint"), STRETCH),
            16, self._recent, label("Examples", "heading"), _grid(list(self.examples.values())),
            STRETCH, STRETCH, margins=(20, 24),
        ))  # fmt: skip
        content.setMaximumWidth(780)
        centred = row(STRETCH, content, STRETCH)
        centred.setStretch(1, 100)
        self.setLayout(column(scrolling(holding(centred, "start"))))
        self.setFocusProxy(self.new)

    def refresh(self) -> None:
        empty(self._recent)
        if paths := recent_files()[:6]:
            self._recent.addWidget(label("Recent", "heading"))
            cards = [_card(path.name, str(path.parent), partial(self._open_file, path)) for path in paths]
            self._recent.addLayout(_grid(cards))
            self._recent.addSpacing(16)
            for before, after in pairwise([self._browse, *cards]):
                self.setTabOrder(before, after)
