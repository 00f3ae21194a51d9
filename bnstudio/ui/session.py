"""What one window's parts share: the document, the selection and the beliefs, with signals for changes."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bnstudio.document.beliefs import Beliefs, compute
from bnstudio.document.case import Case
from bnstudio.document.document import Document
from bnstudio.errors import Error
from bnstudio.inference.results import Posteriors
from bnstudio.model.edits import Weights
from bnstudio.model.findings import Finding
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.project import Project, Selection
from bnstudio.ui.jobs import Jobs
from bnstudio.wording import listed

if TYPE_CHECKING:
    from bnstudio.inference.sampling.estimates import Estimates


@dataclass(frozen=True)
class Message:
    """Said inline, with buttons for what to do next."""

    text: str
    is_error: bool = False
    offers: Sequence[tuple[str, Callable[[], object]]] = ()


@dataclass(frozen=True)
class Spotlight:
    """Nodes that stand out, each with a tag that may be empty; all others are dimmed."""

    tags: Mapping[int, str] = field(default_factory=dict)
    arcs: frozenset[tuple[int, int]] = frozenset()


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
        self.beliefs = Beliefs(Network(), {})
        self._stand_in: Beliefs | None = None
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
    def beliefs_are_current(self) -> bool:
        return self.beliefs.are_for(self.network, self.case.findings)

    @property
    def shown_beliefs(self) -> Beliefs:
        """What the bars show: the usual beliefs, unless estimates stand in for them."""
        return replace(self._stand_in, prior=self._prior) if self._stand_in else self.beliefs

    @property
    def _prior(self) -> Posteriors | None:
        return self.beliefs.prior if self.beliefs.network is self.network else None

    def show_estimates(self, estimates: "Estimates | None", *, blank: bool = False) -> None:
        """Show these in place of the usual beliefs, until None is given or the network or findings change.

        With `blank`, None leaves the bars empty, as before a first sample.
        """
        had_one = self._stand_in is not None
        has_one = blank or estimates is not None
        self._stand_in = Beliefs(self.network, self.case.findings, estimates=estimates) if has_one else None
        if had_one != has_one and self.beliefs.is_too_large:  # the offer to sample comes or goes
            self.beliefs_changed.emit()
        elif had_one or has_one:
            self.shown_beliefs_changed.emit()

    def prior_weights(self) -> Weights:
        return self.beliefs.prior_weights() if self.beliefs.network is self.network else {}

    def open(self, document: Document | None) -> None:
        """None closes the document."""
        self.jobs.drop_all()
        self.document, self.is_open = document or Document(), document is not None
        self.selection, self.spotlight, self.beliefs = Selection(), None, Beliefs(Network(), {})
        self._stand_in = None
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
        if self._stand_in and not self._stand_in.are_for(self.network, self.case.findings):
            self._stand_in = None
        if edit:
            self.beliefs = self.beliefs.carried_to(self.network)
            self.edited.emit()
            self.selection_changed.emit()
        if question:
            self.question_changed.emit()
            if self.beliefs_are_current:
                self.jobs.drop("beliefs")
            else:
                self.update_beliefs()
                if self.beliefs_are_current:  # they came at once, and have been announced
                    return
            self.beliefs_changed.emit()

    def update_beliefs(self) -> None:
        network, findings, earlier = self.network, self.case.findings, self.beliefs

        def receive(beliefs: Beliefs) -> None:
            self.beliefs = beliefs
            self.beliefs_changed.emit()

        self.jobs.run(
            "beliefs",
            "Computing beliefs",
            lambda progress: compute(network, findings, earlier, progress),
            receive,
            lambda error: receive(Beliefs(network, findings, error=error)),
        )
