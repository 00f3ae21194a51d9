"""The canvas with the workspaces around it. Each workspace is a side panel and what lies below the canvas."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from bnstudio.model.problems import Problem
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
from bnstudio.ui.session import Session
from bnstudio.ui.top_bar import TopBar
from bnstudio.ui.views import BUILD, LEARN, NETWORK_VIEW, REASON, SAMPLE, TABLE_VIEW
from bnstudio.ui.widgets import STRETCH, button, column, finish_typing, holding, label, row, scrolling

if TYPE_CHECKING:
    from bnstudio.ui.learn.workspace import LearnWorkspace
    from bnstudio.ui.sample.workspace import SampleWorkspace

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
    work_changed = Signal()  # what the commands of Learn or Sample can do
    table_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.workspace, self.view = BUILD, TABLE_VIEW
        self._learn: LearnWorkspace | None = None
        self._sample: SampleWorkspace | None = None
        self.question: QuestionPanel | None = None
        self.canvas = Canvas(session)
        self.inspector, self.problems, self.table = (
            Inspector(session),
            ProblemList(session),
            TableEditor(session),
        )
        self.findings, self.target = FindingsPanel(session), TargetPanel(session)
        self.top = TopBar(session, self.choose, self.canvas.setFocus)
        self.askers = {name: button(name, partial(self._toggle, name)) for name in QUESTIONS}
        for asker in self.askers.values():
            asker.setCheckable(True)
        asking = column(label("Ask", "heading"), *self.askers.values())
        self._sides: dict[str, QWidget] = {
            BUILD: holding(column(scrolling(self.inspector), self.problems, spacing=0), "panel"),
            REASON: scrolling(
                holding(
                    column(self.findings, self.target, asking, STRETCH, spacing=18, margins=(16, 14)), "panel"
                )
            ),
        }
        self._side_layout = column(*self._sides.values())
        self._side = holding(self._side_layout)
        self._side.setMinimumWidth(280)
        self._narrow = _splitter(Qt.Orientation.Vertical, self.canvas, self.table)
        across = _splitter(Qt.Orientation.Horizontal, self._narrow, self._side)
        across.setSizes([1000, 310])
        self._wide = _splitter(Qt.Orientation.Vertical, across)
        self._body = row(self._wide, spacing=0)
        layout = column(self.top, self._body, spacing=0)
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
            self.top.add_views(self.show_view)
            for signal in (self._learn.work.changed, self._learn.source.changed):
                signal.connect(self.work_changed)
            self._arrange()
        return self._learn

    @property
    def learning(self) -> "LearnWorkspace | None":
        """The Learn workspace, if it has been made."""
        return self._learn

    @property
    def sample(self) -> "SampleWorkspace":
        """Made on first use, like `learn`."""
        if self._sample is None:
            from bnstudio.ui.sample.workspace import SampleWorkspace

            self._sample = made = SampleWorkspace(self._session)
            self._sides[SAMPLE] = made.panel
            self._side_layout.addWidget(made.panel)
            self._narrow.addWidget(made.pages)
            made.changed.connect(self.work_changed)
            self._arrange()
            self._session.question_changed.emit()  # for the new panels, which missed the last change
        return self._sample

    @property
    def sampling(self) -> "SampleWorkspace | None":
        """The Sample workspace, if it has been made."""
        return self._sample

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

    def start_finding(self) -> None:
        """A column where the table is on show, and otherwise a node."""
        if self._learn and self.front is self._learn.table:
            self._learn.table.finder.setFocus()
        else:
            self.show_canvas()
            self.top.finder.setFocus()

    def _start(self) -> None:
        """A finished network opens for reasoning, a mere table for learning, and the rest for building."""
        self.close_question()
        nodes = self._session.network.nodes
        is_finished = nodes and not any(node.is_unfinished for node in nodes)
        self.view = TABLE_VIEW
        self.choose(REASON if is_finished else LEARN if self._session.project.recipe and not nodes else BUILD)

    @property
    def _below(self) -> QWidget | None:
        if self.workspace == SAMPLE:
            return self.sample.pages
        return {BUILD: self.table, REASON: self.question}.get(self.workspace)

    def choose(self, workspace: str) -> None:
        finish_typing()
        self.workspace = workspace
        if workspace == LEARN:
            self.learn.source.activate()
        self._arrange()
        if workspace == SAMPLE or self._sample:
            self.sample.set_in_front(workspace == SAMPLE)
        if (below := self._below) and isinstance(splitter := below.parent(), QSplitter):
            height = max(self._wide.height(), 600)
            sizes = [0] * splitter.count()
            sizes[splitter.indexOf(below)] = int(
                height * (0.44 if splitter is self._wide else 0.42 if workspace == SAMPLE else 0.34)
            )
            splitter.setSizes([height - sum(sizes), *sizes[1:]])
        self.front.setFocus()
        self.workspace_changed.emit()

    def _arrange(self) -> None:
        workspace, front = self.workspace, self.front
        shown: dict[QWidget, bool] = {
            **{side: name == workspace for name, side in self._sides.items()},
            **{page: page is front for page in (self._learn.pages.values() if self._learn else ())},
            self._wide: front is self.canvas,
            self.table: workspace == BUILD,
            **({self.question: workspace == REASON} if self.question else {}),
            self._side: workspace != LEARN,
            **({self._sample.pages: workspace == SAMPLE} if self._sample else {}),
        }
        # Hiding first, so that the window never has to hold both and grow.
        for widget, is_shown in sorted(shown.items(), key=lambda item: item[1]):
            widget.setVisible(is_shown)
        self.top.show_place(workspace, self.view, has_canvas=front is self.canvas)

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
