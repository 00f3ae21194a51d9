"""A user: mouse and keys in, and what the window shows out."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class User:
    """Input goes to the top-level window, so Qt routes it as it would a real user's."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.session, self.bench, self.canvas = window.session, window.bench, window.bench.canvas
        window.show()
        self.turn_to()

    def turn_to(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def settle(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: self.session.jobs.idle, timeout=30_000)
        QApplication.processEvents()

    def open(self, example):
        self.click(self.window.start_page.examples[example])
        return self

    def _keyboard(self):
        front = QApplication.activePopupWidget() or QApplication.activeWindow() or self.window
        return front.windowHandle()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._keyboard(), combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, text):
        for character in text:
            if character in "\n\t":
                self.press("Return" if character == "\n" else "Tab")
            else:
                QTest.keyClick(self._keyboard(), character)
        self.settle()

    def _place(self, where):
        """A point on the canvas, a widget, or a widget and a point in it."""
        if isinstance(where, QPoint):
            where = self.canvas, where
        widget, point = where if isinstance(where, tuple) else (where, where.rect().center())
        assert widget.isVisible()
        return widget.window().windowHandle(), widget.mapTo(widget.window(), point)

    def click(self, where, modifiers=PLAIN):
        handle, point = self._place(where)
        QTest.mouseClick(handle, LEFT, modifiers, point)
        self.settle()

    def double_click(self, where):
        handle, point = self._place(where)
        QTest.mouseDClick(handle, LEFT, PLAIN, point)
        self.settle()

    def drag(self, start, end, *, drop=True):
        (handle, first), (_, last) = self._place(start), self._place(end)
        QTest.mousePress(handle, LEFT, PLAIN, first)
        for point in ((first + last) / 2, last):
            QTest.mouseMove(handle, point)
            QApplication.processEvents()
        if drop:
            self.drop(end)

    def drop(self, where):
        handle, point = self._place(where)
        QTest.mouseRelease(handle, LEFT, PLAIN, point)
        self.settle()

    def choose_in_context_menu(self, where, *path):
        widget, point = where if isinstance(where, tuple) else (self.canvas, where)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        QApplication.sendEvent(widget, event)
        self.choose_in_open_menu(*path)

    def choose_in_open_menu(self, *path):
        for text in path:
            menu = QApplication.activePopupWidget()
            # Not `menu.actions()`, after which PySide takes shared actions for the menu's own.
            named = (a for a in self.window.findChildren(QAction) if a.iconText().rstrip("…") == text)
            [place] = [rect for rect in map(menu.actionGeometry, named) if not rect.isNull()]
            QTest.mouseMove(menu.windowHandle(), place.center())
            self.click((menu, place.center()))
        # With no window manager, nothing gives the keyboard back.
        front = QApplication.activeModalWidget() or self.window
        front.activateWindow()
        self.qtbot.waitUntil(front.isActiveWindow)

    def choose(self, choice, text):
        [place] = [i for i in range(choice.count()) if choice.itemText(i).partition(":")[0] == text]
        self.click(choice)
        assert QApplication.activePopupWidget()
        choice.view().setCurrentIndex(choice.model().index(place, 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.settle()
        self.turn_to()

    def enter(self, field, text):
        self.click(field)
        self.press("Ctrl+A", "Backspace")
        self.type(f"{text}\n")

    def click_item(self, view, index, modifiers=PLAIN):
        self.click((view.viewport(), view.visualItemRect(view.item(index)).center()), modifiers)

    def click_button(self, text):
        buttons = self.window.findChildren(QAbstractButton)
        [found] = [each for each in buttons if each.isVisible() and each.text().startswith(text)]
        self.click(found)

    def box(self, name):
        return self.canvas.scene.nodes[self.session.network.node(name).id]

    def at(self, point):
        return self.canvas.transform().map(point).toPoint()

    def title_of(self, name):
        return self.at(self.box(name).rect.topLeft() + QPointF(50, 18))

    def rim_of(self, name):
        rect = self.box(name).rect
        return self.at(QPointF(rect.center().x(), rect.bottom()))

    def state_of(self, name, state):
        box = self.box(name)
        return self.at(box.row_rect(box.node.states.index(state)).center())

    def cell(self, row, column):
        view = self.bench.table.view
        return view.viewport(), view.visualRect(view.cells.index(row, column)).center()

    def edit_table(self, name):
        self.press("Ctrl+F")
        self.type(f"{name}\n")
        self.press("Ctrl+E")

    def numbers(self, name):
        return self.canvas.look(self.box(name)).numbers

    def beliefs(self, name):
        return self.canvas.look(self.box(name)).beliefs

    def marks(self, name):
        return self.canvas.look(self.box(name)).marks

    def rows(self, name):
        return self.session.network.node(name).definition.rows.tolist()

    @property
    def selected(self):
        return {self.session.network.by_id[key].name for key in self.session.selection.nodes}

    @property
    def messages(self):
        return " ".join(message.text for message, _ in self.window.banners.shown.values())

    @property
    def status(self):
        return self.window.status.summary.text()
