"""The graph in the middle of the Learn workspace, with the proposal, the knowledge or the test beside it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget

from bnstudio.document.following import node_names
from bnstudio.document.strokes import Stroke, proposed_strokes, with_rulings
from bnstudio.layout.pills import arrange_pills, pills_as_drawn
from bnstudio.model.knowledge import NamedArc, Ruling
from bnstudio.ui.learn.check_panel import CheckPanel
from bnstudio.ui.learn.graph_view import GraphView
from bnstudio.ui.learn.graph_work import GraphWork
from bnstudio.ui.learn.knowledge_panel import MOST_TIERS, KnowledgePanel, rule, set_tier
from bnstudio.ui.learn.proposal_panel import ProposalPanel
from bnstudio.ui.session import Session
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import STRETCH, button, column, holding, row

PROPOSAL, KNOWLEDGE, TEST = "Proposal", "Knowledge", "Test"
_TOOLS: dict[str, Ruling] = {"Move": None, "Require arcs": "required", "Forbid arcs": "forbidden"}
_MOST_NODES, _MOST_LIVE_ARCS, _MOST_NODES_TO_FOLLOW = 2000, 3000, 150
_LAYOUT = "graph layout"


class GraphPage(QFrame):
    def __init__(
        self, session: Session, source: TableSource, work: GraphWork, accept: Callable[[], object]
    ) -> None:
        super().__init__()
        self._session, self._source, self._work = session, source, work
        self._arranged: object = None  # what the view's positions were made for
        self.view, self.side = GraphView(), PROPOSAL
        self.proposal, self.knowledge = ProposalPanel(work, accept), KnowledgePanel(session)
        self.check = CheckPanel(session, source)
        self.stage = self.view  # where messages may float
        self._panels = {PROPOSAL: self.proposal, KNOWLEDGE: self.knowledge, TEST: self.check}
        self.tools = {name: button(name, partial(self.use_tool, name), "tab") for name in _TOOLS}
        self.tabs = {name: button(name, partial(self.show_side, name), "tab") for name in self._panels}
        for toggle in (*self.tools.values(), *self.tabs.values()):
            toggle.setCheckable(True)
            toggle.setProperty("narrow", True)
        self._stack = QStackedWidget()
        for panel in self._panels.values():
            self._stack.addWidget(panel)
        side = holding(
            column(row(*self.tabs.values(), spacing=2), self._stack, spacing=10, margins=(14, 6)), "side"
        )
        side.setFixedWidth(300)
        bar = holding(
            row(*self.tools.values(), STRETCH, button("Fit", self.view.fit), spacing=2, margins=(14, 6)),
            "topBar",
        )
        middle = column(bar, self.view, spacing=0)
        middle.setStretch(1, 1)
        self.setObjectName("panel")
        self.setFocusProxy(self.view)
        self.setLayout(row(middle, side, spacing=0))
        self._watching = QTimer(self, interval=150)
        self._watching.timeout.connect(self._refresh)
        self._watching.timeout.connect(self.proposal.show_stage)
        for signal in (work.changed, self.check.changed):
            signal.connect(self._refresh)
        for lists in (self.proposal, self.check):
            lists.picked.connect(self._pick)
        self.view.drawn.connect(lambda parent, child: rule(session, (parent, child), self.view.ruling))
        self.view.clicked.connect(self._click)
        self.view.menu_asked.connect(self._show_menu)
        self.use_tool("Move")
        self.show_side(PROPOSAL)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._refresh)  # once the view has its size

    def use_tool(self, name: str) -> None:
        self.view.ruling = _TOOLS[name]
        for other, tool in self.tools.items():
            tool.setChecked(other == name)
        self.show_side(KNOWLEDGE if self.view.ruling else self.side)

    def show_side(self, name: str) -> None:
        self.side = name
        self._stack.setCurrentWidget(self._panels[name])
        for other, tab in self.tabs.items():
            tab.setChecked(other == name)
        self.view.picked = None
        self._refresh()

    def _pick(self, arc: NamedArc | None) -> None:
        self.view.picked = arc
        self.view.update()

    def _click(self, stroke: Stroke) -> None:
        if stroke.ruling and (self.view.ruling or not stroke.change):
            rule(self._session, stroke.arc, None)
        elif self.view.ruling and stroke.kind != "failed":
            rule(self._session, stroke.arc, self.view.ruling)
        elif stroke.change:
            self._work.decline([stroke.change], not stroke.is_declined)

    def _show_menu(self, place: QPoint, item: str | Stroke) -> None:
        menu, session = QMenu(self.window()), self._session
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if isinstance(item, Stroke):
            menu.addAction("&Require this arc", partial(rule, session, item.arc, "required"))
            menu.addAction("&Forbid this arc", partial(rule, session, item.arc, "forbidden"))
            menu.addAction("&Leave it to the data", partial(rule, session, item.arc, None)).setEnabled(
                bool(item.ruling)
            )
        else:
            tiers = min(len(session.project.knowledge.tiers) + 2, MOST_TIERS)
            for tier in (*range(tiers), None):
                entry = menu.addAction(
                    "&No tier" if tier is None else f"Tier &{tier + 1}",
                    partial(set_tier, session, [item], tier),
                )
                entry.setCheckable(True)
                entry.setChecked(self.view.tiers.get(item) == tier)
        menu.popup(place)

    def _refresh(self) -> None:
        work, project, dataset, view = self._work, self._session.project, self._source.latest, self.view
        if work.is_searching != self._watching.isActive():
            self._watching.start() if work.is_searching else self._watching.stop()
        if not self.isVisible():
            return
        columns = {} if dataset is None else node_names(dataset, project.network)
        outcome = dataset.recipe.outcome if dataset is not None else None
        every = list(dict.fromkeys([*project.network.names, *columns.values()]))
        names, arcs = every, project.network.arcs
        strokes = [Stroke("kept", *arc) for arc in arcs]
        view.is_first = not arcs
        if work.is_searching:
            searched, arcs = work.so_far()
            seen, arcs = set(searched or every), arcs[:_MOST_LIVE_ARCS]
            names, strokes = [name for name in every if name in seen], [Stroke("found", *arc) for arc in arcs]
        elif self.side == TEST:
            strokes += [Stroke("failed", claim.first, claim.second) for claim in self.check.failed]
        elif work.proposal and not work.is_stale:
            strokes, arcs = proposed_strokes(work.proposal), work.proposal.whole_graph
            names = work.proposal.names
        view.hint = "Drag from one node to another. Click such an arc to free it." if view.ruling else ""
        if len(names) > _MOST_NODES:
            names, view.hint = [], f"{len(names):,} nodes are too many to draw here."
        view.hint = view.hint if every else "Open a table, and its columns appear here."
        view.outcome, view.tiers = columns[outcome.name] if outcome else "", project.knowledge.tier_of
        view.strokes = with_rulings(strokes, project.knowledge, names)
        view.update()
        if not work.is_searching:
            self.knowledge.refresh(list(columns.values()))
        self._arrange(names, arcs)

    def _arrange(self, names: list[str], arcs: list[NamedArc]) -> None:
        session, searching = self._session, self._work.is_searching
        as_drawn = pills_as_drawn(session.project, names)
        wanted = as_drawn or (names, set(arcs))
        is_busy = (
            session.jobs.is_running(_LAYOUT) or self.view.is_gliding or len(names) > _MOST_NODES_TO_FOLLOW
        )
        if wanted == self._arranged or (searching and is_busy and self.view.rects.keys() == set(names)):
            return
        self._arranged = wanted
        session.jobs.drop(_LAYOUT)
        if as_drawn:
            self.view.place(as_drawn)
        else:
            session.jobs.run(
                _LAYOUT, "", partial(arrange_pills, names, arcs), self.view.place, session.report
            )
