import pytest
from PySide6.QtCore import QPoint

from bnstudio.document.document import Document
from bnstudio.ui.dialogs import prompts


def patients(rows=range(60)):
    """Disease begins at the age of 60, and two pressures of 0 stand for missing ones."""
    lines = [
        f"P{i:03},{30 + i // 2 * 2},{0 if i in (5, 9) else 110 + i * 7 % 50},"
        f"{'367?'[i % 4]},{1 + i % 3 if i >= 30 else 0}"
        for i in rows
    ]
    return "\n".join(["id,age,pressure,thal,num", *lines, ""])


class Preview:
    """The Learn workspace's table page, and a user's ways with it."""

    def __init__(self, user, folder):
        self.user, self.session, self.folder = user, user.session, folder
        self.session.open(Document())
        user.click(user.bench.top.tabs["Learn"])
        self.source, self.page = user.bench.learn.source, user.bench.learn.table
        self.editor, self.reading = self.page.editor, self.page.reading

    def file(self, name, text, encoding="utf-8"):
        (self.folder / name).write_text(text, encoding=encoding)
        return self.folder / name

    def open(self, name, text, encoding="utf-8"):
        self.source.open([self.file(name, text, encoding)])
        self.user.settle()
        return self

    def column(self, name):
        return self.source.dataset.column(name)

    def click_heading(self, name, *modifiers):
        header = self.page.grid.horizontalHeader()
        x = header.sectionViewportPosition(self.source.dataset.find(name)) + 30
        self.user.click((header.viewport(), QPoint(x, 12)), *modifiers)

    def click_row(self, tree, place, *modifiers):
        point = tree.visualItemRect(tree.topLevelItem(place)).topLeft() + QPoint(12, 8)
        self.user.click((tree.viewport(), point), *modifiers)

    @property
    def steps(self):
        return [step.label for step in self.session.document.history.past]


@pytest.fixture
def preview(user, tmp_path, answers, monkeypatch):
    monkeypatch.setattr(prompts, "tables_to_open", lambda *_: answers.pop(0))
    return Preview(user, tmp_path)


@pytest.fixture
def clinic(preview):
    return preview.open("clinic.csv", patients())
