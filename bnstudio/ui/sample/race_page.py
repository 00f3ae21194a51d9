"""Races several methods, and plots their errors against time."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout

from bnstudio.document.race import Lap, Race
from bnstudio.errors import Cancelled, Error, QueryError
from bnstudio.inference.sampling.options import PROPAGATION, SamplingOptions
from bnstudio.ui.learn.fields import NumberField
from bnstudio.ui.plots import Curve, Plot
from bnstudio.ui.sample.methods import TITLES, WITH_TEXTBOOK, title_of
from bnstudio.ui.sample.page import Page, exact_beliefs
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import (
    STRETCH,
    button,
    column,
    finish_typing,
    holding,
    label,
    row,
    scrolling,
    tooltip,
)
from bnstudio.wording import counted

LANE = "sample race"
_SECONDS = 1
_EMPTY = "Tick some methods and press Race. Each works for the same time, and the lowest curve wins."
_AGAINST_EXACT = "The error is the root mean square difference from the exact beliefs, in percentage points."
_AS_STATED = (
    "With no exact beliefs, this is each method's stated standard error (root mean square, in points). "
    "One that has not converged may understate it."
)


def _result(lap: Lap | None) -> str:
    if lap is None or not (lap.errors or lap.failure):
        return "" if lap is None else "…"
    if lap.failure:
        return "⚠ no result"
    return f"error {100 * lap.errors[-1]:#.2g}".rstrip(".") + (
        "  ✓" if lap.converged else "  ⚠ not converged"
    )


class RacePage(Page):
    """`seed` gives the seed that is typed in the side panel."""

    changed = Signal()

    def __init__(self, session: Session, seed: Callable[[], int]) -> None:
        super().__init__()
        self._session, self._seed = session, seed
        self.race: Race | None = None
        self.is_racing = self._was_stopped = False
        self._drawn: object = None
        self.ticks = {name: QCheckBox(title) for name, title in TITLES.items()}
        self.results = {name: label(role="status") for name in TITLES}
        entrants = QGridLayout()
        entrants.setVerticalSpacing(3)
        entrants.setColumnStretch(1, 1)
        for place, (name, tick) in enumerate(self.ticks.items()):
            tick.setChecked(name in ("likelihood-weighting", "importance", "gibbs"))
            entrants.addWidget(tick, place, 0)
            entrants.addWidget(self.results[name], place, 1)
        self.seconds = NumberField("Seconds each", f"{_SECONDS}", "Working time, preparation included.")
        self.seconds.setFixedWidth(56)
        self.seconds.returnPressed.connect(self.start)
        self.textbook = QCheckBox("Textbook versions")
        self.textbook.setToolTip(
            tooltip("Race the textbook versions of importance sampling and of the chains.")
        )
        self.go = button("Race", lambda: self.stop() if self.is_racing else self.start(), "primary")
        self.go.setMinimumWidth(64)
        controls = row(self.go, 4, self.seconds, label("seconds each"), 6, self.textbook, STRETCH, spacing=6)
        side = scrolling(holding(column(controls, entrants, STRETCH, spacing=8)))
        side.setFixedWidth(380)
        self.plot, self.note = (
            Plot("Error against time", log_x=True, log_y=True, peers=True),
            label(role="status", wrap=True),
        )
        self.plot.empty_text = _EMPTY
        self.setLayout(row(side, column(self.plot, self.note, spacing=4), spacing=14))
        session.jobs.ticked.connect(self._watch)
        session.question_changed.connect(self._drop_stale)

    def start(self) -> None:
        finish_typing()
        session = self._session
        with session.reporting():
            seconds, seed, plain = self.seconds.positive(_SECONDS), self._seed(), self.textbook.isChecked()
            entrants = {
                name: SamplingOptions(seconds=seconds, seed=seed, textbook=plain and name in WITH_TEXTBOOK)
                for name, tick in self.ticks.items()
                if tick.isChecked()
            }
            if not entrants:
                raise QueryError("Tick the methods that are to race.")
            if not session.beliefs_are_current:
                raise QueryError("The exact beliefs, which judge the race, are still being computed.")
            self.race = Race(session.network, session.case.findings, entrants, exact_beliefs(session))
            session.said.emit(None)  # a mistake in the settings has been mended
            self._enter(is_racing=True)
            session.jobs.run(
                LANE, "Racing", self.race.work, lambda _: self._enter(), self._failed, patience=0
            )

    def stop(self) -> None:
        if self.is_racing:
            self._session.jobs.drop(LANE)
            self._enter(was_stopped=True)

    def _failed(self, error: Error) -> None:
        if isinstance(error, Cancelled):
            self.stop()
            return
        self.race = None
        self._enter()
        if not self._session.keeper.blame_findings(error):
            self._session.report(error)

    def _enter(self, *, is_racing: bool = False, was_stopped: bool = False) -> None:
        self.is_racing, self._was_stopped = is_racing, was_stopped
        self.refresh()
        self.changed.emit()

    def _watch(self) -> None:
        if self.is_racing and self.race and self.race.laps is not self._drawn:
            self.refresh()

    def _drop_stale(self) -> None:
        race, session = self.race, self._session
        if race and (race.network is not session.network or race.findings != session.case.findings):
            session.jobs.drop(LANE)
            self.race = None
        self._enter(is_racing=self.is_racing and bool(self.race), was_stopped=self._was_stopped)

    def draw(self) -> None:
        race = self.race
        self._drawn = laps = race.laps if race else {}
        self.go.setText("Stop" if self.is_racing else "Race")
        self.go.setEnabled(bool(self._session.network.nodes))
        curves = []
        for name, result in self.results.items():
            lap = laps.get(name, Lap())
            result.setText(_result(laps.get(name)))
            done = counted(lap.samples, "iteration" if name == PROPAGATION else "sample")
            result.setToolTip(tooltip(lap.failure or done))
            # Every method has its place, so that it looks the same in every race.
            title = title_of(name, race.entrants[name]) if race and lap.errors else ""
            curves.append(Curve(title, lap.seconds, 100 * np.array(lap.errors)))
        is_exact = race is not None and race.exact is not None
        self.plot.empty_text = _EMPTY if race is None else "There are no errors to plot."
        y_label = "Error" if is_exact else "Standard error"
        self.plot.show_curves(curves, x_label="Working time, seconds", y_label=y_label)
        notes = [
            "Stopped early, so the times are not equal." * self._was_stopped,
            _AGAINST_EXACT if is_exact else _AS_STATED,
            *(f"{TITLES[name]}: {lap.failure}" for name, lap in laps.items() if lap.failure),
        ]
        self.note.setText(" ".join(filter(None, notes)) if race else "")
