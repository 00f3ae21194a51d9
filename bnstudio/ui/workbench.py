"""The canvas with the workspaces around it. Each workspace is a side panel and what lies below the canvas."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QSplitter, QWidget

from bnstudio.model.problems import Problem
from bnstudio.ui import theme
from bnstudio.ui.canvas.camera import Camera
from bnstudio.ui.canvas.view import Canvas
from bnstudio.ui.editors.inspector import Inspector
from bnstudio.ui.editors.table_editor import TableEditor
from bnstudio.ui.panels.explanation import ExplanationPanel
from bnstudio.ui.panels.findings import FindingsPanel
from bnstudio.ui.panels.independence import IndependencePanel
from bnstudio.ui.panels.joint import JointPanel
from bnstudio.ui.panels.problem_list import ProblemList
from bnstudio.ui.panels.question import QuestionPanel
from bnstudio.ui.panels.steps import StepsPanel
from bnstudio.ui.panels.target import TargetPanel
from bnstudio.ui.search_field import SearchField, node_choices
from bnstudio.ui.session import Session
from bnstudio.ui.views import BUILD, LEARN, NETWORK_VIEW, REASON, TABLE_VIEW, VIEWS, WORKSPACES
from bnstudio.ui.widgets import (
    STRETCH,
    add_segments,
    button,
    column,
    finish_typing,
    holding,
    label,
    row,
    scrolling,
)

if TYPE_CHECKING:
    from bnstudio.ui.learn.workspace import LearnWorkspace

QUESTIONS: dict[str, type[QuestionPanel]] = {
    "Most probable explanation": ExplanationPanel,
    "Joint belief": JointPanel,
    "Are two nodes independent?": IndependencePanel,
    "Show steps": StepsPanel,
}


def _splitter(orientation: Qt.Orientation, main: QWidget, *others: QWidget) -> QSplitter:
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    for part in (main, *others):
        splitter.addWidget(part)
    splitter.setStretchFactor(0, 1)
    return splitter


class Workbench(QFrame):
    workspace_changed = Signal()
    learning_changed = Signal()
    table_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.workspace, self.view = BUILD, TABLE_VIEW
        self._learn: LearnWorkspace | None = None
        self.question: QuestionPanel | None = None
        self.canvas = Canvas(session)
        self.inspector, self.problems, self.table = (
            Inspector(session),
            ProblemList(session),
            TableEditor(session),
        )
        self.findings, self.target = FindingsPanel(session), TargetPanel(session)
        self.tabs = {name: button(name, partial(self.choose, name), "tab") for name in WORKSPACES}
        self.views: dict[str, QPushButton] = {}
        self.askers = {name: button(name, partial(self._toggle, name)) for name in QUESTIONS}
        for toggle in (*self.tabs.values(), *self.askers.values()):
            toggle.setCheckable(True)
        self.finder = SearchField("Find a node", self._findable, self._found)
        self.finder.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.finder.setFixedWidth(200)
        self._tools = holding(row(self.finder, spacing=4))
        self._build_tools, self._view_tabs = holding(row()), holding(row(spacing=0))
        top = holding(
            row(
                *self.tabs.values(),
                12,
                self._build_tools,
                self._view_tabs,
                STRETCH,
                self._tools,
                spacing=4,
                margins=(14, 7),
            ),
            "topBar",
        )
        asking = column(label("Ask", "heading"), *self.askers.values())
        self._sides: dict[str, QWidget] = {
            BUILD: holding(column(scrolling(self.inspector), self.problems, spacing=0), "panel"),
            REASON: scrolling(
                holding(
                    column(self.findings, self.target, asking, STRETCH, spacing=18, margins=(16, 14)), "panel"
                )
            ),
        }
        self._side = holding(column(*self._sides.values()))
        self._side.setMinimumWidth(280)
        self._narrow = _splitter(Qt.Orientation.Vertical, self.canvas, self.table)
        across = _splitter(Qt.Orientation.Horizontal, self._narrow, self._side)
        across.setSizes([1000, 310])
        self._wide = _splitter(Qt.Orientation.Vertical, across)
        self._body = row(self._wide, spacing=0)
        layout = column(top, self._body, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.problems.chosen.connect(self.show_problem)
        session.opened.connect(self._start)
        session.reveal_asked.connect(self.show_canvas)

    @property
    def learn(self) -> "LearnWorkspace":
        """Made on first use, so that the window opens without waiting for it."""
        if self._learn is None:
            from bnstudio.ui.learn.workspace import LearnWorkspace

            self._learn = LearnWorkspace(
                self._session, self.show_view, self.canvas.fit, self.table_asked.emit
            )
            self._sides[LEARN] = self._learn.panel
            self._body.insertWidget(0, self._learn.panel)
            for page in self._learn.pages.values():
                self._body.addWidget(page)
            self.views = add_segments(self._view_tabs, VIEWS, self.show_view)
            for signal in (self._learn.work.changed, self._learn.source.changed):
                signal.connect(self.learning_changed)
            self._arrange()
        return self._learn

    @property
    def learning(self) -> "LearnWorkspace | None":
        """The Learn workspace, if it has been made."""
        return self._learn

    @property
    def front(self) -> QWidget:
        """What fills the middle."""
        return self.learn.pages.get(self.view, self.canvas) if self.workspace == LEARN else self.canvas

    @property
    def camera(self) -> Camera | None:
        """What zooming acts on."""
        if self._learn and self.front is self._learn.graph:
            return self._learn.graph.view
        return self.canvas if self.front is self.canvas else None

    def show_view(self, view: str) -> None:
        self.view = view
        self.choose(LEARN)

    def show_canvas(self) -> None:
        if self.front is not self.canvas:
            self.show_view(NETWORK_VIEW)

    def add_tool(self, action: QAction, text: str, *, for_building: bool = False) -> None:
        """A button in the top bar for a command."""
        made = button(text, action.trigger, tip=f"{action.iconText()} ({action.shortcut().toString()})")
        action.enabledChanged.connect(made.setEnabled)
        made.setEnabled(action.isEnabled())
        layout = (self._build_tools if for_building else self._tools).layout()
        assert layout is not None
        layout.addWidget(made)

    def start_finding(self) -> None:
        """A column where the table is on show, and otherwise a node."""
        if self._learn and self.front is self._learn.table:
            self._learn.table.finder.setFocus()
        else:
            self.show_canvas()
            self.finder.setFocus()

    def _findable(self) -> list[tuple[str, int, str]]:
        network = self._session.network
        return [(text, key, network.by_id[key].name) for text, key in node_choices(network)]

    def _found(self, node_id: int) -> None:
        self._session.reveal(node_id)
        self.canvas.setFocus()

    def _start(self) -> None:
        """A finished network opens for reasoning, a mere table for learning, and the rest for building."""
        self.close_question()
        nodes = self._session.network.nodes
        is_finished = nodes and not any(node.is_unfinished for node in nodes)
        self.view = TABLE_VIEW
        self.choose(REASON if is_finished else LEARN if self._session.project.recipe and not nodes else BUILD)

    @property
    def _below(self) -> QWidget | None:
        return {BUILD: self.table, REASON: self.question}.get(self.workspace)

    def choose(self, workspace: str) -> None:
        finish_typing()
        self.workspace = workspace
        if workspace == LEARN:
            self.learn.source.activate()
        self._arrange()
        if (below := self._below) and isinstance(splitter := below.parent(), QSplitter):
            height = max(self._wide.height(), 600)
            sizes = [0] * splitter.count()
            sizes[splitter.indexOf(below)] = int(height * (0.44 if splitter is self._wide else 0.34))
            splitter.setSizes([height - sum(sizes), *sizes[1:]])
        self.front.setFocus()
        self.workspace_changed.emit()

    def _arrange(self) -> None:
        workspace, front = self.workspace, self.front
        for name, tab in (*self.tabs.items(), *self.views.items()):
            tab.setChecked(name in (workspace, self.view))
        shown: dict[QWidget, bool] = {
            **{side: name == workspace for name, side in self._sides.items()},
            **{page: page is front for page in (self._learn.pages.values() if self._learn else ())},
            **dict.fromkeys((self._wide, self._tools), front is self.canvas),
            **dict.fromkeys((self._build_tools, self.table), workspace == BUILD),
            **({self.question: workspace == REASON} if self.question else {}),
            self._side: workspace != LEARN,
            self._view_tabs: workspace == LEARN,
        }
        # Hiding first, so that the window never has to hold both and grow.
        for widget, is_shown in sorted(shown.items(), key=lambda item: item[1]):
            widget.setVisible(is_shown)

    def _toggle(self, name: str) -> None:
        self.close_question() if isinstance(self.question, QUESTIONS[name]) else self.ask(name)

    def ask(self, name: str) -> None:
        self.close_question()
        self.question = QUESTIONS[name](self._session)
        self.question.hide()
        self.question.closed.connect(self.close_question)
        self.question.start()
        (self._wide if self.question.is_wide else self._narrow).addWidget(self.question)
        self.askers[name].setChecked(True)
        self.choose(REASON)

    def close_question(self) -> None:
        question, self.question = self.question, None
        for asker in self.askers.values():
            asker.setChecked(False)
        if question:
            question.hide()
            question.deleteLater()
            self.choose(self.workspace)

    def show_problem(self, problem: Problem) -> None:
        self._session.reveal(problem.node.id)
        self.edit_table()
        self.table.view.go_to(problem.row, 0)

    def edit_table(self) -> None:
        if self.workspace != BUILD:
            self.choose(BUILD)
        self.table.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.front.setFocus()
        else:
            super().keyPressEvent(event)

    def focus_next_part(self) -> None:
        """Round the canvas, what lies below it, and the side panel."""
        parts = [part for part in (self.front, self._below, self._sides[self.workspace]) if part]
        focused = self.window().focusWidget()
        here = next((i for i, part in enumerate(parts) if focused and part.isAncestorOf(focused)), -1)
        for part in parts[here + 1 :] + parts:
            for widget in (part, *part.findChildren(QWidget)):
                if (
                    widget.isVisible()
                    and widget.isEnabled()
                    and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                ):
                    widget.setFocus(Qt.FocusReason.TabFocusReason)
                    return
