"""Puts the Learn workspace together, and carries out its commands."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from bnstudio.kernels.loader import CASES, COUNTING, STRUCTURE
from bnstudio.ui.dialogs import prompts
from bnstudio.ui.learn.graph_page import PROPOSAL, TEST, GraphPage
from bnstudio.ui.learn.graph_work import GraphWork
from bnstudio.ui.learn.panel import GRAPH, TABLES, LearnPanel
from bnstudio.ui.learn.predicting import predict
from bnstudio.ui.session import Session
from bnstudio.ui.table.page import MATCHING, TablePage
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.views import GRAPH_VIEW, NETWORK_VIEW, TABLE_VIEW
from bnstudio.ui.widgets import finish_typing


class LearnWorkspace(QObject):
    """`show_view` brings one of the workspace's views to the front."""

    def __init__(
        self,
        session: Session,
        show_view: Callable[[str], object],
        fit_canvas: Callable[[], object],
        browse: Callable[[], object],
    ) -> None:
        super().__init__(session)
        self._session, self._show_view = session, show_view
        self.source = TableSource(session)
        self.work = GraphWork(session, self.source)
        self.panel = LearnPanel(session, self.source, self.work, self._press, self.predict, browse)
        self.table, self.graph = (
            TablePage(session, self.source),
            GraphPage(session, self.source, self.work, self.accept),
        )
        self.pages = {TABLE_VIEW: self.table, GRAPH_VIEW: self.graph}
        self.work.accepted.connect(self._show_accepted)
        self.source.matching_asked.connect(self._show_matching)
        self._fit_canvas = fit_canvas
        for kernels in (STRUCTURE, COUNTING, CASES):
            kernels.warm_in_background()

    @property
    def has_table(self) -> bool:
        return self.source.dataset is not None

    def _show_matching(self) -> None:
        self._show_view(TABLE_VIEW)
        self.table.show_view(MATCHING)

    def _press(self) -> None:
        if self.work.is_searching:
            self.work.stop()
        else:
            self.learn_graph() if self.panel.task == GRAPH else self.learn_tables()

    def _ready(self) -> None:
        """What was being typed counts, also where it changes the table."""
        finish_typing()
        self.source.finish_updating()

    def learn_graph(self) -> None:
        self._ready()
        self.panel.choose(GRAPH)
        with self._session.reporting():
            self.work.learn(partial(self.panel.search.options, *self.panel.shared_choices()))
            self.graph.use_tool("Move")
            self.graph.show_side(PROPOSAL)
            self._show_view(GRAPH_VIEW)

    def accept(self) -> None:
        with self._session.reporting():
            options = self.panel.tables.options(*self.panel.shared_choices(), for_a_new_graph=True)
            self.work.accept(options, self.panel.tables.show_result)

    def _show_accepted(self) -> None:
        self._show_view(NETWORK_VIEW)
        self._fit_canvas()
        if outcome := self._session.project.outcome:
            self._session.set_target(outcome.id)

    def learn_tables(self) -> None:
        self._ready()
        self.panel.choose(TABLES)
        nodes = len(self._session.network)

        def show_network() -> None:
            self._show_view(NETWORK_VIEW)
            if len(self._session.network) != nodes:
                self._fit_canvas()

        with self._session.reporting():
            self.panel.tables.learn(*self.panel.shared_choices(), show_network)

    def test_graph(self) -> None:
        self._ready()
        self._show_view(GRAPH_VIEW)
        self.graph.show_side(TEST)
        self.graph.check.run()

    def predict(self, paths: Sequence[Path] = ()) -> None:
        """For the present table, or for other files, which then leave the project as it is."""
        self._ready()
        predict(self._session, self.source, self.panel, paths)

    def predict_for_another(self) -> None:
        if paths := prompts.tables_to_open(self.panel, "Predict for", self.source.folder):
            self.predict(paths)
