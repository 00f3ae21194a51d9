"""Learning a graph in one window: the running search, and the proposal that it leaves."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from bnstudio.data.dataset import Dataset
from bnstudio.document.following import cases_to_learn_from, node_names
from bnstudio.document.proposal import Change, Proposal, accept
from bnstudio.errors import Cancelled, Error
from bnstudio.learning.parameters.fitting import FitOptions, Fitted
from bnstudio.learning.structure.equivalence import arcs_of
from bnstudio.learning.structure.options import SearchOptions
from bnstudio.learning.structure.search import Found, find_graph
from bnstudio.learning.structure.searcher import Watch
from bnstudio.model.knowledge import NamedArc
from bnstudio.model.network import Network
from bnstudio.model.project import Project
from bnstudio.progress import Progress
from bnstudio.ui.learn.applying import apply_when_done
from bnstudio.ui.session import Session
from bnstudio.ui.table.source import TableSource

_SEARCH, _SCORES = "search", "scores"


class Scores(NamedTuple):
    present: float | None
    proposed: float


def _nodes_of(network: Network) -> list[object]:
    return [(node.name, node.states, node.bins) for node in network.nodes]


class GraphWork(QObject):
    changed = Signal()
    accepted = Signal()

    def __init__(self, session: Session, source: TableSource) -> None:
        super().__init__(session)
        self._session, self._source = session, source
        self._forget()
        session.opened.connect(self.discard)
        session.edited.connect(self._follow)
        source.changed.connect(self.changed)

    def _forget(self) -> None:
        self.proposal: Proposal | None = None
        self.scores: Scores | Error | None = None
        self._known_scores: dict[frozenset[NamedArc], float] = {}  # with gaps, each takes a run of EM
        self._watch: Watch | None = None
        self._dataset: Dataset | None = None
        self._fitting_nodes: list[list[object]] = []  # those of the networks that the proposal was made for

    def discard(self) -> None:
        for lane in (_SEARCH, _SCORES):
            self._session.jobs.drop(lane)
        self._forget()
        self.changed.emit()

    @property
    def is_searching(self) -> bool:
        return self._watch is not None

    @property
    def is_stale(self) -> bool:
        """Whether the table or the nodes have changed since the proposal was learned. Undo mends that."""
        dataset, then = self._source.dataset, self._dataset
        same_table = dataset is not None and then is not None and dataset.recipe == then.recipe
        return not same_table or _nodes_of(self._session.network) not in self._fitting_nodes

    @property
    def breaches(self) -> list[str]:
        return self.proposal.breaches(self._session.project.knowledge) if self.proposal else []

    @property
    def stage(self) -> str:
        """Of the running search."""
        return self._watch.progress.stage if self._watch else ""

    def so_far(self) -> tuple[list[str], list[NamedArc]]:
        """The nodes and arcs of the running search."""
        names, graph = (list(self._watch.names), self._watch.graph()) if self._watch else ([], [])
        return names, [(names[a], names[b]) for a, b in arcs_of(graph)] if len(graph) == len(names) else []

    def learn(self, options_for: Callable[[str | None], SearchOptions]) -> None:
        """`options_for` is given the outcome's node."""
        dataset, project = self._source.dataset, self._session.project
        if dataset is None:
            return
        outcome = dataset.recipe.outcome
        options = options_for(node_names(dataset, project.network)[outcome.name] if outcome else None)
        watch = self._watch = Watch()

        def work(progress: Progress) -> Found:
            watch.progress = progress
            cases = cases_to_learn_from(dataset, project.network, progress)
            knowledge = project.knowledge.renamed({node.name: node.name for node in cases.nodes})
            found = find_graph(cases, replace(options, knowledge=knowledge), watch, project.network.arcs)
            _ = found.undirected, found.confidence  # worked out here, where it holds up nobody
            return found

        def done(found: Found) -> None:
            self._known_scores = {}
            self._watch, self._dataset, self._fitting_nodes = None, dataset, [_nodes_of(project.network)]
            self._propose(
                Proposal(
                    found,
                    self._session.network,
                    lambda heading: bool(heading) and dataset.find(heading) is not None,
                )
            )

        def failed(error: Error) -> None:
            self._watch = None
            if not isinstance(error, Cancelled):
                self._source.report(error)
            self.changed.emit()

        self._session.said.emit(None)  # the last attempt's error
        self.changed.emit()
        self._session.jobs.run(_SEARCH, "Learning the graph", work, done, failed, patience=0)

    def stop(self) -> None:
        self._session.jobs.stop(_SEARCH)

    def decline(self, changes: Collection[Change], declined: bool) -> None:
        if self.proposal:
            self._propose(self.proposal.declining(changes, declined))

    def set_threshold(self, threshold: float) -> None:
        if self.proposal:
            self._propose(replace(self.proposal, found=self.proposal.found.at_threshold(threshold)))

    def _follow(self) -> None:
        if self.proposal and self.proposal.network is not self._session.network:
            self._propose(replace(self.proposal, network=self._session.network))
        else:
            self.changed.emit()

    def _propose(self, proposal: Proposal) -> None:
        known = self._known_scores

        def score(arcs: list[NamedArc], progress: Progress) -> float:
            if (key := frozenset(arcs)) not in known:
                known[key] = proposal.score_with(arcs, progress)
            return known[key]

        def work(progress: Progress) -> Scores:
            proposal.graph()  # says so if the arcs that are taken form a cycle
            present = score(proposal.present_arcs, progress) if proposal.present_arcs else None
            return Scores(present, score(proposal.arcs, progress))

        def arrive(scores: Scores | Error) -> None:
            self.scores = scores
            self.changed.emit()

        self.proposal, self.scores = proposal, None
        self._session.jobs.run(_SCORES, "Scoring", work, arrive, arrive)
        if self.scores is None:
            self.changed.emit()

    @property
    def can_accept(self) -> bool:
        is_ready = not (self.is_searching or self.is_stale or self.breaches)
        return self.proposal is not None and is_ready and self.proposal.changes_anything

    def accept(self, options: FitOptions, fitted: Callable[[Fitted], object]) -> None:
        proposal, dataset = self.proposal, self._source.dataset
        if proposal is None or dataset is None or not self.can_accept:
            return

        def applied(project: Project, result: Fitted) -> None:
            self._fitting_nodes.append(_nodes_of(project.network))
            fitted(result)
            self.changed.emit()
            self.accepted.emit()

        work = partial(accept, self._session.project, proposal, dataset, options)
        apply_when_done(self._session, self._source, "Accept the proposal", work, applied)
