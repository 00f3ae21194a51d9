"""Gets compiled kernels into this process: at once, or in the background."""

import atexit
import contextlib
import importlib
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import ModuleType

from bnstudio.kernels import cache
from bnstudio.progress import UNWATCHED, Progress

THREADS = min(os.cpu_count() or 1, 8)


class KernelSet:
    """The kernels of one package, compiled together. `uses` names the other packages that they call."""

    def __init__(self, name: str, *uses: str) -> None:
        self._packages = (name, *uses)
        self._loaded: ModuleType | None = None
        self._warming: threading.Thread | None = None

    @property
    def folder(self) -> Path:
        return cache.folder_for(self._packages)

    @property
    def is_loaded(self) -> bool:
        return self._loaded is not None

    @property
    def is_cached(self) -> bool:
        return os.path.exists(self.folder / "complete")

    def load(self, progress: Progress = UNWATCHED) -> ModuleType:
        """The package's `compiled` module. The first call on a machine compiles it."""
        if self._loaded is not None:
            return self._loaded
        stage = progress.stage
        if not self.is_cached:
            progress.stage = "Preparing an engine: up to a minute, once only"
        while self._warming is not None and self._warming.is_alive():
            self._warming.join(0.05)
            progress.check()
        kernels = self._import()
        progress.stage = stage
        return kernels

    def warm_in_background(self) -> None:
        """Start loading. Compiling holds the interpreter lock, so another process fills the cache first."""
        if self._loaded is None and self._warming is None:
            self._warming = threading.Thread(target=self._warm, name="kernels", daemon=True)
            self._warming.start()

    def _import(self) -> ModuleType:
        self._loaded = importlib.import_module(f"bnstudio.kernels.{self._packages[0]}.compiled")
        with contextlib.suppress(OSError):
            (self.folder / "complete").touch()
        return self._loaded

    def _warm(self) -> None:
        if not self.is_cached and cache.prepared(self.folder):
            program = f"from {__name__} import KernelSet; KernelSet(*{self._packages}).load()"
            # -P keeps the working folder, which may hold anyone's files, off the module path.
            compiler = subprocess.Popen(
                [sys.executable, "-P", "-c", program],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            atexit.register(compiler.kill)
            if compiler.wait() != 0:
                return  # `load` will try in this process, and report what went wrong
        self._import()


EXACT = KernelSet("exact")
COUNTING = KernelSet("counting")
STRUCTURE = KernelSet("structure", "counting")
CASES = KernelSet("cases", "exact")
SAMPLING = KernelSet("sampling", "exact")
