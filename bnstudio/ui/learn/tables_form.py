"""The choices in learning the tables of the present graph, and EM's curve."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from bnstudio.document.fitting import with_learned_tables
from bnstudio.document.following import unseen_tables
from bnstudio.learning.parameters.fitting import Curves, FitOptions, Fitted
from bnstudio.model.network import Network
from bnstudio.ui.learn.applying import LANE, apply_when_done
from bnstudio.ui.learn.fields import NumberField, side_by_side
from bnstudio.ui.panels.node_ticks import NodeTicks
from bnstudio.ui.plots import Plot
from bnstudio.ui.session import Session
from bnstudio.ui.table.fields import Choice, titled
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import column, label, tooltip
from bnstudio.wording import counted, signed

_PRIORS = (
    ("Uniform", "uniform"),
    ("The present tables", "tables"),
    ("The counts so far", "counts"),
)
_MONTE_CARLO = (("If needed", "auto"), ("Always", "always"), ("Never", "never"))
_MOST_CURVES = 10
_LIKELIHOODS, _CHANGES = (
    "Likelihood by iteration of EM",
    "Change in the tables by iteration of Monte Carlo EM",
)


class TablesForm(QFrame):
    def __init__(self, session: Session, source: TableSource) -> None:
        super().__init__()
        self._session, self._source = session, source
        self._prior_from, self._monte_carlo = "uniform", FitOptions.monte_carlo
        self._live: list[Curves] = []  # the worker leaves the latest here
        self._learned: Network | None = None
        self._unseen: set[int] = set()
        self.prior_from = Choice("Prior", self._set_prior)
        self.prior_from.setToolTip(
            tooltip("With the counts so far, new cases are added to those already learned.")
        )
        self.prior_from.show_options(_PRIORS, self._prior_from)
        self.restarts = NumberField("EM restarts", "automatic", "Further runs from random tables.")
        self.iterations = NumberField("Most iterations", str(FitOptions.max_iterations), "Of one run of EM.")
        self.monte_carlo = Choice("Monte Carlo EM", self._set_monte_carlo)
        self.monte_carlo.setToolTip(
            tooltip("Samples the empty cells. It is needed for cases that are too dense for exact EM.")
        )
        self.monte_carlo.show_options(_MONTE_CARLO, self._monte_carlo)
        self.samples = NumberField(
            "Samples", str(FitOptions.samples), "For each sampled case in an iteration, at first. They grow."
        )
        self.classes = NumberField(
            "Add hidden classes", "none", "A mixture: gives every node a hidden parent with this many states."
        )
        self.locked = NodeTicks("Locked tables")
        self.locked.list.setFixedHeight(96)
        self.locked.setMaximumWidth(1000)
        self.plot, self.outcome = Plot(_LIKELIHOODS), label(role="status", wrap=True)
        self.plot.setFixedHeight(150)
        self.setLayout(column(
            self.outcome, self.plot, side_by_side(self.restarts, self.iterations),
            side_by_side(self.monte_carlo, self.samples), titled(self.classes), self.locked, spacing=10,
        ))  # fmt: skip
        self.locked.changed.connect(self._refresh)
        session.edited.connect(self._refresh)
        source.changed.connect(self._refresh)
        session.opened.connect(self._start_over)
        session.jobs.ticked.connect(self._show_live)
        self._refresh()

    def _set_prior(self, source: str) -> None:
        self._prior_from = source

    def _set_monte_carlo(self, when: str) -> None:
        self._monte_carlo = when
        self.samples.setEnabled(when != "never")

    def _start_over(self) -> None:
        self.locked.ticked, self._unseen = [], set()

    def _lock_unseen(self) -> None:
        """Once, so that the user can untick them."""
        network, dataset = self._session.network, self._source.dataset
        if dataset is not None:
            unseen = unseen_tables(network, dataset)
            kept = [key for key in self.locked.ticked if key in unseen or key not in self._unseen]
            self.locked.ticked = list(dict.fromkeys([*kept, *sorted(unseen - self._unseen)]))
            self._unseen = unseen

    def _refresh(self) -> None:
        self._lock_unseen()
        self.locked.show_nodes(self._session.network)
        self.locked.setVisible(bool(self._session.network.nodes))
        is_current = self._learned is self._session.network
        self.outcome.setVisible(is_current)
        self.plot.setVisible(is_current and any(len(curve.x) > 1 for curve in self.plot.curves))  # type: ignore[arg-type]

    def options(self, prior: float, seed: int, *, for_a_new_graph: bool = False) -> FitOptions:
        locked = self.locked.show_nodes(self._session.network)
        iterations = self.iterations.whole()
        samples = self.samples.whole() if self.samples.isEnabled() else None
        return FitOptions(
            prior, "uniform" if for_a_new_graph else self._prior_from, locked,
            FitOptions.max_iterations if iterations is None else iterations,
            restarts=self.restarts.whole(), seed=seed, monte_carlo=self._monte_carlo,
            samples=FitOptions.samples if samples is None else samples,
        )  # fmt: skip

    def learn(self, prior: float, seed: int, done: Callable[[], object]) -> None:
        if (dataset := self._source.dataset) is None:
            return
        live = self._live = []

        def applied(_: object, fitted: Fitted) -> None:
            self.classes.clear()  # or the next run would add another
            self.show_result(fitted)
            done()

        project, options, classes = self._session.project, self.options(prior, seed), self.classes.whole()
        work = partial(
            with_learned_tables, project, dataset, options, classes, lambda curves: live.append(curves)
        )
        apply_when_done(self._session, self._source, "Learn the tables", work, applied)

    def _show_live(self) -> None:
        if not self._session.jobs.is_running(LANE):
            if self._live:
                self._live = []
                self._refresh()
        elif len(self._live) > 1:
            del self._live[:-1]
            self._learned = None
            self.outcome.hide()
            self._draw(self._live[0])
            self.plot.show()

    def _draw(self, curves: Curves) -> None:
        others = [run for place, run in enumerate(curves.runs) if place != curves.best]
        runs = [*curves.runs[curves.best : curves.best + 1], *others[-_MOST_CURVES:]]
        names = ["best run" if others else "", *[""] * len(others)]
        lines = [(name, range(1, len(run) + 1), run) for name, run in zip(names, runs, strict=False)]
        y_label = "change in the tables" if curves.are_changes else ""
        self.plot.setAccessibleName(_CHANGES if curves.are_changes else _LIKELIHOODS)
        self.plot.show_curves(lines, x_label="iteration", y_label=y_label)  # type: ignore[arg-type]

    def show_result(self, fitted: Fitted) -> None:
        self._learned, steps = self._session.network, len(fitted.curve)
        how = f"EM {'converged' if fitted.converged else 'did not converge'} in {counted(steps, 'iteration')}"
        if fitted.monte_carlo:
            sampled = counted(fitted.monte_carlo.rows, "case")
            text = f"Monte Carlo {how}. It sampled {sampled}, so the tables are estimates."
        else:
            likelihood = signed(fitted.curve[-1])
            text = f"{how if steps > 1 else 'The cases were counted'}. Log-likelihood {likelihood}."
        self.outcome.setText(text)
        self._draw(fitted.curves)
        self._refresh()
