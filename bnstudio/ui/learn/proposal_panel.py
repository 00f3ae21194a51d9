"""A proposal in words: what would change, each change with a tick, and the button that accepts them."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidgetItem, QSlider

from bnstudio.document.proposal import Proposal
from bnstudio.document.strokes import Stroke, proposed_strokes
from bnstudio.errors import Error
from bnstudio.kernels.loader import STRUCTURE
from bnstudio.learning.structure.options import METHODS
from bnstudio.ui.learn.graph_work import GraphWork
from bnstudio.ui.widgets import STRETCH, button, column, holding, label, row, tooltip, wrapping_list
from bnstudio.wording import counted, listed, signed

_EMPTY = "Press Learn. The graph that it finds is proposed here, and nothing changes until you accept it."
_VERBS = {"add": "", "remove": "Remove ", "reverse": "Reverse to "}


def _headline(proposal: Proposal) -> str:
    counts = {kind: sum(change.kind == kind for change in proposal.changes) for kind in _VERBS}
    parts = [counted(counts["add"], "new arc")] * bool(counts["add"])
    parts += [f"{counts[kind]:,} to {kind}" for kind in ("remove", "reverse") if counts[kind]]
    return ", ".join(parts) or (
        "The graph is as proposed" if proposal.present_arcs else "The data supports no arc"
    )


def _details(proposal: Proposal) -> str:
    found, options = proposal.found, proposal.found.options
    resamples = f", averaged over {counted(found.strengths.resamples, 'resample')}" if found.strengths else ""
    parts = [f"{METHODS[options.method]} on {counted(found.task.cases.rows, 'row')}{resamples}."]
    if found.was_stopped:
        parts.append("It was stopped early, so this is the best so far.")
    if options.blanket:
        parts.append(f"The Markov blanket of {options.target} has {counted(len(found.names) - 1, 'column')}.")
    for what, names in (
        ("Adds", proposal.new_nodes if proposal.network.nodes else []),
        ("The search and the score leave out", proposal.unsearched_nodes),
        ("Removes", proposal.dropped_nodes),
        ("Changes the states of", proposal.restated_nodes),
    ):
        parts += [f"{what} {listed(names, 4)}."] * bool(names)
    return " ".join(parts)


def _entry(stroke: Stroke, is_first: bool) -> str:
    verb = _VERBS.get(stroke.kind, "Keep ") or ("" if is_first else "Add ")
    share = "" if stroke.strength is None else f"{100 * stroke.strength:.0f} %   "
    return f"{share}{verb}{stroke.parent} {'–' if stroke.is_undirected else '→'} {stroke.child}"


class ProposalPanel(QFrame):
    picked = Signal(object)  # an arc, or None

    def __init__(self, work: GraphWork, accept: Callable[[], object]) -> None:
        super().__init__()
        self._work = work
        self._shown: Proposal | None = None
        self._strokes: list[Stroke] = []
        self.empty = label(role="hint", wrap=True)
        self.headline, self.details = label(role="strong", wrap=True), label(role="status", wrap=True)
        self.score, self.problem = label(wrap=True), label(role="error", wrap=True)
        self.threshold, self._threshold_text = QSlider(Qt.Orientation.Horizontal), label(role="heading")
        self.threshold.setRange(1, 100)
        self.threshold.setAccessibleName("Threshold, in per cent of the resamples")
        self._averaging = holding(column(self._threshold_text, self.threshold, spacing=2))
        self.list = wrapping_list("Proposed changes")
        self.accept = button("Accept", accept, "primary", "Make the ticked changes and learn the tables")
        self._ticks = holding(row(
            label("Changes", "heading"), STRETCH, button("All", lambda: self._tick_all(True), "link"),
            button("None", lambda: self._tick_all(False), "link"), spacing=2,
        ))  # fmt: skip
        self._content = holding(column(
            self.headline, self.details, self.score, self._averaging, self._ticks, self.list, self.problem,
            row(self.accept, button("Discard", work.discard)), STRETCH,
        ))  # fmt: skip
        self._content.layout().setStretchFactor(self.list, 1000)  # type: ignore[union-attr]
        layout = column(self.empty, self._content, STRETCH)
        layout.setStretch(1, 1000)
        self.setLayout(layout)
        self.threshold.valueChanged.connect(lambda value: work.set_threshold(value / 100))
        self.list.itemChanged.connect(self._tick)
        self.list.currentRowChanged.connect(
            lambda at: self.picked.emit(self._strokes[at].arc if at >= 0 else None)
        )
        work.changed.connect(self._refresh)
        self._refresh()

    def _tick(self, item: QListWidgetItem) -> None:
        if change := self._strokes[self.list.row(item)].change:
            self._work.decline([change], item.checkState() != Qt.CheckState.Checked)

    def _tick_all(self, ticked: bool) -> None:
        self._work.decline(self._shown.changes if self._shown else (), not ticked)

    def show_stage(self) -> None:
        stage = self._work.stage or "Searching"
        wait = " This takes about half a minute." * (not STRUCTURE.is_loaded and not STRUCTURE.is_cached)
        self.empty.setText(f"{stage}…{wait}" if self._work.is_searching else _EMPTY)

    def _refresh(self) -> None:
        work = self._work
        proposal = None if work.is_searching else work.proposal
        self.show_stage()
        self.empty.setVisible(proposal is None)
        self._content.setVisible(proposal is not None)
        if proposal is not None:
            if proposal is not self._shown:
                self._show(proposal)
            self._show_state(proposal)
        self._shown = proposal

    def _show(self, proposal: Proposal) -> None:
        self.headline.setText(_headline(proposal))
        self.details.setText(_details(proposal))
        threshold = round(100 * proposal.found.options.threshold)
        self._averaging.setVisible(proposal.found.strengths is not None)
        self._threshold_text.setText(f"Keep arcs in at least {threshold} % of resamples")
        strokes = [s for s in proposed_strokes(proposal) if s.change or s.strength is not None]
        strokes.sort(key=lambda stroke: (not stroke.change, -(stroke.strength or 0)))
        for widget in (self.threshold, self.list):
            widget.blockSignals(True)
        self.threshold.setValue(threshold)
        if [stroke[:3] for stroke in strokes] != [stroke[:3] for stroke in self._strokes]:
            self.list.clear()
            self.list.addItems([""] * len(strokes))
            self.picked.emit(None)
        self._strokes = strokes
        for place, stroke in enumerate(strokes):
            item = self.list.item(place)
            item.setText(_entry(stroke, not proposal.present_arcs))
            item.setToolTip(tooltip(str(stroke)))
            if stroke.change:
                item.setCheckState(Qt.CheckState.Unchecked if stroke.is_declined else Qt.CheckState.Checked)
        for widget in (self.threshold, self.list):
            widget.blockSignals(False)
        self._ticks.setVisible(bool(proposal.changes))
        self.list.setVisible(bool(strokes))

    def _show_state(self, proposal: Proposal) -> None:
        work, scores, score = self._work, self._work.scores, proposal.found.options.score
        text = f"{score.title} …"
        if isinstance(scores, tuple):
            is_rough = score.is_bayesian and proposal.found.task.cases.has_gaps.any()
            text = f"{score.title} {'about ' * bool(is_rough)}{signed(scores.proposed)}"
            if scores.present is not None and proposal.taken:
                text += f" ({signed(scores.proposed - scores.present, '+')} on the present)"
        self.score.setText(text)
        self.score.setToolTip(tooltip("Of the graph with the ticked changes. Higher is better."))
        self.score.setVisible(not isinstance(scores, Error) and not work.is_stale)
        stale = "The table or the nodes have changed since this was learned. Learn again, or undo that."
        breach = f"Against what you have said, it {listed(work.breaches, 3)}. Learn again." * bool(
            work.breaches
        )
        self.problem.setText(stale if work.is_stale else str(scores) if isinstance(scores, Error) else breach)
        self.problem.setVisible(bool(self.problem.text()))
        self.accept.setEnabled(work.can_accept)
        is_part = len(proposal.taken) < len(proposal.changes)
        self.accept.setText(
            f"Accept {len(proposal.taken):,} of {len(proposal.changes):,}" if is_part else "Accept"
        )
