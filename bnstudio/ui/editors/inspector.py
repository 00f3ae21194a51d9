"""The inspector: the selected node, or the network as a whole when nothing is selected."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QFrame

from bnstudio.model import edits, project_edits
from bnstudio.model.bins import NO_STATE
from bnstudio.model.node import Node
from bnstudio.ui import theme
from bnstudio.ui.editors.fields import LineField, TextField
from bnstudio.ui.editors.parents_editor import ParentsEditor
from bnstudio.ui.editors.states_editor import StatesEditor
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import STRETCH, column, holding, icon_button, label, row
from bnstudio.wording import counted, listed


def swatch(paint: str) -> QIcon:
    picture = QPixmap(48, 48)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.colour(paint or theme.LIGHT.faint), 4))
        painter.setBrush(theme.colour(paint) if paint else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QRectF(4, 4, 40, 40))
    return QIcon(picture)


def paint_selected(session: Session, paint: str) -> None:
    session.edit("Colour", project_edits.colour(session.project, session.selection, paint))


class Inspector(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.name = LineField("Name")
        self.title = LineField("Title", "Shown instead of the name")
        self.description = TextField("Description", "What this node means", lines=3)
        self.states, self.parents = StatesEditor(session), ParentsEditor(session)
        self.bins_heading, self.bins = label(role="heading", wrap=True), label(role="hint", wrap=True)
        self._binning = holding(column(2, self.bins_heading, self.bins, spacing=4))
        self._node_page = holding(column(
            label("Name", "heading"), self.name, 2, label("Title", "heading"), self.title, 2, self.states,
            self._binning, 2, self.parents, 2, label("Description", "heading"), self.description, spacing=4,
        ))  # fmt: skip
        self.network_title = LineField("Network title", "Untitled")
        self.about = TextField("Network description", "What this network is for", lines=10)
        self.citation = TextField("Citation", "Where it comes from", lines=6)
        self._network_page = holding(column(
            label("Network", "heading"), self.network_title, 2, label("Description", "heading"), self.about,
            2, label("Citation", "heading"), self.citation, 4,
            label("Select a node to edit its name, states and parents.", "hint", wrap=True), spacing=4,
        ))  # fmt: skip
        self._summary = label(role="strong", wrap=True)
        self.swatches = {}
        for name, paint in theme.PAINTS.items():
            self.swatches[paint] = made = icon_button("", name, partial(paint_selected, session, paint))
            made.setIcon(swatch(paint))
            made.setCheckable(True)
        self._colours = holding(row(label("Colour", "heading"), STRETCH, *self.swatches.values(), spacing=1))
        self.setObjectName("panel")
        self.setLayout(
            column(
                self._node_page, self._network_page, self._summary, self._colours, STRETCH, margins=(16, 14)
            )
        )
        self.name.editingFinished.connect(self._rename)
        self.title.textEdited.connect(lambda text: self._describe("title", text))
        self.description.textChanged.connect(
            lambda: self._describe("description", self.description.toPlainText())
        )
        self.network_title.textEdited.connect(lambda text: self._describe_network("title", text))
        self.about.textChanged.connect(
            lambda: self._describe_network("description", self.about.toPlainText())
        )
        self.citation.textChanged.connect(
            lambda: self._describe_network("citation", self.citation.toPlainText())
        )
        session.selection_changed.connect(self._refresh)

    def _refresh(self) -> None:
        node, selection, project = self._session.current_node, self._session.selection, self._session.project
        shown = self._node_page if node else self._summary if selection else self._network_page
        for page in (self._node_page, self._summary, self._network_page):
            if page is not shown:
                page.hide()
        shown.show()
        if node:
            self.name.show_value(node.name)
            self.title.show_value(node.title)
            self.description.show_value(node.description)
            self.states.show_node(node)
            self._show_bins(node)
            self.parents.show_node(node)
        elif len(selection.arcs) == 1 and not (selection.nodes or selection.notes):
            ends = (project.network.by_id[key].label for key in next(iter(selection.arcs)))
            self._summary.setText(" → ".join(ends))
        elif selection:
            kinds = {"node": selection.nodes, "arc": selection.arcs, "note": selection.notes}
            self._summary.setText(
                listed(counted(len(items), kind) for kind, items in kinds.items() if items) + " selected"
            )
        else:
            self.network_title.show_value(project.title)
            self.about.show_value(project.description)
            self.citation.show_value(project.citation)
        paints = {project.diagram.colours.get(key, "") for key in selection.nodes}
        paints |= {project.diagram.notes[key].colour for key in selection.notes}
        self._colours.setVisible(bool(paints))
        for paint, made in self.swatches.items():
            made.setChecked(paints == {paint})

    def _show_bins(self, node: Node) -> None:
        self._binning.setVisible(node.bins is not None)
        if bins := node.bins:
            states = ["no state" if place == NO_STATE else node.states[place] for place in bins.states]
            pairs = list(zip(bins.interval_names(), states, strict=True))
            self.bins_heading.setText(f"Intervals, in {bins.unit}" if bins.unit else "Intervals")
            self.bins.setText(
                listed(states)
                if all(interval == state for interval, state in pairs)
                else "\n".join(f"{interval}  →  {state}" for interval, state in pairs)
            )

    def _rename(self) -> None:
        if (node := self._session.current_node) and self.name.isModified():
            name = self.name.text().strip()
            self._session.edit_network(
                "Rename", lambda network: edits.describe_node(network, node.id, name=name)
            )
            self._refresh()

    def _describe(self, field: str, text: str) -> None:
        if node := self._session.current_node:
            self._session.edit_network(
                f"Edit {field}",
                lambda network: edits.describe_node(network, node.id, **{field: text}),
                (field, node.id),
            )

    def _describe_network(self, field: str, text: str) -> None:
        project = replace(self._session.project, **{field: text})  # type: ignore[arg-type]
        self._session.edit(f"Edit {field}", project, gesture=field)
