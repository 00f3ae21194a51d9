"""The Learn workspace's side panel: the table, the outcome, the choices, and the Learn button."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from bnstudio.ui.learn.fields import NumberField, side_by_side
from bnstudio.ui.learn.graph_work import GraphWork
from bnstudio.ui.learn.search_form import SearchForm
from bnstudio.ui.learn.tables_form import TablesForm
from bnstudio.ui.session import Session
from bnstudio.ui.table.fields import Choice, reveal, titled
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import STRETCH, ElidedLabel, button, column, holding, label, row, scrolling, tooltip
from bnstudio.wording import counted

GRAPH, TABLES = "Graph and tables", "Tables only"


class LearnPanel(QFrame):
    def __init__(
        self,
        session: Session,
        source: TableSource,
        work: GraphWork,
        learn: Callable[[], object],
        predict: Callable[[], object],
        browse: Callable[[], object],
    ) -> None:
        super().__init__()
        self._session, self._source, self._work, self.task = session, source, work, GRAPH
        self.file, self._size = ElidedLabel("strong"), ElidedLabel("status")
        self.outcome = Choice("Outcome", source.set_outcome, "None")
        self.outcome.setToolTip(tooltip("What you want to predict. Measurements are then binned against it."))
        self.search, self.tables = SearchForm(), TablesForm(session, source)
        self.prior = NumberField(
            "Prior's weight", "1", "The prior's equivalent sample size, in cases. 0 gives maximum likelihood."
        )
        self.seed = NumberField("Seed", "0", "The same seed always gives the same result.")
        self.tasks = {name: button(name, partial(self.choose, name), "tab") for name in (GRAPH, TABLES)}
        for tab in self.tasks.values():
            tab.setCheckable(True)
            tab.setProperty("narrow", True)
        self.go = button("Learn", learn, "primary")
        self._choices = holding(column(
            titled(self.outcome), 2, row(*self.tasks.values(), spacing=2), self.search,
            titled(self.tables.prior_from), side_by_side(self.prior, self.seed), self.tables, spacing=10,
        ))  # fmt: skip
        heading = row(label("Data", "heading"), STRETCH, button("Open…", browse, "link", "Open a table"))
        content = column(
            column(heading, self.file, self._size, spacing=1),
            self._choices,
            STRETCH,
            spacing=12,
            margins=(16, 12),
        )
        self.predict = button(
            "Predict every case…", predict, tip="Write the outcome's probabilities for each row"
        )
        footer = holding(column(self.predict, self.go, margins=(16, 10)), "problems")
        self.setObjectName("learnPanel")
        self.setFixedWidth(280)
        self.setLayout(column(scrolling(holding(content, "panel")), footer, spacing=0, margins=(1, 0)))
        work.changed.connect(self._refresh)
        self._refresh()

    def choose(self, task: str) -> None:
        self.task = task
        self._refresh()

    def shared_choices(self) -> tuple[float, int]:
        return self.prior.number(1.0), self.seed.whole() or 0

    def _refresh(self) -> None:
        recipe, dataset = self._source.recipe, self._source.latest
        paths = [source.path for source in recipe.sources] if recipe else []
        self.file.setText(", ".join(map(os.path.basename, paths)) or "No table yet")
        self.file.setToolTip(tooltip("\n".join(paths)))
        columns = dataset.recipe.columns if dataset is not None else ()
        used = [each.name for each in columns if each.is_node]
        size = (
            f"{counted(len(dataset), 'row')}, {counted(len(used), 'column')} used"
            if dataset is not None
            else ""
        )
        self._size.setText(size)
        outcome = recipe.outcome.name if recipe and recipe.outcome else None
        self.outcome.show_options([("None", None), *((name, name) for name in used)], outcome)
        self._choices.setVisible(dataset is not None)
        for name, tab in self.tasks.items():
            tab.setChecked(name == self.task)
        self.search.setVisible(self.task == GRAPH)
        self.tables.setVisible(self.task == TABLES)
        reveal(self.tables.prior_from, self.task == TABLES)
        idle = "Learn" if self.task == GRAPH else "Learn the tables"
        self.go.setText("Stop, and keep the best" if self._work.is_searching else idle)
        self.predict.setVisible(self._source.dataset is not None and bool(self._session.network.nodes))
        self.go.setEnabled(self._work.is_searching or self._source.dataset is not None)
