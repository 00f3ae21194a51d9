import os

import pytest

from bnstudio.errors import Error
from bnstudio.kernels import loader
from bnstudio.ui.system_libraries import require_display

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    # Before pytest-qt imports Qt, which would fail without saying what to install.
    try:
        require_display()
    except Error as error:
        raise pytest.UsageError(str(error)) from None


def pytest_collection_finish(session):
    # Compiling takes longer than any test, and belongs to none of them.
    if session.items:
        sets = (loader.EXACT, loader.STRUCTURE, loader.CASES, loader.COUNTING, loader.SAMPLING)
        for kernels in sets:
            kernels.warm_in_background()
        for kernels in sets:
            kernels.load()


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """No test sees the user's settings or recovery files, or another test's."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("BNSTUDIO_STATE", str(folder))
    return folder
