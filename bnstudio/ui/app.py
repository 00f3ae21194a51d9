"""Starts the application."""

import gc
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from bnstudio.formats.files import locate
from bnstudio.kernels.loader import EXACT
from bnstudio.ui import theme
from bnstudio.ui.session import Message
from bnstudio.ui.window import Window

# Loading the kernels competes with the first paint for the interpreter, so it starts a little later.
_WARM_AFTER_MS = 400


def _unstyled_application() -> QApplication:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    if app.applicationName() != "BN Studio":
        app.setApplicationName("BN Studio")
        theme.install(app)
        _collect_garbage_on_this_thread(app)
    return app


def application() -> QApplication:
    app = _unstyled_application()
    if not app.styleSheet():
        theme.apply_remembered()
    return app


def _collect_garbage_on_this_thread(app: QApplication) -> None:
    """A collection on a worker thread could delete a Qt object there."""

    def collect() -> None:
        counts, limits = gc.get_count(), gc.get_threshold()
        if counts[0] > limits[0]:
            gc.collect(2 if counts[2] > limits[2] else 1 if counts[1] > limits[1] else 0)

    gc.disable()
    timer = QTimer(app, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def report_fault(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Only the kind and the place are printed: an exception's message could hold a finding."""
    if sys.stderr:
        print(*traceback.format_tb(trace), kind.__name__, sep="", file=sys.stderr)
    text = f"Something went wrong inside BN Studio ({kind.__name__}). Your work is still here; save it now."
    active = QApplication.activeWindow()
    for window in [active] if isinstance(active, Window) else Window.open_windows:
        window.banners.say("fault", Message(text, is_error=True))


def run(sources: Sequence[str]) -> int:
    app = _unstyled_application()
    sys.excepthook = report_fault
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    theme.apply_remembered()  # only now: under a style sheet, building the window takes three times as long
    window.show()
    window.files.open_all([Path(locate(source)) for source in sources])
    window.files.offer_recovery()
    QTimer.singleShot(_WARM_AFTER_MS, EXACT.warm_in_background)
    return app.exec()
