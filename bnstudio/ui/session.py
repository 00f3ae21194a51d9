"""What one window's parts share: the document, the selection and the beliefs, with signals for changes."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bnstudio.document.beliefs import Beliefs, compute, estimate
from bnstudio.document.case import Case
from bnstudio.document.document import Document
from bnstudio.errors import Cancelled, Error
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

_EXACT, _SAMPLING = "beliefs", "beliefs by sampling"
_LONGER = 5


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
        self._forget_beliefs()
        self.beliefs_changed.connect(self.shown_beliefs_changed)
        self.jobs.ticked.connect(self._take_arrival)

    def _forget_beliefs(self) -> None:
        self.beliefs = Beliefs(Network(), {})
        self._stand_in: Beliefs | None = None
        self._may_sample, self._effort = False, 1.0
        self._refusal: Beliefs | None = None  # the last exact answer, if it was "too large"
        self._sampled: Beliefs | None = None  # the question that is left to sampling
        self._arrivals = deque[Beliefs]()  # from the sampling thread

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
        exact = self._refusal or self.beliefs
        return exact.prior if exact.network is self.network else None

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
        self.selection, self.spotlight = Selection(), None
        self._forget_beliefs()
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
            if self.beliefs_are_current and self._sampled is None:
                self.jobs.drop(_EXACT)
            elif not (self._sampled and self._sampled.are_for(self.network, self.case.findings)):
                before = self.beliefs
                self.update_beliefs()
                if self.beliefs is not before:  # they came at once, and have been announced
                    return
            self.beliefs_changed.emit()

    def _take(self, beliefs: Beliefs) -> None:
        self.beliefs = beliefs
        self.beliefs_changed.emit()

    def update_beliefs(self) -> None:
        network, findings = self.network, self.case.findings
        earlier = self._refusal or self.beliefs

        def receive(beliefs: Beliefs) -> None:
            self._refusal = beliefs if beliefs.is_too_large else None
            if not (self._refusal and self._may_sample):
                self._stop_sampling()
                self._take(beliefs)
            elif self._sampled is None:
                self._sample()

        def fail(error: Error) -> None:
            if self._sampled is None:
                self._take(Beliefs(network, findings, error=error))

        self._stop_sampling()
        self.jobs.run(
            _EXACT, "Computing beliefs", lambda p: compute(network, findings, earlier, p), receive, fail
        )
        # A refusal can take a second. After one, sampling starts at once, and an exact answer overtakes it.
        if self._may_sample and self._refusal and self.jobs.is_running(_EXACT):
            self._sample()

    def sample_when_too_large(self) -> None:
        """Estimate the present beliefs, and from now on any of this document's that are too large."""
        self._may_sample = True
        self._take(Beliefs(self.network, self.case.findings, is_refining=True))
        self._sample()

    def sample_for_longer(self) -> None:
        self._take(replace(self.beliefs, error=None, is_refining=True))
        self._sample(_LONGER * self._effort)

    def _sample(self, effort: float = 1.0) -> None:
        network, findings, self._effort = self.network, self.case.findings, effort
        self._sampled, arrivals = Beliefs(network, findings), deque[Beliefs](maxlen=1)
        self._arrivals = arrivals

        def fail(error: Error) -> None:
            self._take_arrival()
            if isinstance(error, Cancelled) and self.beliefs_are_current and self.beliefs.estimates:
                self._take(replace(self.beliefs, is_refining=False))
            else:
                self._take(Beliefs(network, findings, error=error))
            self._arrivals = deque()

        self.jobs.run(
            _SAMPLING,
            "Sampling",
            lambda progress: arrivals.extend(estimate(network, findings, progress, effort)),
            lambda _: self._take_arrival(),
            fail,
            patience=0,
        )

    def _take_arrival(self) -> None:
        if self._arrivals:
            self._take(replace(self._arrivals.pop(), prior=self._prior))

    def _stop_sampling(self) -> None:
        self.jobs.drop(_SAMPLING)
        self._sampled, self._arrivals = None, deque()
