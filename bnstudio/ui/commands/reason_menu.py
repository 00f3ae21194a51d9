"""The Reason menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bnstudio.ui.commands.finding_menu import add_finding_entries
from bnstudio.ui.views import REASON, SAMPLE
from bnstudio.ui.workbench import QUESTIONS

if TYPE_CHECKING:
    from bnstudio.ui.window import Window


def add_reason_menu(menu: QMenu, window: "Window", add: Callable[..., object]) -> None:
    session, bench = window.session, window.bench

    def has_nodes() -> bool:
        return bool(session.network.nodes)

    def add_finding() -> None:
        if bench.workspace != SAMPLE:
            bench.choose(REASON)
        (bench.sample.panel if bench.workspace == SAMPLE else bench).findings.search.setFocus()

    def is_target() -> bool:
        return session.current_node is not None and session.current_node.id == session.case.target

    def toggle_target() -> None:
        session.set_target(session.current_node.id if session.current_node and not is_target() else None)

    add(menu, "&Add a finding", add_finding, "Ctrl+G", when=has_nodes)
    of_node = menu.addMenu("&Finding on the selected node")

    def list_findings() -> None:
        for old in of_node.findChildren(QMenu):
            old.deleteLater()
        of_node.clear()
        of_node.setEnabled(session.current_node is not None)
        if session.current_node:
            add_finding_entries(of_node, session, session.current_node, window)

    menu.aboutToShow.connect(list_findings)
    add(
        menu,
        "&Retract all findings",
        bench.findings.retract_all,
        "Ctrl+R",
        when=lambda: session.case.findings,
    )
    add(menu, "&Target", toggle_target, "Ctrl+T", when=lambda: session.current_node, checked=is_target)
    add(
        menu,
        "&Estimate by sampling",
        session.keeper.sample_when_too_large,
        when=lambda: session.beliefs.is_too_large,
    )
    menu.addSeparator()
    for name, key in zip(QUESTIONS, ("F7", "F8", "F9", "F12"), strict=True):
        add(menu, name, partial(bench.ask, name), key, when=has_nodes)
