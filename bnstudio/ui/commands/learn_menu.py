"""The Learn menu. It must not make the workspace before that is needed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bnstudio.ui.views import LEARN, VIEWS

if TYPE_CHECKING:
    from bnstudio.ui.window import Window


def add_learn_menu(menu: QMenu, window: "Window", add: Callable[..., object]) -> None:
    bench, session = window.bench, window.session

    def has_table() -> bool:
        return bench.learning is not None and bench.learning.has_table

    def has_both() -> bool:
        return has_table() and bool(session.network.nodes)

    def is_searching() -> bool:
        return bench.learning is not None and bench.learning.work.is_searching

    def can_accept() -> bool:
        return bench.learning is not None and bench.learning.work.can_accept

    add(menu, "&Open a table…", window.files.browse_tables, "Ctrl+Shift+O", when=lambda: True)
    add(menu, "Appen&d files…", lambda: bench.learn.source.choose("append"), when=has_table)
    add(
        menu,
        "&Replay the recipe on another file…",
        lambda: bench.learn.source.choose("replay"),
        when=has_table,
    )
    menu.addSeparator()
    for view, key in zip(VIEWS, "TGB", strict=True):
        is_shown = partial(lambda view: (bench.workspace, bench.view) == (LEARN, view), view)
        add(
            menu,
            f"Show the {view.lower()}",
            partial(bench.show_view, view),
            f"Ctrl+Shift+{key}",
            checked=is_shown,
        )
    menu.addSeparator()
    add(menu, "&Learn the graph", lambda: bench.learn.learn_graph(), "F5", when=has_table)
    add(menu, "&Stop, and keep the best", lambda: bench.learn.work.stop(), "Shift+F5", when=is_searching)
    add(menu, "&Accept the proposal", lambda: bench.learn.accept(), "Ctrl+Shift+A", when=can_accept)
    menu.addSeparator()
    add(menu, "Learn the &tables", lambda: bench.learn.learn_tables(), "Ctrl+F5", when=has_both)
    add(menu, "Test the &graph", lambda: bench.learn.test_graph(), when=has_both)
    add(menu, "&Predict every case…", lambda: bench.learn.predict(), when=has_both)
    add(
        menu,
        "Predict &for another file…",
        lambda: bench.learn.predict_for_another(),
        when=lambda: session.network.nodes,
    )
