"""Progress that lets the window's thread run."""

import time

from bnstudio.progress import Progress

_TURN, _PAUSE = 0.005, 0.0002


class Yielding(Progress):
    """Stands in for the progress that is watched.

    A worker that makes thousands of short NumPy calls drops the interpreter lock and takes it back so
    quickly that a waiting thread can miss it for ten seconds on end. A real pause hands it over.
    """

    def __init__(self, watched: Progress) -> None:
        super().__init__()
        self.cells, self._watched, self._due = watched.cells, watched, 0.0

    def check(self) -> None:
        self._watched.stage = self.stage
        if time.monotonic() > self._due:
            time.sleep(_PAUSE)
            self._due = time.monotonic() + _TURN
        super().check()
