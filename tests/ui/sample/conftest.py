import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from bnstudio.document import watched_run
from bnstudio.ui.sample import race_page, runner
from bnstudio.ui.sample.methods import TITLES
from tests.ui.user import User


class Watcher(User):
    """A user of the Sample workspace, who does not wait for a run or a race before acting again."""

    def settle(self):
        jobs, unawaited = self.session.jobs, {runner.LANE, race_page.LANE}
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: set(jobs._lanes) <= unawaited, timeout=30_000)
        QApplication.processEvents()

    def wait(self):
        User.settle(self)

    @property
    def panel(self):
        return self.bench.sample.panel

    @property
    def form(self):
        return self.panel.form

    @property
    def pages(self):
        return self.bench.sample.pages

    @property
    def sight(self):
        return self.bench.sample.runner.sight

    @property
    def figures(self):
        verdict = self.panel.verdict
        return dict(zip(verdict.names.text().splitlines(), verdict.values.text().splitlines(), strict=True))

    def observe(self, **findings):
        for name, state in findings.items():
            self.click(self.state_of(name, state))

    def tick(self, box):
        self.click((box, QPoint(7, box.height() // 2)))

    def fill(self, field, text):
        self.click(field)
        self.press("Ctrl+A", "Backspace")
        self.type(f"{text}\t")

    def set_up(self, method, **fields):
        self.choose(self.form.method, TITLES[method])
        for name, text in fields.items():
            self.fill(getattr(self.form, name), text)

    def run(self, method, **fields):
        self.set_up(method, **fields)
        self.click(self.panel.go)
        self.wait()

    def start_a_long_run(self):
        self.set_up("likelihood-weighting", samples="100,000,000,000")
        self.click(self.panel.go)
        self.qtbot.waitUntil(lambda: self.sight.estimates is not None)


@pytest.fixture
def watcher(asia, monkeypatch):
    """In the Sample workspace on Asia, where runs are paced as usual but never sleep."""
    monkeypatch.setattr(watched_run, "FRAME", 0.002)
    user = Watcher(asia.qtbot, asia.window)
    user.press("Ctrl+4")
    return user
