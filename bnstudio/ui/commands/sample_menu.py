"""The Sample menu. It must not make the workspace before that is needed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bnstudio.ui.views import SAMPLE, SAMPLE_PAGES, STEPS_PAGE

if TYPE_CHECKING:
    from bnstudio.ui.sample.workspace import SampleWorkspace
    from bnstudio.ui.window import Window


def add_sample_menu(menu: QMenu, window: "Window", add: Callable[..., object]) -> None:
    bench = window.bench

    def sample() -> "SampleWorkspace":
        """The workspace, brought to the front."""
        if bench.workspace != SAMPLE:
            bench.choose(SAMPLE)
        return bench.sample

    def has_nodes() -> bool:
        return bool(window.session.network.nodes)

    def is_under_way() -> bool:
        return bench.sampling is not None and bench.sampling.runner.is_under_way

    def is_working() -> bool:
        return bench.sampling is not None and bench.sampling.is_working

    def has_run() -> bool:
        return bench.sampling is not None and bench.sampling.runner.run is not None

    def is_shown(page: str) -> bool:
        return bench.workspace == SAMPLE and bench.sample.pages.current == page

    add(menu, "&Run", lambda: sample().run(), "Ctrl+Return", "Ctrl+Enter", when=has_nodes)
    add(menu, "&Pause or resume", lambda: sample().pause_or_resume(), "Ctrl+Shift+P", when=is_under_way)
    add(menu, "&Stop", lambda: bench.sample.stop(), "Ctrl+.", when=is_working)
    add(menu, "R&eset", lambda: bench.sample.runner.clear(), "Ctrl+Shift+X", when=has_run)
    menu.addSeparator()
    add(menu, "&One step", lambda: sample().step(), "F11", when=has_nodes)
    # These keys belong to the buttons on the page of steps, so the menu only names them.
    for text, name in (
        ("&Finish this sample\tShift+F11", "finish"),
        ("Pla&y or pause the steps\tCtrl+F11", "play"),
        ("Start the steps &again\tCtrl+Shift+F11", "again"),
    ):
        click = partial(lambda name: getattr(bench.sample.pages.steps, name).click(), name)
        add(menu, text, click, when=lambda: has_nodes() and is_shown(STEPS_PAGE))
    menu.addSeparator()
    add(menu, "Race the &methods", lambda: sample().race(), "Ctrl+Shift+R", when=has_nodes)
    menu.addSeparator()
    for page, key in zip(SAMPLE_PAGES, "LECD", strict=True):
        show = partial(lambda page: sample().show_page(page), page)
        add(menu, f"Show the {page.lower()}", show, f"Ctrl+Shift+{key}", checked=partial(is_shown, page))
    menu.addSeparator()
    add(menu, "Simulate &cases…", window.files.simulate, "Ctrl+Shift+M", when=has_nodes)
