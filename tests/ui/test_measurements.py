from PySide6.QtWidgets import QApplication

from bnstudio.document.document import Document
from bnstudio.layout.layered import placed
from bnstudio.model.project import Project
from tests.model.test_measurements import NET


def opened(user):
    user.session.open(Document(placed(Project(NET))))
    user.settle()
    return user.bench.findings


def test_a_value_is_typed_into_the_findings_panel(user):
    panel = opened(user)
    user.click(panel.search)
    user.type("age 63\n")
    assert panel.list.topLevelItem(0).text(1) == "63 y (old)"
    assert user.numbers("ill") == ["60.0", "40.0"]


def test_a_value_is_asked_for_from_the_context_menu(user):
    panel = opened(user)
    user.click(user.title_of("age"))
    user.choose_in_context_menu(user.title_of("age"), "Enter a value")
    dialog = QApplication.activeModalWidget()
    user.type("x\n")
    assert "not a number" in dialog.reading.text()
    user.press("Backspace")
    user.type("41,5")
    assert dialog.reading.text() == "State: middle"
    user.press("Return")
    assert panel.list.topLevelItem(0).text(1) == "41.5 y (middle)"


def test_the_inspector_shows_the_intervals(user):
    opened(user)
    user.edit_table("age")
    inspector = user.bench.inspector
    assert inspector.bins_heading.text() == "Intervals, in y"
    assert inspector.bins.text().splitlines()[-1] == "≥60  →  old"
    user.edit_table("ill")
    assert not inspector.bins.isVisible()
