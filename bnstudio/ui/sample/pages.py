"""What lies below the canvas in the Sample workspace: one page at a time."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from bnstudio.ui.sample.plots_page import PlotsPage
from bnstudio.ui.sample.race_page import RacePage
from bnstudio.ui.sample.runner import Runner
from bnstudio.ui.sample.score_page import ScorePage
from bnstudio.ui.sample.settings_form import SettingsForm
from bnstudio.ui.sample.step_page import StepPage
from bnstudio.ui.sample.subject import Subject
from bnstudio.ui.session import Session
from bnstudio.ui.views import PLOTS_PAGE, RACE_PAGE, SAMPLE_PAGES, SCORE_PAGE, STEPS_PAGE
from bnstudio.ui.widgets import STRETCH, add_segments, column, holding, row


class Pages(QFrame):
    """`chosen` is told of a click on a page's name."""

    def __init__(
        self, session: Session, runner: Runner, form: SettingsForm, chosen: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.subject = Subject(session)
        self.plots = PlotsPage(session, runner, self.subject)
        self.score = ScorePage(session, runner, self.subject)
        self.race, self.steps = RacePage(session, form.chosen_seed), StepPage(session, form.settings)
        self._pages: dict[str, QWidget] = {
            PLOTS_PAGE: self.plots, RACE_PAGE: self.race, SCORE_PAGE: self.score, STEPS_PAGE: self.steps,
        }  # fmt: skip
        names = holding(row(spacing=0))
        self.tabs = add_segments(names, SAMPLE_PAGES, chosen)
        layout = column(row(names, STRETCH, self.subject), spacing=8, margins=(14, 8))
        for page in self._pages.values():
            layout.addWidget(page, 1)
        self.setObjectName("panel")
        self.setLayout(layout)
        self.show_page(PLOTS_PAGE)

    def show_page(self, name: str) -> None:
        self.current, focused = name, self.window().focusWidget()
        if focused and self.isAncestorOf(focused) and not self._pages[name].isAncestorOf(focused):
            self.tabs[name].setFocus()  # or it would jump to the top of the window
        for each in sorted(self._pages, key=name.__eq__):  # hiding first, so that nothing has to grow
            self._pages[each].setVisible(each == name)
            self.tabs[each].setChecked(each == name)
        self.subject.setVisible(name in (PLOTS_PAGE, SCORE_PAGE))
        self.subject.states.setVisible(name == PLOTS_PAGE)
