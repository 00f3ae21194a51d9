"""Random clicks and keys raise nothing, never show a wrong belief, and can all be undone."""

import random

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit, QWidget

import bnstudio as bn
from bnstudio.model.findings import query_arguments
from bnstudio.ui.dialogs import prompts
from tests.ui.sample.conftest import Watcher
from tests.ui.user import CONTROL, PLAIN, SHIFT

KEYS = [
    *(f"Ctrl+{key}" for key in "ZZZYACVXDKJELGRTBF1209-="),
    *("Del", "Esc", "Return", "Tab", "Space", "Up", "Down", "Left", "Right", "Ctrl+Right", "Shift+Down"),
    *("F2", "F6", "F7", "F8", "F9", "F12", "Alt+1", "Ctrl+Shift+K"),
]
LEARNING_KEYS = [
    *("F5", "F5", "Ctrl+Shift+A", "Ctrl+Shift+A", "Ctrl+F5", *(f"Ctrl+Shift+{k}" for k in "TGGB")),
    *("Ctrl+Z", "Ctrl+Y", "Del", "Space", "Down", "Tab", "Return", "Esc", "Ctrl+0"),
]
SAMPLING_KEYS = [
    *("Ctrl+Return", "Ctrl+Return", "Ctrl+.", "F11", *(f"Ctrl+Shift+{key}" for key in "PPRLECDXM")),
    *("Ctrl+4", "Ctrl+4", "Ctrl+4", "Ctrl+2", "Ctrl+Z", "Ctrl+R", "Del", "Space", "Down", "Tab", "F6"),
]
TEXTS = ["0.3\n", "1", "2", "1/3\t", "yes", "lung\n", "no\n", "x", "0\n"]


@pytest.fixture(autouse=True)
def cancelled_dialogs(answers, monkeypatch):
    for prompt in ("tables_to_open", "file_to_write"):
        monkeypatch.setattr(prompts, prompt, lambda *_: None)


def act(user, chance, keys=KEYS):
    def on_canvas():
        front = user.bench.camera or user.bench.front
        if front is not user.canvas:
            pills = [
                front.transform().map(rect.center()).toPoint()
                for rect in getattr(front, "rects", {}).values()
            ]
            return front, chance.choice([*filter(front.rect().contains, pills), inside(front)])
        if user.session.network.nodes and chance.random() < 0.7:
            node = chance.choice(user.session.network.nodes)
            state = user.state_of(node.name, chance.choice(node.states))
            point = chance.choice([user.title_of(node.name), user.rim_of(node.name), state])
            if user.canvas.rect().contains(point):
                return point
        return inside(user.canvas)

    def inside(widget):
        seen = widget.visibleRegion().boundingRect()
        return seen.topLeft() + QPoint(
            int(chance.random() * seen.width()), int(chance.random() * seen.height())
        )

    def click_a_control():
        kinds = QAbstractButton | QAbstractItemView | QComboBox | QLineEdit
        controls = [w for w in user.bench.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()]
        control = chance.choice([each for each in controls if each.visibleRegion().rectCount()])
        chance.choice([user.click, user.click, user.double_click])((control, inside(control)))

    def open_the_context_menu():
        point, reason = on_canvas(), QContextMenuEvent.Reason.Mouse
        widget, point = point if isinstance(point, tuple) else (user.canvas, point)
        widget.setFocus()
        QApplication.sendEvent(widget, QContextMenuEvent(reason, point, widget.mapToGlobal(point)))

    if (popup := QApplication.activePopupWidget()) and chance.random() < 0.8:
        user.click((popup, inside(popup)))
    elif front := popup or QApplication.activeModalWidget():
        front.close()
    else:
        user.turn_to()
        chance.choice([
            lambda: user.press(chance.choice(keys)),
            lambda: user.press(chance.choice(keys)),
            lambda: user.type(chance.choice(TEXTS)),
            lambda: user.click(on_canvas(), chance.choice([PLAIN, PLAIN, SHIFT, CONTROL])),
            lambda: user.drag(on_canvas(), on_canvas()),
            click_a_control,
            chance.choice([click_a_control, open_the_context_menu, lambda: user.double_click(on_canvas())]),
        ])()  # fmt: skip
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.settle()


@pytest.mark.parametrize(("example", "seed"), [*(("asia", k) for k in range(3)), ("motif", 0), ("motif", 1)])
def test_random_use(user, example, seed):
    user.open(example).press("Ctrl+3" if example == "motif" else "Ctrl+2")
    chance, session, start = random.Random(seed), user.session, user.session.project
    for _ in range(200):
        act(user, chance, LEARNING_KEYS if example == "motif" else KEYS)
        if session.keeper.shown is not session.beliefs:
            assert user.bench.workspace == "Sample"
            continue
        try:
            seen, done = query_arguments(session.network, session.case.findings)
            expected = bn.infer(session.network, seen, do=done, method="elimination")
        except bn.Error:
            assert not any(map(user.beliefs, session.network.names))
        else:
            for name in session.network.names:
                assert user.beliefs(name) == pytest.approx(expected.array(name))
    user.canvas.setFocus()
    while session.document.history.past:
        session.undo()
    assert session.project == start


@pytest.mark.parametrize("seed", range(2))
def test_random_sampling(asia, seed):
    """Runs and races go on while the user acts. Bars are exact, or marked and for the present question."""
    user, chance = Watcher(asia.qtbot, asia.window), random.Random(seed)
    session = user.session
    user.press("Ctrl+4")
    user.start_a_long_run()
    for _ in range(150):
        act(user, chance, SAMPLING_KEYS)
        shown = session.keeper.shown
        assert shown.are_for(session.network, session.case.findings)
        assert shown is session.beliefs or user.bench.workspace == "Sample"
        if shown.estimates is not None:
            assert shown.estimates.network is session.network
            assert user.status.startswith("Approximate")
        if run := user.bench.sample.runner.run:
            assert shown.are_for(run.network, run.findings)
