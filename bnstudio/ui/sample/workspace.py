"""Puts the Sample workspace together, carries out its commands, and decides what the bars show."""

from PySide6.QtCore import QObject, Signal

from bnstudio.kernels.loader import SAMPLING
from bnstudio.ui.sample.pages import Pages
from bnstudio.ui.sample.panel import SamplePanel
from bnstudio.ui.sample.runner import Phase, Runner
from bnstudio.ui.session import Session
from bnstudio.ui.views import PLOTS_PAGE, RACE_PAGE, STEPS_PAGE
from bnstudio.ui.widgets import finish_typing


class SampleWorkspace(QObject):
    """A run's estimates are on the canvas only while its verdict is in sight. Out of sight, it is paused.

    A run and a race never work at once, as each would distort the other's times.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._is_in_front = self._has_the_bars = False
        self.runner = Runner(session)
        self.panel = SamplePanel(session, self.runner, self.press, self.stop)
        self.pages = Pages(session, self.runner, self.panel.form, self.show_page)
        self.runner.sight_changed.connect(self._show_estimates)
        self.runner.phase_changed.connect(self.changed)
        self.pages.race.changed.connect(self._make_way_for_race)
        self.pages.steps.playing_changed.connect(self.changed)
        self.changed.connect(lambda: self.panel.stop.setEnabled(self.is_working))
        self.panel.stop.setEnabled(False)
        self.panel.form.changed.connect(self.runner.stop)
        self.panel.form.changed.connect(self.pages.steps.restart)
        self.panel.form.entered.connect(self._enter)
        SAMPLING.warm_in_background()

    @property
    def is_working(self) -> bool:
        return self.runner.is_under_way or self.pages.race.is_racing or self.pages.steps.is_playing

    def set_in_front(self, is_in_front: bool) -> None:
        self._is_in_front = is_in_front
        if not is_in_front:
            self.runner.pause()
        self._show_estimates()

    def show_page(self, name: str) -> None:
        """The steps need the canvas for themselves, so the run's bars and verdict go before they appear."""
        if name == STEPS_PAGE:
            self.runner.pause()
            self._give_up_the_bars()
        self.pages.show_page(name)
        self.panel.verdict.setVisible(name != STEPS_PAGE)
        self._show_estimates()
        self.changed.emit()

    def press(self) -> None:
        finish_typing()
        self.pause_or_resume() if self.runner.is_under_way else self.run()

    def run(self) -> None:
        finish_typing()
        with self._session.reporting():
            method, options = self.panel.form.settings()
            self._session.said.emit(None)  # a mistake in the settings has been mended
            self._make_way_for_run()
            self.runner.start(method, options)

    def pause_or_resume(self) -> None:
        if self.runner.phase is Phase.PAUSED:
            self._make_way_for_run()
            self.runner.resume()
        else:
            self.runner.pause()

    def stop(self) -> None:
        if self.pages.steps.is_playing:
            self.pages.steps.play.click()
        elif self.pages.race.is_racing:
            self.pages.race.stop()
        else:
            self.runner.stop()

    def race(self) -> None:
        self.show_page(RACE_PAGE)
        self.pages.race.start()

    def step(self) -> None:
        finish_typing()
        self.show_page(STEPS_PAGE)
        self.pages.steps.step()

    def _enter(self) -> None:
        """Enter in a field runs, unless the settings are being typed for the steps or the race."""
        if self.pages.current not in (STEPS_PAGE, RACE_PAGE) and self._session.network.nodes:
            self.run()

    def _make_way_for_run(self) -> None:
        self.pages.race.stop()
        if self.pages.current in (STEPS_PAGE, RACE_PAGE):
            self.show_page(PLOTS_PAGE)

    def _make_way_for_race(self) -> None:
        if self.pages.race.is_racing:
            self.runner.pause()
        self.changed.emit()

    def _show_estimates(self) -> None:
        runner = self.runner
        has_something = runner.is_under_way or runner.sight.estimates is not None
        if has_something and self._is_in_front and self.pages.current != STEPS_PAGE:
            self._has_the_bars = True
            self._session.keeper.show_estimates(runner.sight.estimates, blank=True)
        else:
            self._give_up_the_bars()

    def _give_up_the_bars(self) -> None:
        if self._has_the_bars:
            self._has_the_bars = False
            self._session.keeper.show_estimates(None)
