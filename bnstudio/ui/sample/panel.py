"""The Sample workspace's side panel: the settings, the buttons, the verdict and the findings."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from bnstudio.ui.panels.findings import FindingsPanel
from bnstudio.ui.sample.runner import Phase, Runner
from bnstudio.ui.sample.settings_form import SettingsForm
from bnstudio.ui.sample.verdict import Verdict
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import STRETCH, button, column, holding, row, scrolling


class SamplePanel(QFrame):
    """`press` runs, pauses or resumes, as the first button says."""

    def __init__(
        self, session: Session, runner: Runner, press: Callable[[], object], stop: Callable[[], object]
    ) -> None:
        super().__init__()
        self._runner = runner
        self.form, self.verdict, self.findings = SettingsForm(), Verdict(runner), FindingsPanel(session)
        self.go = button("Run", press, "primary")
        self.stop = button("Stop", stop, tip="End the run, and keep its estimates")
        self.clear = button("Reset", runner.clear, tip="Drop the estimates, and show the usual beliefs")
        buttons = row(self.go, self.stop, self.clear)
        buttons.setStretch(0, 1)
        content = column(
            self.form, buttons, self.verdict, 2, self.findings, STRETCH, spacing=10, margins=(16, 12)
        )
        self.setLayout(column(scrolling(holding(content, "panel"))))
        for signal in (runner.phase_changed, session.question_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        runner = self._runner
        self.go.setText({Phase.RUNNING: "Pause", Phase.PAUSED: "Resume"}.get(runner.phase, "Run"))
        self.go.setEnabled(runner.has_nodes)
        self.clear.setEnabled(runner.run is not None)
