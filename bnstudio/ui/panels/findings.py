"""The findings of the case at hand."""

import contextlib
from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget

from bnstudio.document.case import Case, typed_finding
from bnstudio.errors import Error
from bnstudio.model.findings import Finding, Kind
from bnstudio.ui import theme
from bnstudio.ui.commands.finding_menu import ask_for_value
from bnstudio.ui.search_field import SearchField, node_choices
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import STRETCH, button, column, label, row, tooltip

_MOST_ROWS = 10


class FindingsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.search = SearchField(
            "Add a finding…", lambda: list(self._choices()), lambda choice: self._add(*choice)
        )
        self.clear = button("Clear", self.retract_all, "link", "Retract every finding")
        # Undo is for the model, so the way back is offered here, until the next change.
        self._retracted = Case()
        self.put_back = button("Put them back", lambda: session.set_case(self._retracted), "link")
        self._hint = label(
            "Click a state on the canvas to observe it, or Shift-click to rule it out.", "hint", wrap=True
        )
        self.list = QTreeWidget()
        self.list.setAccessibleName("Findings")
        self.list.setProperty("role", "bare")
        self.list.setColumnCount(3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setIconSize(QSize(14, 14))
        self.list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(20)
        header.setMaximumSectionSize(400)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(2, 26)
        heading = label("Findings", "heading")
        heading.setMinimumHeight(22)  # as tall as the links, so that nothing jumps when one appears
        top = row(heading, STRETCH, self.clear, self.put_back)
        self.setLayout(column(top, self.search, self._hint, self.list))
        self.list.itemClicked.connect(self._clicked)
        self.list.itemActivated.connect(lambda item: self._clicked(item, 0))
        session.question_changed.connect(self._refresh)
        self._refresh()

    def retract_all(self) -> None:
        case = self._session.case
        self._session.set_case(Case(target=case.target))
        self._retracted = case
        self.put_back.show()

    def _choices(self) -> Iterator[tuple[str, tuple[int, Finding | None], str]]:
        """A choice without a finding asks for a measurement."""
        network, words = self._session.network, self.search.text().replace("=", " ").replace(":", " ").split()
        for text, key in node_choices(network):
            node = network.by_id[key]
            # In “CA 125” the number is part of the name; in “CA 125 40” the last one is not.
            if node.bins and len(words) > 1 and words.count(words[-1]) > text.split().count(words[-1]):
                with contextlib.suppress(Error):
                    if (typed := typed_finding(node, words[-1])).number is not None:
                        yield f"{text}: {typed.text}", (key, typed), f"{node.name} {words[-1]}"
            if node.bins:
                unit = f" in {node.bins.unit}" if node.bins.unit else ""
                yield f"{text}: enter a value{unit}…", (key, None), node.name
            for state in node.states:
                yield f"{text}: {state}", (key, Finding(Kind.OBSERVED, (state,))), node.name

    def _add(self, node_id: int, finding: Finding | None) -> None:
        if finding:
            self._session.set_finding(node_id, finding)
        else:
            ask_for_value(self._session, self._session.network.by_id[node_id], self.window())

    def _refresh(self) -> None:
        findings, by_id = self._session.case.findings, self._session.network.by_id
        while self.list.topLevelItemCount() > len(findings):
            self.list.takeTopLevelItem(self.list.topLevelItemCount() - 1)
        for index, (key, finding) in enumerate(findings.items()):
            item = self.list.topLevelItem(index) or self._new_row()
            for place, text in enumerate((by_id[key].label, finding.text)):
                item.setText(place, text)
                item.setToolTip(place, tooltip(f"{by_id[key].label}: {finding.text}"))
        self.list.setColumnWidth(1, min(self.list.sizeHintForColumn(1) + 4, 180))
        self.list.setFixedHeight(min(len(findings), _MOST_ROWS) * max(self.list.sizeHintForRow(0), 0) + 6)
        self.list.setVisible(bool(findings))
        self.clear.setVisible(bool(findings))
        self._hint.setVisible(not findings)
        self.put_back.hide()

    def _new_row(self) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.list)
        item.setFont(1, theme.font(13, bold=True))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setIcon(2, theme.icon("close"))
        item.setToolTip(2, "Retract")
        return item

    def _clicked(self, item: QTreeWidgetItem, place: int) -> None:
        if (index := self.list.indexOfTopLevelItem(item)) >= 0:
            key = list(self._session.case.findings)[index]
            self._session.set_finding(key, None) if place == 2 else self._session.reveal(key)

    def edit_delete(self) -> None:
        if item := self.list.currentItem():
            self._clicked(item, 2)
