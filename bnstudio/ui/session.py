"""What one window's parts share: the document, the selection and the beliefs, with signals for changes."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

from bnstudio.document.beliefs import Beliefs
from bnstudio.document.case import Case
from bnstudio.document.document import Document
from bnstudio.errors import Error
from bnstudio.model.edits import Weights
from bnstudio.model.findings import Finding
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.project import Project, Selection
from bnstudio.ui.belief_keeper import BeliefKeeper
from bnstudio.ui.jobs import Jobs
from bnstudio.wording import listed


@dataclass(frozen=True)
class Message:
    """Said inline, with buttons for what to do next."""

    text: str
    is_error: bool = False
    offers: Sequence[tuple[str, Callable[[], object]]] = ()


@dataclass(frozen=True)
class Spotlight:
    """Nodes that stand out, each with a tag that may be empty; all others are dimmed.

    During a sampler's steps, `focus` is what is being drawn, and `states` is the present sample.
    """

    tags: Mapping[int, str] = field(default_factory=dict)
    arcs: frozenset[tuple[int, int]] = frozenset()
    focus: tuple[int, ...] = ()
    states: Mapping[int, str] = field(default_factory=dict)


class Session(QObject):
    opened = Signal()
    edited = Signal()
    question_changed = Signal()  # the network, the findings or the target
    beliefs_changed = Signal()
    shown_beliefs_changed = Signal()
    selection_changed = Signal()
    spotlight_changed = Signal()
    saved = Signal()
    said = Signal(object)
    reveal_asked = Signal(int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.document = Document()
        self.is_open = False
        self.selection = Selection()
        self.spotlight: Spotlight | None = None
        self.keeper = BeliefKeeper(self)
        self.beliefs_changed.connect(self.shown_beliefs_changed)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def network(self) -> Network:
        return self.document.project.network

    @property
    def case(self) -> Case:
        return self.document.case

    @property
    def current_node(self) -> Node | None:
        """The selected node, if there is just one."""
        nodes = self.selection.nodes
        return self.network.by_id[next(iter(nodes))] if len(nodes) == 1 else None

    @property
    def beliefs(self) -> Beliefs:
        return self.keeper.beliefs

    @property
    def beliefs_are_current(self) -> bool:
        return self.beliefs.are_for(self.network, self.case.findings)

    def prior_weights(self) -> Weights:
        return self.beliefs.prior_weights() if self.beliefs.network is self.network else {}

    def open(self, document: Document | None) -> None:
        """None closes the document."""
        self.jobs.drop_all()
        self.document, self.is_open = document or Document(), document is not None
        self.selection, self.spotlight = Selection(), None
        self.keeper.forget()
        self.opened.emit()
        self._announce(question=True, edit=True)

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Error as error:
            self.report(error)

    def report(self, error: Error) -> None:
        self.said.emit(Message(str(error), is_error=True))

    def edit(
        self, label: str, project: Project, select: Selection | None = None, gesture: object = None
    ) -> None:
        self._change(lambda: self.document.edit(label, project, gesture), select)

    def edit_network(self, label: str, change: Callable[[Network], Network], gesture: object = None) -> bool:
        """Whether the edit could be made. If not, the user is told why."""
        with self.reporting():
            self.edit(label, self.project.with_network(change(self.network)), gesture=gesture)
            return True
        return False

    def undo(self) -> None:
        self._change(self.document.undo)

    def redo(self) -> None:
        self._change(self.document.redo)

    def _change(self, act: Callable[[], None], select: Selection | None = None) -> None:
        network, findings = self.network, self.case.findings
        act()
        self.selection = (self.selection if select is None else select).within(self.project)
        self._announce(question=network is not self.network, edit=True)
        by_id = self.network.by_id
        if lost := [by_id[key].label for key in findings if key in by_id and key not in self.case.findings]:
            self.said.emit(
                Message(f"The finding on {listed(lost)} no longer fits its states, and was retracted.")
            )

    def set_case(self, case: Case) -> None:
        self.document.case = case
        self._announce(question=True, edit=False)

    def set_finding(self, node_id: int, finding: Finding | None) -> None:
        self.set_case(self.case.with_finding(node_id, finding))

    def set_target(self, node_id: int | None) -> None:
        self.set_case(replace(self.case, target=node_id))

    def click_state(self, node: Node, state: str, *, rule_out: bool = False) -> None:
        with self.reporting():
            self.set_case(self.case.toggled_out(node, state) if rule_out else self.case.toggled(node, state))

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def reveal(self, node_id: int) -> None:
        self.select(Selection.of_nodes(node_id))
        self.reveal_asked.emit(node_id)

    def set_spotlight(self, spotlight: Spotlight | None) -> None:
        self.spotlight = spotlight
        self.spotlight_changed.emit()

    def _announce(self, *, question: bool, edit: bool) -> None:
        self.keeper.carry_over()
        if edit:
            self.edited.emit()
            self.selection_changed.emit()
        if question:
            self.question_changed.emit()
            self.keeper.follow_question()
