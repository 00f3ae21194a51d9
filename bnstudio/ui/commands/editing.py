"""The commands of the Edit and Network menus that change the drawing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData, QPointF, QRectF
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

from bnstudio.formats import project_file
from bnstudio.formats.disk import decode_text
from bnstudio.layout.align import ACROSS, DOWN, free_spot
from bnstudio.layout.layered import placed, tidied
from bnstudio.model import project_edits
from bnstudio.model.project import Project, Selection
from bnstudio.ui.canvas.gestures import snapped
from bnstudio.ui.canvas.scene import Scene
from bnstudio.ui.canvas.view import Canvas
from bnstudio.ui.session import Message

CLIPBOARD_TYPE = "application/x-bnstudio"
ALIGNMENTS = {
    "Left edges": (ACROSS, -1), "Centres": (ACROSS, 0), "Right edges": (ACROSS, 1),
    "Top edges": (DOWN, -1), "Middles": (DOWN, 0), "Bottom edges": (DOWN, 1),
}  # fmt: skip
SPACINGS = {"Space evenly across": ACROSS, "Space evenly down": DOWN}
_OFFSET = 30
_TEXT_VERBS = {"cut": "cut", "copy": "copy", "paste": "paste", "select_all": "selectAll"}


class EditCommands:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._session = canvas, canvas.session

    def route(self, verb: str) -> None:
        """Give a command to the editor that has the focus, and to the drawing only if there is none.

        An editor takes part by having methods called `edit_<verb>`, and swallows the verbs that it lacks.
        """
        widget: QWidget | None = QApplication.focusWidget()
        if isinstance(widget, QLineEdit | QPlainTextEdit):
            if verb in _TEXT_VERBS:
                getattr(widget, _TEXT_VERBS[verb])()
            return
        while widget and not (hasattr(widget, "edit_delete") or hasattr(widget, "edit_copy")):
            widget = widget.parentWidget()
        drawing = self if self._canvas.isVisible() else None
        with self._session.reporting():
            getattr(widget or drawing, f"edit_{verb}", lambda: None)()

    def _selected_part(self) -> Project | None:
        session = self._session
        if not (session.selection.nodes or session.selection.notes):
            return None
        return project_edits.extract(session.project, session.selection, session.prior_weights())

    def edit_copy(self) -> None:
        if part := self._selected_part():
            content = QMimeData()
            content.setData(CLIPBOARD_TYPE, project_file.write(part).encode())
            QApplication.clipboard().setMimeData(content)

    def edit_cut(self) -> None:
        self.edit_copy()
        self.edit_delete("Cut")

    def edit_paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content and content.hasFormat(CLIPBOARD_TYPE):
            part = placed(project_file.read(decode_text(bytes(content.data(CLIPBOARD_TYPE).data()))))
            self._session.edit(
                "Paste", *project_edits.insert(self._session.project, part, *self._shift(part))
            )

    def edit_duplicate(self) -> None:
        if part := self._selected_part():
            project = self._session.project
            self._session.edit("Duplicate", *project_edits.duplicate(project, part, *self._shift(part)))

    def _shift(self, part: Project) -> tuple[float, float]:
        """A copy goes where it came from if that is in view, else in the middle; never right on another."""
        project = self._session.project
        points, taken = (
            {*each.diagram.positions.values(), *(note.position for note in each.diagram.notes.values())}
            for each in (part, project)
        )
        scene = Scene()
        scene.reconcile(part)
        in_view = self._canvas.visible_area().contains(scene.bounds)
        shift = QPointF() if in_view else self._canvas.centre - scene.bounds.center()
        dx, dy = snapped(shift.x()), snapped(shift.y())
        while any((x + dx, y + dy) in taken for x, y in points):
            dx, dy = dx + _OFFSET, dy + _OFFSET
        return dx, dy

    def edit_delete(self, label: str = "Delete") -> None:
        session = self._session
        session.edit(label, project_edits.delete(session.project, session.selection, session.prior_weights()))

    def edit_select_all(self) -> None:
        project = self._session.project
        self._session.select(
            Selection(frozenset(project.network.by_id), notes=frozenset(project.diagram.notes))
        )

    def edit_rename(self) -> None:
        self._canvas.editors.edit_selection()

    def _room(self) -> tuple[float, float]:
        return free_spot(
            self._session.project, (snapped(self._canvas.centre.x()), snapped(self._canvas.centre.y()))
        )

    def add_node(self) -> None:
        self._canvas.add_node(self._room())

    def add_note(self) -> None:
        x, y = self._room()
        self._canvas.bring_into_view(QRectF(x - 110, y - 40, 240, 120))
        self._canvas.editors.add_note((x - 110, y - 40))

    def arrange(self, label: str, change: Callable[[Project, frozenset[int]], Project]) -> None:
        self._session.edit(label, change(self._session.project, self._session.selection.nodes))

    def tidy(self) -> None:
        session, before = self._session, self._session.project

        def done(project: Project) -> None:
            if session.project is before:
                session.edit("Tidy", project)
                self._canvas.fit()
            else:
                session.said.emit(
                    Message("The network changed while it was being tidied, so it was left as it is.")
                )

        session.jobs.run("tidy", "Tidying", partial(tidied, before), done, session.report, patience=0.2)
