"""A sampler one draw at a time: the step in words and bars here, and the sample itself on the canvas."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSlider

from bnstudio.document.step_words import Story, ends_sample, introduction
from bnstudio.errors import Error
from bnstudio.inference.sampling.options import SAMPLERS, SamplingOptions
from bnstudio.inference.sampling.steps import Step
from bnstudio.ui import theme
from bnstudio.ui.belief_messages import failure_text
from bnstudio.ui.sample.step_bars import Chance, ChanceBars
from bnstudio.ui.sample.step_marks import spotlight_of
from bnstudio.ui.sample.step_walk import Walk
from bnstudio.ui.session import Session, Spotlight
from bnstudio.ui.widgets import STRETCH, ElidedLabel, button, column, empty, holding, label, row

_PAUSES_MS = (3000, 1800, 1000, 500, 200, 60)
_NO_DRAWS = (
    "Belief propagation has no draws: it passes messages between nodes until they settle. "
    "Choose a sampler to step through."
)


def _command(text: str, key: str, pressed: Callable[[], object]) -> QPushButton:
    made = button(text, pressed, tip=f"{text} ({key})")
    made.addAction("", QKeySequence(key), made.click)
    return made


class StepPage(QFrame):
    playing_changed = Signal()

    def __init__(self, session: Session, settings: Callable[[], tuple[str, SamplingOptions]]) -> None:
        super().__init__()
        self._session, self._settings = session, settings
        self._walk: Walk | None = None
        self._spotlight: Spotlight | None = None
        self.shown: Step | None = None
        self.figures: dict[str, str] = {}
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._play_on)
        self.next = button(
            "Next step", self.step, "primary", "Next step (F11)"
        )  # the Sample menu has the key
        self.finish = _command("Finish this sample", "Shift+F11", self.finish_sample)
        self.play = _command("Play", "Ctrl+F11", lambda: self._set_playing(not self._timer.isActive()))
        self.again = _command("Start again", "Ctrl+Shift+F11", self.restart)
        self.play.setMinimumWidth(68)
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setMaximum(len(_PAUSES_MS) - 1)
        self.speed.setPageStep(1)
        self.speed.setAccessibleName("Speed of play")
        self.speed.setFixedWidth(80)
        self.speed.valueChanged.connect(lambda speed: self._timer.setInterval(_PAUSES_MS[speed]))
        self.speed.setValue(2)
        self.place, self.sentence, self._figures = ElidedLabel("strong"), label(wrap=True), row(spacing=18)
        self.sentence.setFont(theme.font(16))
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.chances, self.acceptance = (
            ChanceBars("Chances of the states"),
            ChanceBars("Chance of acceptance"),
        )
        self._arrange()
        session.question_changed.connect(self._follow_question)
        self.restart()

    def _arrange(self) -> None:
        top = row(
            self.next, self.finish, self.play, label("Speed", "hint"), self.speed, self.again, 12, self.place
        )
        top.setStretchFactor(self.place, 1)
        words = holding(column(self.sentence, self._figures))
        body = row(words, self.chances, self.acceptance, spacing=24)
        for part, share in ((words, 6), (self.chances, 4), (self.acceptance, 3)):
            body.setStretchFactor(part, share)
        layout = column(top, body, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def step(self) -> None:
        self._set_playing(False)
        self._go(to_end_of_sample=False)

    def finish_sample(self) -> None:
        self._set_playing(False)
        self._go(to_end_of_sample=True)

    def restart(self) -> None:
        self._set_playing(False)
        self._leave_canvas()
        if self._walk:
            self._walk.end()
        self._walk, self.shown, self.figures = None, None, {}
        can_step, words = self._prospect()
        for control in (self.next, self.finish, self.play, self.speed):
            control.setEnabled(can_step)
        self.again.setEnabled(False)
        self.place.clear()
        self.sentence.setText(words)
        empty(self._figures)
        self.chances.hide()
        self.acceptance.hide()

    def _prospect(self) -> tuple[bool, str]:
        """Whether there may be steps, and what to say before the first."""
        if not self._session.network.nodes:
            return False, "Add a node first."
        try:
            method, options = self._settings()
        except Error as error:
            return True, str(error)
        return (
            (True, introduction(method, textbook=options.textbook))
            if method in SAMPLERS
            else (False, _NO_DRAWS)
        )

    def _follow_question(self) -> None:
        walk, session = self._walk, self._session
        if not walk or walk.network is not session.network or walk.findings != session.case.findings:
            self.restart()

    def _set_playing(self, is_playing: bool) -> None:
        self.play.setText("Pause" if is_playing else "Play")
        if is_playing:
            self._timer.start()
            self._play_on()
        else:
            self._timer.stop()
        self.playing_changed.emit()

    def _play_on(self) -> None:
        if not (self._walk and self._walk.is_busy):
            self._go(to_end_of_sample=False)

    def _go(self, *, to_end_of_sample: bool) -> None:
        if not self.next.isEnabled():
            return
        try:
            self._walk = self._walk or Walk(self._session, *self._settings(), self._show, self._fail)
        except Error as error:
            self._fail(error)
            return
        self.again.setEnabled(True)
        self._walk.go(to_end_of_sample=to_end_of_sample)

    def _fail(self, error: Error) -> None:
        self.restart()
        self.sentence.setText(failure_text(error))
        self._session.keeper.blame_findings(error)

    def _show(self, step: Step) -> None:
        assert self._walk
        story = Story(self._walk.network, self._walk.findings, self._walk.method, step)
        self.shown, self.figures = step, story.figures
        self.place.setText(f"Sample {step.sample:,}{' is finished' * ends_sample(step)}")
        self.sentence.setText(story.sentence)
        empty(self._figures)
        for heading, text in self.figures.items():
            figure = label()
            figure.setFont(theme.font(18, bold=True))
            figure.setText(figure.fontMetrics().elidedText(text[:99], Qt.TextElideMode.ElideRight, 120))
            self._figures.addLayout(column(STRETCH, label(heading, "heading"), figure, spacing=0))
        self._figures.addStretch(1)
        self._show_chances(step, story)
        if self.isVisible():
            self._mark_canvas(step)

    def _show_chances(self, step: Step, story: Story) -> None:
        self.chances.setVisible(bool(step.chances) or not story.outcomes)
        self.acceptance.setVisible(bool(story.outcomes))
        node = self._session.network.node(step.nodes[0]) if step.chances else None
        chances = [
            Chance(state, chance, state == step.states[step.nodes[0]])
            for state, chance in zip(node.states if node else (), step.chances, strict=True)
        ]
        self.chances.show_chances(story.distribution, chances, None if story.outcomes else step.random)
        if story.outcomes:
            (yes, no), chance = story.outcomes, min(step.ratio or 0.0, 1.0)
            outcomes = [Chance(yes, chance, bool(step.accepted)), Chance(no, 1 - chance, not step.accepted)]
            self.acceptance.show_chances(f"Whether to {yes} it", outcomes, step.random)

    def _mark_canvas(self, step: Step) -> None:
        self._session.keeper.show_estimates(step.estimates, blank=True)
        self._spotlight = spotlight_of(self._session.network, step)
        self._session.set_spotlight(self._spotlight)

    def _leave_canvas(self) -> None:
        spotlight, self._spotlight = self._spotlight, None
        if spotlight:
            self._session.keeper.show_estimates(None)
            if self._session.spotlight is spotlight:
                self._session.set_spotlight(None)

    def showEvent(self, event: QShowEvent) -> None:
        if self.shown:
            self._mark_canvas(self.shown)

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)
        self._leave_canvas()
