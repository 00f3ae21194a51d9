"""The folders of compiled kernels, which can be inspected without importing numba."""

import contextlib
import functools
import hashlib
import importlib.util
import os
import shutil
import sys
import time
from pathlib import Path

from bnstudio import progress
from bnstudio.folders import cache_folder

_KEEP_SECONDS = 30 * 24 * 3600


@functools.cache
def _fingerprint(packages: tuple[str, ...]) -> str:
    # numba's own cache misses a change to a callee in another file, so every source names the folder.
    here, numba = Path(__file__).parent, importlib.util.find_spec("numba")
    sources = [source for name in (".", *packages) for source in sorted((here / name).glob("*.py"))]
    sources.append(Path(progress.__file__))
    if numba and numba.origin:
        sources.append(Path(numba.origin))
    stamps = [(str(source), source.stat().st_mtime_ns) for source in sources]
    return hashlib.sha256(repr((sys.version, stamps)).encode()).hexdigest()[:16]


def folder_for(packages: tuple[str, ...]) -> Path:
    """For this build of the kernels in these packages."""
    return cache_folder() / "kernels" / _fingerprint(packages)


def prepared(folder: Path) -> Path | None:
    """The folder, made if need be; None where nothing can be written."""
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
        for other in folder.parent.iterdir():
            if other.stat().st_mtime < time.time() - _KEEP_SECONDS:
                shutil.rmtree(other)
    return folder if os.access(folder, os.W_OK) else None
