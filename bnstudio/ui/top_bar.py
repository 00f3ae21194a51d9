"""The row above the canvas: the workspaces, their tools, and the search for a node."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton

from bnstudio.ui import theme
from bnstudio.ui.search_field import SearchField, node_choices
from bnstudio.ui.session import Session
from bnstudio.ui.views import BUILD, LEARN, VIEWS, WORKSPACES
from bnstudio.ui.widgets import STRETCH, add_segments, button, holding, row


class TopBar(QFrame):
    def __init__(
        self, session: Session, choose: Callable[[str], object], focus_canvas: Callable[[], object]
    ) -> None:
        super().__init__()
        self._session, self._focus_canvas = session, focus_canvas
        self.tabs = {name: button(name, partial(choose, name), "tab") for name in WORKSPACES}
        for tab in self.tabs.values():
            tab.setCheckable(True)
        self.views: dict[str, QPushButton] = {}
        self.finder = SearchField("Find a node", self._findable, self._found)
        self.finder.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.finder.setFixedWidth(200)
        self._tools = holding(row(self.finder, spacing=4))
        self._build_tools, self._view_tabs = holding(row()), holding(row(spacing=0))
        self.setObjectName("topBar")
        self.setLayout(row(
            *self.tabs.values(), 12, self._build_tools, self._view_tabs, STRETCH, self._tools,
            spacing=4, margins=(14, 7),
        ))  # fmt: skip

    def add_tool(self, action: QAction, text: str, *, for_building: bool = False) -> None:
        """A button for a command."""
        made = button(text, action.trigger, tip=f"{action.iconText()} ({action.shortcut().toString()})")
        action.enabledChanged.connect(made.setEnabled)
        made.setEnabled(action.isEnabled())
        layout = (self._build_tools if for_building else self._tools).layout()
        assert layout is not None
        layout.addWidget(made)

    def add_views(self, show_view: Callable[[str], object]) -> None:
        self.views = add_segments(self._view_tabs, VIEWS, show_view)

    def show_place(self, workspace: str, view: str, *, has_canvas: bool) -> None:
        for name, tab in (*self.tabs.items(), *self.views.items()):
            tab.setChecked(name in (workspace, view))
        self._build_tools.setVisible(workspace == BUILD)
        self._view_tabs.setVisible(workspace == LEARN)
        self._tools.setVisible(has_canvas)

    def _findable(self) -> list[tuple[str, int, str]]:
        network = self._session.network
        return [(text, key, network.by_id[key].name) for text, key in node_choices(network)]

    def _found(self, node_id: int) -> None:
        self._session.reveal(node_id)
        self._focus_canvas()
