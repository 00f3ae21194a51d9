"""Checks an installation from end to end, in a real window."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QApplication

import bnstudio as bn
from bnstudio.document.document import Document, write_project
from bnstudio.errors import Error
from bnstudio.formats.examples import EXAMPLES
from bnstudio.kernels.loader import EXACT
from bnstudio.ui import theme
from bnstudio.ui.app import application
from bnstudio.ui.window import Window

# P(lung cancer | a visit to Asia, short of breath), from the full joint table.
_EXPECTED = 0.09952514509455444


def _require(condition: object, failure: str) -> None:
    if not condition:
        raise Error(f"Self-test failed: {failure}.")


def settle(window: Window) -> None:
    deadline = time.monotonic() + 60
    while not window.session.jobs.idle:
        _require(time.monotonic() < deadline, "the window did not finish its work in a minute")
        QApplication.processEvents()
        time.sleep(0.005)
    for _ in range(10):  # nested layouts settle one level a round
        QApplication.processEvents()


def run_checks() -> Iterator[str]:
    """Yields each check as it passes."""
    application()
    window = Window()
    session = window.session
    try:
        window.show()
        settle(window)
        _require(not theme.icon("bnstudio").pixmap(32).isNull(), "the icons are missing")
        yield "the window opens"

        EXACT.load()
        for example in reversed(EXAMPLES):
            session.open(Document.open(example.name))
            settle(window)
            _require(session.beliefs.posterior, f"the example {example.name} has no beliefs")
            _require(not window.grab().isNull(), "the window cannot be drawn")
        yield "the examples load"

        session.open(Document.open("asia"))
        for name in ("asia", "dysp"):
            session.click_state(session.network.node(name), "yes")
        settle(window)
        belief = session.beliefs.posterior["lung"]["yes"] if session.beliefs.posterior else None
        _require(belief and abs(belief - _EXPECTED) < 1e-12, f"a belief is {belief}, not {_EXPECTED}")
        yield "the compiled engine gives the right belief"

        sampled = bn.infer(session.network, {"asia": "yes", "dysp": "yes"}, method="gibbs")
        _require(abs(sampled["lung"]["yes"] - _EXPECTED) < 0.005, "a sampled belief is wrong")
        yield "a sampler comes close to it"

        with tempfile.TemporaryDirectory() as folder:
            home = write_project(session.project, Path(folder, "self-test.bnstudio"), None)
            _require(Document.open(home.path).project == session.project, "a saved project came back changed")
        yield "a project is saved and reloaded unchanged"
        learned, true = ({*map(frozenset, way("motif").arcs)} for way in (bn.learn, bn.load))
        _require(learned == true, "a learned graph is wrong")
        first = bn.predict(bn.load("motif"), "motif", "site")[0]
        _require(abs(first.sum() - 1) < 1e-12, "a prediction is no distribution")
        yield "a network is learned from its cases, and predicts them"
    finally:
        window.close()
