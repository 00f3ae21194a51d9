"""The menu entries that set a node's finding."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from bnstudio.model.findings import Finding, Kind
from bnstudio.model.node import Node
from bnstudio.ui.dialogs.likelihood import LikelihoodDialog
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import literal


def ask_for_value(session: Session, node: Node, window: QWidget) -> None:
    from bnstudio.ui.dialogs.measurement import MeasurementDialog

    MeasurementDialog(session, node, window).open()


def add_finding_entries(menu: QMenu, session: Session, node: Node, window: QWidget) -> None:
    present = session.case.findings.get(node.id)

    def choose(kind: Kind, state: str) -> None:
        if kind is Kind.RULED_OUT:
            session.click_state(node, state, rule_out=True)
        else:
            finding = Finding(kind, (state,))
            session.set_finding(node.id, None if finding == present else finding)

    if node.bins:
        menu.addAction("Enter a &value…", partial(ask_for_value, session, node, window))
    for title, kind in (
        ("&Observe", Kind.OBSERVED),
        ("Rule o&ut", Kind.RULED_OUT),
        ("&Intervene: set to", Kind.INTERVENED),
    ):
        states = menu.addMenu(title)
        for state in node.states:
            entry = states.addAction(literal(state), partial(choose, kind, state))
            entry.setCheckable(True)
            entry.setChecked(present is not None and present.kind is kind and state in present.states)
    menu.addAction("&Likelihood…", lambda: LikelihoodDialog(session, node, window).open())
    menu.addAction("&Retract the finding", partial(session.set_finding, node.id, None)).setEnabled(
        present is not None
    )
