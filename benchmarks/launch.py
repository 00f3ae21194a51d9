"""From starting the process to the first paint, beside an empty PySide6 window. Needs a display.

The first beliefs are the first paint of ALARM's bars. On the very first launch the kernel cache is empty.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time

from common import heading, row

import bnstudio

EMPTY = """
import os, time
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event):
        print(time.time(), flush=True)
        os._exit(0)
app = QApplication([])
window = Window()
window.resize(1380, 860)
window.show()
app.exec()
"""
# The real entry point, watched from inside. The timer fires once the frame is on the screen.
OURS = """
import os, sys, time
from PySide6.QtCore import QTimer
from bnstudio.cli import main
from bnstudio.ui.{module} import {widget} as Watched
paint = Watched.paintEvent
def watch(self, event):
    paint(self, event)
    if {condition}:
        QTimer.singleShot(0, lambda: (print(time.time(), flush=True), os._exit(0)))
Watched.paintEvent = watch
main()
"""
START_PAGE = OURS.format(module="start_page", widget="StartPage", condition="True")
BELIEFS = OURS.format(module="canvas.view", widget="Canvas", condition="self.session.beliefs.posterior")


def seconds(program, *arguments, first_launch=False):
    with tempfile.TemporaryDirectory() as folder:
        fresh = {"BNSTUDIO_STATE": folder} | ({"BNSTUDIO_CACHE": folder} if first_launch else {})
        command, start = [sys.executable, "-c", program, *arguments], time.time()
        run = subprocess.Popen(
            command, env=os.environ | fresh, stdout=subprocess.PIPE, start_new_session=True
        )
        painted = float(run.stdout.readline())
        os.killpg(run.pid, 9)  # and the compiler, if it has started
        run.communicate()
        return painted - start


compileall.compile_dir(bnstudio.__path__[0], quiet=1)  # as installing does
subprocess.run([sys.executable, "-c", "from bnstudio.kernels.loader import EXACT; EXACT.load()"], check=True)
CASES = {
    "an empty PySide6 window": (lambda: seconds(EMPTY), ""),
    "the start page": (lambda: seconds(START_PAGE), 4),
    "the start page, very first launch": (lambda: seconds(START_PAGE, first_launch=True), 4),
    "ALARM's beliefs": (lambda: seconds(BELIEFS, "alarm"), 10),
    "ALARM's beliefs, very first launch": (lambda: seconds(BELIEFS, "alarm", first_launch=True), 10),
}
rounds = [[launch() for launch, _ in CASES.values()] for _ in range(9)]
medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
heading("launch to", "seconds", "ratio", "target")
for (name, (_, target)), median in zip(CASES.items(), medians, strict=True):
    row(name, median, median / medians[0], target)
