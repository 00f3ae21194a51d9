"""The plots of a run: those that mean something for its method."""

from bnstudio.inference.sampling.options import CHAINS, PROPAGATION
from bnstudio.ui.plots import Plot
from bnstudio.ui.sample import charts
from bnstudio.ui.sample.page import Page, exact_beliefs
from bnstudio.ui.sample.runner import Runner
from bnstudio.ui.sample.subject import Subject
from bnstudio.ui.session import Session
from bnstudio.ui.table.fields import reveal
from bnstudio.ui.widgets import column, holding, label, row

_EMPTY = "Run a method to see how the estimate of a state settles. Select a node on the canvas to follow it."
_INDEPENDENT = "These samples are independent, so they have no autocorrelation. "
_WEIGHTED = _INDEPENDENT + "The trace shows some of them, before weighting."
_NOTES = {
    "rejection": _INDEPENDENT + "Each is kept or not, and has no other weight.",
    "likelihood-weighting": _WEIGHTED,
    "importance": _WEIGHTED,
    **dict.fromkeys(
        CHAINS, "Chains that mix well overlap, and soon forget where they were. They have no weights."
    ),
    PROPAGATION: "Belief propagation draws nothing, so it has no band, trace, weights or acceptance rate.",
}


class PlotsPage(Page):
    def __init__(self, session: Session, runner: Runner, subject: Subject) -> None:
        super().__init__()
        self._session, self._runner, self._subject = session, runner, subject
        self.estimate, self.trace = Plot("Running estimate"), Plot("Trace", peers=True)
        self.autocorrelation, self.weights = Plot("Autocorrelation"), Plot("Weights", log_y=True)
        self.acceptance = Plot("Acceptance rate", log_x=True, peers=True)
        self.plots = (self.estimate, self.trace, self.autocorrelation, self.weights, self.acceptance)
        self.estimate.y_limits = self.trace.y_limits = self.acceptance.y_limits = 0, 100
        self.estimate.least_height = 0.02
        self.note = label(role="status", wrap=True)
        across = row(spacing=14)
        for plot in self.plots:
            plot.setMinimumWidth(90)
            frame = holding(column(label(plot.accessibleName(), "heading"), plot, spacing=3))
            across.addWidget(frame, 4 if plot is self.estimate else 3)
        self.setLayout(column(across, self.note, spacing=4))
        for signal in (runner.sight_changed, subject.changed, session.beliefs_changed):
            signal.connect(self.refresh)

    def draw(self) -> None:
        sight, node, state = self._runner.sight, self._subject.node, self._subject.state
        estimates = sight.estimates
        if estimates is None or node is None or estimates.network is not self._session.network:
            self.estimate.empty_text = "There are no estimates yet." if self._runner.is_under_way else _EMPTY
            self.estimate.show_curves([])
            self._show_only([self.estimate], "")
            return
        name, method, exact = node.name, estimates.method, exact_beliefs(self._session)
        shown, note = [self.estimate], _NOTES[method]
        charts.draw_estimate(
            self.estimate, sight, name, state, float(exact.array(name)[state]) if exact else None
        )
        if method != PROPAGATION:
            charts.draw_trace(self.trace, estimates, name, state)
            shown.append(self.trace)
        if method in CHAINS:
            charts.draw_autocorrelation(self.autocorrelation, estimates, name, state)
            shown.append(self.autocorrelation)
        if len(estimates.log_weights):
            charts.draw_weights(self.weights, estimates)
            shown.append(self.weights)
        if (estimates.acceptance, estimates.jump_acceptance) != (None, None):
            charts.draw_acceptance(self.acceptance, sight)
            shown.append(self.acceptance)
        self._show_only(shown, note if exact else f"{note} There is no exact value to compare with.")

    def _show_only(self, shown: list[Plot], note: str) -> None:
        for plot in self.plots:
            reveal(plot, plot in shown)
        self.note.setText(note)
