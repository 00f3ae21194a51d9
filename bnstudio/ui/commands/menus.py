"""Every command, in its menu and with its shortcut."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from bnstudio import __version__
from bnstudio.document.recent import recent_files
from bnstudio.formats.examples import EXAMPLES
from bnstudio.formats.files import FORMATS, NATIVE, locate
from bnstudio.layout.align import align, distribute
from bnstudio.model import edits
from bnstudio.ui import theme
from bnstudio.ui.canvas.camera import Camera
from bnstudio.ui.canvas.export import PICTURES
from bnstudio.ui.commands import highlights
from bnstudio.ui.commands.context_menu import show_context_menu, show_table_menu
from bnstudio.ui.commands.editing import ALIGNMENTS, SPACINGS, EditCommands
from bnstudio.ui.commands.learn_menu import add_learn_menu
from bnstudio.ui.commands.reason_menu import add_reason_menu
from bnstudio.ui.commands.sample_menu import add_sample_menu
from bnstudio.ui.dialogs.keys import show_keys
from bnstudio.ui.editors.inspector import paint_selected, swatch
from bnstudio.ui.session import Message
from bnstudio.ui.views import WORKSPACES
from bnstudio.ui.widgets import literal

if TYPE_CHECKING:
    from bnstudio.ui.window import Window

Keys = QKeySequence.StandardKey
Test = Callable[[], object]


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session, self._bench = window, window.session, window.bench
        self._editing = EditCommands(window.bench.canvas)
        self._rules: list[tuple[QAction, Test, Test | None]] = []
        self._highlight = highlights.NOTHING
        self.actions: dict[str, QAction] = {}
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._view_menu(bar.addMenu("&View"))
        self._network_menu(bar.addMenu("&Network"))
        add_reason_menu(bar.addMenu("&Reason"), window, self._add)
        add_learn_menu(bar.addMenu("&Learn"), window, self._add)
        add_sample_menu(bar.addMenu("&Sample"), window, self._add)
        self._help_menu(bar.addMenu("&Help"))
        for name in ("Add node", "Add note"):
            self._bench.top.add_tool(self.actions[name], name, for_building=True)
        self._bench.top.add_tool(self.actions["Tidy the layout"], "Tidy")
        self._bench.top.add_tool(self.actions["Fit the network"], "Fit")
        self._bench.canvas.relatives = lambda: highlights.relatives(self._session, self._highlight)
        self._bench.canvas.menu_asked.connect(partial(show_context_menu, self._bench.canvas, self.actions))
        for signal in (
            self._session.selection_changed,
            self._session.question_changed,
            self._session.beliefs_changed,
            self._bench.workspace_changed,
            self._bench.work_changed,
        ):
            signal.connect(self._refresh)

    def _add(
        self, menu: QMenu, text: str, act: Callable[[], object], *keys: str | QKeySequence.StandardKey,
        when: Test | None = None, checked: Test | None = None,
    ) -> QAction:  # fmt: skip
        """A command needs an open document, unless `when` says otherwise."""
        action = menu.addAction(text)
        bindings = (
            QKeySequence.keyBindings(key) if isinstance(key, Keys) else [QKeySequence(key)] for key in keys
        )
        action.setShortcuts(list({each.toString(): each for group in bindings for each in group}.values()))
        action.setCheckable(checked is not None)
        action.triggered.connect(lambda: act())
        if checked:
            action.triggered.connect(self._refresh)
        self._rules.append((action, when or (lambda: self._session.is_open), checked))
        self.actions[action.iconText().rstrip("…")] = action
        return action

    def _refresh(self) -> None:
        for action, when, checked in self._rules:
            action.setEnabled(bool(when()))
            if checked:
                action.setChecked(bool(checked()))
        history = self._session.document.history
        for verb, steps in (("Undo", history.past), ("Redo", history.future)):
            self.actions[verb].setText(f"&{verb} {steps[-1].label.lower()}" if steps else f"&{verb}")

    def _has_nodes(self) -> bool:
        return bool(self._session.network.nodes)

    def _shows_canvas(self) -> bool:
        return self._session.is_open and self._bench.front is self._bench.canvas

    def _shows_nodes(self) -> bool:
        return self._shows_canvas() and self._has_nodes()

    def _file_menu(self, menu: QMenu) -> None:
        files, always = self._window.files, lambda: True
        self._add(menu, "&New", files.new, Keys.New, when=always)
        self._add(menu, "New &window", self._window.another, "Ctrl+Shift+N", when=always)
        self._add(menu, "&Open…", files.browse, Keys.Open, when=always)
        recent = menu.addMenu("Open &recent")

        def list_recent() -> None:
            recent.clear()
            for path in recent_files():
                recent.addAction(literal(path.name), partial(files.open, path))
            recent.setEnabled(not recent.isEmpty())

        menu.aboutToShow.connect(list_recent)
        examples = menu.addMenu("Open an e&xample")
        for example in EXAMPLES:
            self._add(examples, example.title, partial(files.open, locate(example.name)), when=always)
        menu.addSeparator()
        self._add(menu, "&Save", files.save, Keys.Save)
        self._add(menu, "Save &as…", files.save_as, Keys.SaveAs, "Ctrl+Shift+S")
        export = menu.addMenu("&Export")
        for suffix, name in PICTURES.items():
            self._add(export, f"{name}…", partial(files.export_picture, suffix, name), when=self._has_nodes)
        export.addSeparator()
        for kind in (kind for kind in FORMATS if kind is not NATIVE):
            self._add(
                export, f"{kind.name} network…", partial(files.export_model, kind), when=self._has_nodes
            )
        menu.addSeparator()
        self._add(menu, "&Close", files.close, "Ctrl+W", Keys.Close)
        self._add(menu, "&Quit", QApplication.closeAllWindows, Keys.Quit, "Ctrl+Q", when=always)

    def _edit_menu(self, menu: QMenu) -> None:
        session, route = self._session, self._editing.route
        self._add(menu, "&Undo", session.undo, Keys.Undo, when=lambda: session.document.history.past)
        self._add(
            menu,
            "&Redo",
            session.redo,
            Keys.Redo,
            "Ctrl+Y",
            "Ctrl+Shift+Z",
            when=lambda: session.document.history.future,
        )
        menu.addSeparator()
        cut = self._add(menu, "Cu&t", partial(route, "cut"), Keys.Cut)
        self._add(menu, "&Copy", partial(route, "copy"), Keys.Copy)
        self._add(menu, "&Paste", partial(route, "paste"), Keys.Paste)
        self._add(menu, "Dup&licate, or fill down", partial(route, "duplicate"), "Ctrl+D")
        delete = self._add(menu, "&Delete", partial(route, "delete"), "Del", "Backspace")
        # These keys work only where the focus shows what they would remove.
        editors = [part for part in self._bench.findChildren(QWidget) if hasattr(part, "edit_delete")]
        for action in (cut, delete):
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            for part in (self._bench.canvas, *editors):
                part.addAction(action)
        self._bench.table.view.menu_asked.connect(partial(show_table_menu, self._bench.table, self.actions))
        self._add(menu, "Select &all", partial(route, "select_all"), Keys.SelectAll)
        self._add(menu, "Re&name", partial(route, "rename"), "F2")
        menu.addSeparator()
        self._add(menu, "&Find a node or column", self._bench.start_finding, Keys.Find)

    def _view_menu(self, menu: QMenu) -> None:
        bench = self._bench
        for number, name in enumerate(WORKSPACES, 1):
            is_chosen = partial(lambda name: bench.workspace == name, name)
            self._add(menu, f"&{name}", partial(bench.choose, name), f"Ctrl+{number}", checked=is_chosen)
        self._add(menu, "&Next panel", bench.focus_next_part, "F6")
        menu.addSeparator()

        def add_zoom(
            text: str, act: Callable[[Camera], object], *keys: str | QKeySequence.StandardKey
        ) -> None:
            self._add(
                menu, text, lambda: bench.camera and act(bench.camera), *keys,
                when=lambda: self._session.is_open and bench.camera,
            )  # fmt: skip

        add_zoom("Zoom &in", lambda camera: camera.zoom_by(1.25), Keys.ZoomIn, "Ctrl+=")
        add_zoom("Zoom &out", lambda camera: camera.zoom_by(0.8), Keys.ZoomOut)
        add_zoom("&Actual size", lambda camera: camera.zoom_by(1 / camera.zoom), "Ctrl+9")
        add_zoom("&Fit the network", lambda camera: camera.fit(), "Ctrl+0")
        menu.addSeparator()
        highlight = menu.addMenu("&Highlight")
        for kind, keys in zip(highlights.KINDS, ([], [], [], ["Ctrl+B"]), strict=True):
            is_chosen = partial(lambda kind: self._highlight == kind, kind)
            self._add(highlight, kind, partial(self._set_highlight, kind), *keys, checked=is_chosen)
        schemes = menu.addMenu("&Theme")
        schemes.aboutToShow.connect(self._refresh)  # another window may have changed it
        for scheme in theme.SCHEMES:
            is_chosen = partial(lambda scheme: theme.scheme() == scheme, scheme)
            self._add(
                schemes, f"&{scheme}", partial(theme.choose, scheme), when=lambda: True, checked=is_chosen
            )

    def _set_highlight(self, kind: str) -> None:
        self._highlight = highlights.NOTHING if kind == self._highlight else kind
        self._bench.canvas.update()

    def _network_menu(self, menu: QMenu) -> None:
        session, editing = self._session, self._editing

        def selects(fewest: int) -> Test:
            return lambda: len(session.selection.nodes) >= fewest

        self._add(menu, "Add &node", editing.add_node, "Ctrl+K", when=self._shows_canvas)
        self._add(menu, "Add n&ote", editing.add_note, "Ctrl+Shift+K", when=self._shows_canvas)
        self._add(menu, "Add a &parent", self._add_parent, "Ctrl+J", when=lambda: session.current_node)
        self._add(
            menu, "&Edit the table", self._bench.edit_table, "Ctrl+E", when=lambda: session.current_node
        )
        self._add(menu, "Con&firm the tables", self._confirm, when=selects(1))
        menu.addSeparator()
        self._add(menu, "&Tidy the layout", editing.tidy, "Ctrl+L", when=self._shows_nodes)
        aligning = menu.addMenu("&Align")
        for text, (axis, side) in ALIGNMENTS.items():
            act = partial(editing.arrange, "Align", partial(align, axis=axis, side=side))
            self._add(aligning, text, act, when=selects(2))
        aligning.addSeparator()
        for text, axis in SPACINGS.items():
            act = partial(editing.arrange, "Space evenly", partial(distribute, axis=axis))
            self._add(aligning, text, act, when=selects(3))
        colours = menu.addMenu("&Colour")
        for name, paint in theme.PAINTS.items():
            act = partial(paint_selected, session, paint)
            action = self._add(
                colours, name, act, when=lambda: session.selection.nodes or session.selection.notes
            )
            action.setIcon(swatch(paint))

    def _add_parent(self) -> None:
        self._bench.edit_table()
        self._bench.inspector.parents.search.setFocus()

    def _confirm(self) -> None:
        self._session.edit_network(
            "Confirm tables", lambda n: edits.confirm(n, self._session.selection.nodes)
        )

    def _help_menu(self, menu: QMenu) -> None:
        about = Message(
            f"BN Studio {__version__}. Free software under the MIT licence, built on Qt (LGPL). "
            "It never uses the network."
        )
        self._add(
            menu, "&Mouse and keys", partial(show_keys, self._window), Keys.HelpContents, when=lambda: True
        )
        self._add(menu, "&About BN Studio", partial(self._session.said.emit, about), when=lambda: True)
