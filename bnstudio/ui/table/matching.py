"""Which column feeds each node of the network, and which value is which state."""

from functools import partial

from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from bnstudio.data.dataset import Dataset
from bnstudio.data.matching import MatchReport, match_report
from bnstudio.data.preview import Pairing, pairings
from bnstudio.document.column_edits import release
from bnstudio.model import recipe_edits
from bnstudio.model.network import Network
from bnstudio.model.recipe import Recipe
from bnstudio.ui import theme
from bnstudio.ui.session import Session
from bnstudio.ui.table.fields import Choice, titled
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import STRETCH, ElidedLabel, column, empty, holding, label, row, tooltip
from bnstudio.wording import amount, counted, listed, quoted

_MOST_VALUES = 40


class NodeMatch(QFrame):
    """The column and the values of one node."""

    def __init__(self, session: Session, source: TableSource) -> None:
        super().__init__()
        self._session, self._source = session, source
        self._node = self._column = ""
        self._pairings: dict[str, Pairing] = {}
        self.states: dict[str, Choice] = {}
        self._title, self.hint = label(role="strong", wrap=True), label(role="status", wrap=True)
        self.column = Choice("Column", self._match_column)
        self._values, self._heading = column(spacing=4), label("Which value is which state", "heading")
        self.setObjectName("panel")
        self.setLayout(column(
            self._title, titled(self.column), self._heading, self._values, self.hint, STRETCH,
            spacing=8, margins=(14, 10),
        ))  # fmt: skip

    def show_node(self, dataset: Dataset, network: Network, name: str, report: MatchReport) -> None:
        node, fed_by = network.node(name), report.columns.get(name, "")
        self._title.setText(node.label)
        self.column.show_options([("No column", ""), *((each, each) for each in dataset.names)], fed_by)
        if (name, fed_by) != (self._node, self._column):
            self._node, self._column = name, fed_by
            self._list_values([])
        strangers = report.unmatched.get(name, ())

        def show(found: list[Pairing]) -> None:
            self._list_values(found[:_MOST_VALUES])
            for value, choice in self.states.items():
                options = [*((state, state) for state in node.states), ("Treat as missing", "")]
                choice.show_options(options, self._pairings[value].state)
            more = len(found) - _MOST_VALUES
            if not fed_by:
                self.hint.setText("Without a column, this node is unobserved in every row.")
            elif more > 0:
                self.hint.setText(f"The column has {amount(more)} more different values.")
            elif strangers and not found:
                self.hint.setText(f"No state is left for numbers such as {strangers[0].value}.")
            else:
                self.hint.setText("Numbers go into the node's own intervals." if node.bins else "")

        self._session.jobs.run(
            "pairing", "", lambda _: pairings(dataset.column(fed_by), node, strangers) if fed_by else [],
            show, self._session.report, patience=0.05,
        )  # fmt: skip

    def _list_values(self, found: list[Pairing]) -> None:
        """While the values are the same, none changes its place under the user's hand."""
        self._pairings = {pairing.value: pairing for pairing in found}
        self._heading.setVisible(bool(found))
        if self._pairings.keys() == self.states.keys():
            return
        empty(self._values)
        self.states, before = {}, self.column
        for pairing in found:
            name = ElidedLabel()
            name.setText(pairing.value)
            name.setFixedWidth(100)
            name.setToolTip(tooltip(f"{pairing.value} ({counted(pairing.rows, 'row')})"))
            choice = Choice(
                f"State for {pairing.value}", partial(self._match_value, pairing.value), "Choose…"
            )
            self.states[pairing.value] = choice
            self._values.addWidget(holding(row(name, choice)))
            QFrame.setTabOrder(before, choice)
            before = choice

    def _match_column(self, name: str) -> None:
        if name:
            self._source.change("Match column", lambda r: recipe_edits.match_column(r, name, self._node))
        else:
            self._source.change("Match column", lambda recipe: release(recipe, self._column))

    def _match_value(self, value: str, state: str) -> None:
        def match(recipe: Recipe) -> Recipe:
            recipe = recipe_edits.match_value(recipe, self._column, value, state)
            return recipe_edits.blank_values(recipe, self._column, self._pairings[value].texts, not state)

        self._source.change("Match value", match)


class MatchList(QFrame):
    def __init__(self, session: Session, source: TableSource) -> None:
        super().__init__()
        self._session, self._source = session, source
        self._matched: tuple[Dataset, Network, MatchReport] | None = None
        self._names: list[str] = []
        self.detail = NodeMatch(session, source)
        self.summary = label(role="hint", wrap=True)
        self.list = QTreeWidget()
        self.list.setAccessibleName("Nodes and their columns")
        self.list.setProperty("role", "sheet")
        self.list.setHeaderLabels(["Node", "Column", "Match"])
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setLayout(column(self.list, holding(row(self.summary, margins=(14, 7)), "notes"), spacing=0))
        self.setFocusProxy(self.list)
        self.list.currentItemChanged.connect(self._show_detail)

    def refresh(self) -> None:
        dataset, network = self._source.latest, self._session.network
        if dataset is None or (self._matched and self._matched[0] is dataset and self._matched[1] is network):
            return
        self._session.jobs.run(
            "matching", "Matching the columns", lambda _: match_report(dataset, network),
            partial(self._show_report, dataset, network), self._session.report, patience=0.05,
        )  # fmt: skip

    def _show_report(self, dataset: Dataset, network: Network, report: MatchReport) -> None:
        current = self._current_name()
        self._matched = dataset, network, report
        self._names = sorted(
            network.names, key=lambda name: (name not in report.unmatched, name in report.columns)
        )
        self.list.blockSignals(True)
        self.list.clear()
        for name in self._names:
            strangers = report.unmatched.get(name, ())
            if strangers:
                status = f"No state for {listed((quoted(each.value) for each in strangers), 3)}"
            else:
                status = "Matched" if name in report.columns else "No column"
            item = QTreeWidgetItem(
                self.list, [network.node(name).label, report.columns.get(name, "–"), status]
            )
            item.setToolTip(2, tooltip(status))
            if strangers or name not in report.columns:
                item.setFont(2, theme.font(13, bold=True))
        place = self._names.index(current) if current in self._names else 0
        self.list.setCurrentIndex(self.list.model().index(place, 0))
        self.list.blockSignals(False)
        whole = len(report.columns) - len(report.unmatched)
        unused = f" No node takes {listed(map(quoted, report.unused), 6)}." if report.unused else ""
        self.summary.setText(f"{amount(whole)} of {counted(len(self._names), 'node')} matched.{unused}")
        self._show_detail()

    def _current_name(self) -> str | None:
        here = self.list.currentIndex()
        return self._names[here.row()] if here.isValid() else None

    def _show_detail(self) -> None:
        if self._matched and (name := self._current_name()):
            dataset, network, report = self._matched
            self.detail.show_node(dataset, network, name, report)
