"""The node and the state that the pages below the canvas are about."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from bnstudio.model.node import Node
from bnstudio.ui.sample.page import exact_beliefs
from bnstudio.ui.search_field import NodePicker
from bnstudio.ui.session import Session
from bnstudio.ui.table.fields import Choice
from bnstudio.ui.widgets import label, row

_NEARLY_SURE = 0.99


class Subject(QFrame):
    """It follows the selection. Until a node is chosen, it is the target, or else one that is in doubt."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._chosen: int | None = None
        self._state_key: object = None
        self._selected = session.selection.nodes
        self.picker, self.states = NodePicker("Node"), Choice("State", self._choose_state, "")
        self.picker.setMinimumContentsLength(18)
        self.states.setSizePolicy(self.picker.sizePolicy())
        self.states.setMinimumContentsLength(10)
        self.picker.activated.connect(lambda: self._choose(self.picker.node_id))
        self.setLayout(row(label("Node", "heading"), self.picker, self.states))
        session.opened.connect(lambda: self._choose(None))
        session.selection_changed.connect(self._follow_selection)
        for signal in (session.question_changed, session.beliefs_changed):
            signal.connect(self._refresh)
        self._choose(session.current_node.id if session.current_node else None)

    @property
    def node(self) -> Node | None:
        network, case = self._session.network, self._session.case
        for key in (self._chosen, case.target):
            if key is not None and key in network.by_id:
                return network.by_id[key]
        free = [node for node in network.nodes if node.id not in case.findings] or network.nodes
        later, exact = free[len(free) // 2 :], exact_beliefs(self._session)
        unsure = (node for node in later if exact is None or exact.array(node.name).max() < _NEARLY_SURE)
        return next(unsure, later[0] if later else None)

    @property
    def state(self) -> int:
        keys = node.state_keys if (node := self.node) else ()
        return keys.index(self._state_key) if self._state_key in keys else 0

    def _follow_selection(self) -> None:
        before, self._selected = self._selected, self._session.selection.nodes
        if self._selected != before and (node := self._session.current_node):
            self._choose(node.id)

    def _choose(self, node_id: int | None) -> None:
        self._chosen = node_id
        self._refresh()

    def _choose_state(self, key: object) -> None:
        self._state_key = key
        self._refresh()

    def _refresh(self) -> None:
        node = self.node
        self.picker.show_nodes(self._session.network, node.id if node else None)
        options = zip(node.states, node.state_keys, strict=True) if node else ()
        self.states.show_options(options, node.state_keys[self.state] if node else None)
        self.changed.emit()
