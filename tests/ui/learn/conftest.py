import csv

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent


def write_patients(path, rows=600, missing=0.0):
    """Smoking and age cause disease, which causes a cough; the ward has nothing to do with any."""
    random = np.random.default_rng(1)
    smoker, age = random.random(rows) < 0.4, random.integers(30, 90, rows)
    ill = random.random(rows) < 0.05 + 0.45 * smoker + 0.45 * (age >= 60)
    cough = random.random(rows) < np.where(ill, 0.9, 0.15)
    columns = [np.where(flags, "yes", "no") for flags in (smoker, ill, cough)]
    cells = np.array([*columns, age.astype(str), random.choice(["east", "west"], rows)]).T
    cells[random.random(cells.shape) < missing] = "?"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["smoker", "disease", "cough", "age", "ward"], *cells])
    return path


class Researcher:
    """A user's ways with the Learn workspace."""

    def __init__(self, user, folder):
        self.user, self.session, self.folder = user, user.session, folder

    def drop(self, *paths):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        self.user.window.dropEvent(QDropEvent(QPointF(300, 300), *how))
        self.user.settle()

    def start(self, outcome="disease", **how):
        self.drop(write_patients(self.folder / "patients.csv", **how))
        self.user.choose(self.panel.outcome, outcome)
        return self

    @property
    def panel(self):
        return self.user.bench.learn.panel

    @property
    def page(self):
        return self.user.bench.learn.graph

    def learn(self):
        self.user.click(self.panel.go)
        self.rest()

    def accept(self):
        self.user.click(self.page.proposal.accept)

    def rest(self):
        self.user.settle()
        self.page.view.glide.setCurrentTime(self.page.view.glide.duration())

    def node(self, name):
        view = self.page.view
        return view, view.transform().map(view.rects[name].center()).toPoint()

    def arc(self, parent, child):
        view = self.page.view
        [line] = [arc.path for stroke, arc in view.lines() if stroke.arc == (parent, child)]
        return view, view.transform().map(line.pointAtPercent(0.5)).toPoint()

    @property
    def lines(self):
        return {(stroke.kind, *stroke.arc) for stroke in self.page.view.strokes}

    @staticmethod
    def listed(view):
        return [view.item(place).text() for place in range(view.count())]


@pytest.fixture
def researcher(user, tmp_path):
    return Researcher(user, tmp_path)
