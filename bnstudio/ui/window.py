"""The main window: it puts the parts together, and guards unsaved work."""

from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from bnstudio.ui import settings
from bnstudio.ui.banners import Banners
from bnstudio.ui.belief_messages import belief_message
from bnstudio.ui.commands.files import FileCommands
from bnstudio.ui.commands.menus import Menus
from bnstudio.ui.safekeeping import Safekeeping
from bnstudio.ui.session import Session
from bnstudio.ui.start_page import StartPage
from bnstudio.ui.status_line import StatusLine
from bnstudio.ui.views import REASON, SAMPLE
from bnstudio.ui.workbench import Workbench


class Window(QMainWindow):
    open_windows: ClassVar[list["Window"]] = []

    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.safekeeping = Safekeeping(session)
        self.bench = Workbench(session)
        self.files = FileCommands(self)
        self.start_page = StartPage(
            self.files.new, self.files.browse, self.files.browse_tables, self.files.open
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.bench)
        self.banners = Banners(self.start_page, self.bench.canvas.selected_area)
        self.status = StatusLine(session)
        self.menus = Menus(self)
        self.setCentralWidget(self._pages)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(1380, 860).boundedTo(self.screen().availableSize() * 0.94))
        if not Window.open_windows:
            self.restoreGeometry(QByteArray.fromHex(settings.recall("geometry").encode()))
        session.opened.connect(self._show_page)
        session.edited.connect(self._show_title)
        session.edited.connect(self._drop_old_errors)
        session.saved.connect(self._show_title)
        session.said.connect(lambda message: self.banners.say("news", message))
        session.beliefs_changed.connect(self._explain_beliefs)
        self.bench.workspace_changed.connect(self._explain_beliefs)
        self.bench.workspace_changed.connect(self._move_banners)
        self.bench.table_asked.connect(self.files.browse_tables)
        session.open(None)
        Window.open_windows.append(self)

    def another(self) -> "Window":
        window = Window()
        window.resize(self.size())
        window.show()
        return window

    def _show_page(self) -> None:
        is_open = self.session.is_open
        if not is_open:
            self.start_page.refresh()
        self._pages.setCurrentWidget(self.bench if is_open else self.start_page)
        for topic in ("news", "saving"):
            self.banners.say(topic, None)
        self._move_banners()
        self._front.setFocus()

    def _move_banners(self) -> None:
        self.banners.move_to(getattr(self._front, "stage", self._front))

    @property
    def _front(self) -> QWidget:
        return self.bench.front if self.session.is_open else self.start_page

    def _show_title(self) -> None:
        document = self.session.document
        self.setWindowTitle(f"{document.name}[*] – BN Studio" if self.session.is_open else "BN Studio[*]")
        self.setWindowModified(document.is_modified)

    def _drop_old_errors(self) -> None:
        """What was said about the last edit no longer holds after the next."""
        self.banners.say("news", None)

    def _explain_beliefs(self) -> None:
        show_problem = self.bench.show_problem if self.bench.workspace in (REASON, SAMPLE) else None
        self.banners.say("beliefs", belief_message(self.session, show_problem))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open_all([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        settings.remember("geometry", bytes(self.saveGeometry().data()).hex())
        self.bench.close_question()
        self.session.jobs.drop_all()
        self.safekeeping.discard()
        if self in Window.open_windows:
            Window.open_windows.remove(self)
