"""A column's values with their counts: label, merge, order and blank them."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractItemModel, QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLineEdit,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from bnstudio.data.column import Value
from bnstudio.document.column_edits import relabel
from bnstudio.model import recipe_edits
from bnstudio.model.edits import unused_name
from bnstudio.ui import theme
from bnstudio.ui.editors.states_editor import swapped
from bnstudio.ui.editors.table_model import Index
from bnstudio.ui.table.fields import is_delete
from bnstudio.ui.table.selection import ColumnSelection
from bnstudio.ui.widgets import STRETCH, button, column, icon_button, label, row, tooltip
from bnstudio.wording import amount

_VALUE, _ROWS, _STATE = range(3)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROW = QItemSelectionModel.SelectionFlag.Rows


class _LabelTyping(QStyledItemDelegate):
    """What is typed labels every selected value."""

    def __init__(self, editor: "ValuesEditor") -> None:
        super().__init__(editor)
        self._editor = editor
        self._values: list[str] = []

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = QLineEdit(self._editor.suggested_label(), parent)
        field.setAccessibleName("Label")
        self._values = [value.text for value in self._editor.chosen]
        field.setModified(len(self._values) > 1)
        return field

    def setEditorData(self, field: QWidget, index: Index) -> None:
        """Qt calls this at every change of the list, which would wipe out what is being typed."""

    def updateEditorGeometry(self, field: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        field.setGeometry(option.rect)

    def setModelData(self, field: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(field, QLineEdit) and field.isModified():
            field.setModified(False)
            self._editor.label_values(self._values, field.text())


class _ValueList(QTreeWidget):
    """As tall as its rows, if there is room. Wherever a row is clicked, typing goes to its state."""

    delete_pressed = Signal()
    _is_leaving = False

    def sizeHint(self) -> QSize:
        rows = self.topLevelItemCount() * max(self.sizeHintForRow(0), 0)
        return QSize(100, rows + self.header().sizeHint().height() + 8)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(100, 150))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.state() == QTreeWidget.State.EditingState:
            return  # the Enter that ends the typing must not begin it again
        if is_delete(event):
            self.delete_pressed.emit()
            return
        if event.text().isprintable() and event.text().strip() and (item := self.currentItem()):
            self.setCurrentItem(item, _STATE, QItemSelectionModel.SelectionFlag.NoUpdate)
            item.setSelected(True)
        super().keyPressEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        """Qt closes the field of a row that is left as it does for Enter."""
        was_leaving, self._is_leaving = self._is_leaving, True
        super().currentChanged(current, previous)
        self._is_leaving = was_leaving

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter leads to the next value, so that all can be labelled in one go."""
        super().closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        is_enter = hint is QAbstractItemDelegate.EndEditHint.SubmitModelCache and not self._is_leaving
        goes_on = is_enter and len(self.selectedItems()) == 1
        if goes_on and (below := self.topLevelItem(self.currentIndex().row() + 1)):
            self.setCurrentItem(below, _STATE, QItemSelectionModel.SelectionFlag.ClearAndSelect | _ROW)


class ValuesEditor(QWidget):
    def __init__(self, selection: ColumnSelection) -> None:
        super().__init__()
        self._selection = selection
        self.heading = ""
        self._values: Sequence[Value] = ()
        self._states: Sequence[str] = ()
        self.list = _ValueList()
        self.list.setAccessibleName("Values")
        self.list.setHeaderLabels(["Value", "Rows", "State"])
        self.list.headerItem().setTextAlignment(_ROWS, _RIGHT)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.list.setEditTriggers(QTreeWidget.EditTrigger.AnyKeyPressed)
        self.list.setItemDelegateForColumn(_STATE, _LabelTyping(self))
        header = self.list.header()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(_ROWS, QHeaderView.ResizeMode.ResizeToContents)
        self.label = button("Label", self.edit_rename, "link", "Give the selected values one name (F2)")
        self.blank = button("Blank", self.edit_delete, "link", "Treat the selected values as missing, or not")
        self.up = icon_button("up", "Move the state up", lambda: self._move(-1))
        self.down = icon_button("down", "Move the state down", lambda: self._move(1))
        tools = row(
            label("Values", "heading"), STRETCH, self.label, self.blank, self.up, self.down, spacing=2
        )
        hint = label("Select a value and type its label. Select several to merge them.", "status", wrap=True)
        self.setLayout(column(tools, self.list, hint, spacing=3))
        self.list.itemSelectionChanged.connect(self._enable)
        self.list.itemDoubleClicked.connect(self.edit_rename)
        self.list.delete_pressed.connect(self.edit_delete)
        self.list.itemActivated.connect(self.edit_rename)

    @property
    def chosen(self) -> list[Value]:
        return [self._values[place] for place in sorted({i.row() for i in self.list.selectedIndexes()})]

    def show_values(self, heading: str, values: Sequence[Value], states: Sequence[str]) -> None:
        """The selection stays with its values, wherever they move."""
        if (heading, values, states) == (self.heading, self._values, self._states):
            return
        kept = {value.text for value in self.chosen} if heading == self.heading else set()
        self.list.blockSignals(True)
        self.list.clearSelection()
        if heading != self.heading:
            self.list.selectionModel().clearCurrentIndex()
        self.heading, self._values, self._states = heading, values, states
        while self.list.topLevelItemCount() > len(values):
            self.list.takeTopLevelItem(len(values))
        for place, value in enumerate(values):
            item = self.list.topLevelItem(place) or QTreeWidgetItem(self.list)
            self._fill(item, value)
            if value.text in kept:
                item.setSelected(True)
                self.list.setCurrentItem(item, _STATE, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.list.blockSignals(False)
        self.list.updateGeometry()
        self._enable()

    def _fill(self, item: QTreeWidgetItem, value: Value) -> None:
        for place, text in enumerate((value.text, amount(value.rows), value.state or "missing")):
            item.setText(place, text)
            item.setToolTip(place, tooltip(text))
        font = theme.font(13, bold=value.state not in (None, value.text))
        font.setItalic(value.state is None)
        item.setFont(_STATE, font)
        item.setTextAlignment(_ROWS, _RIGHT)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)

    def _chosen_state(self) -> int | None:
        states = {value.state for value in self.chosen}
        return (
            self._states.index(state)
            if len(states) == 1 and (state := states.pop()) in self._states
            else None
        )

    def _enable(self) -> None:
        chosen, place = self.chosen, self._chosen_state()
        self.label.setText("Merge" if len(chosen) > 1 and place is None else "Label")
        self.blank.setText("Restore" if chosen and not any(value.state for value in chosen) else "Blank")
        self.label.setEnabled(bool(chosen))
        self.blank.setEnabled(bool(chosen))
        self.up.setEnabled(place is not None and place > 0)
        self.down.setEnabled(place is not None and place < len(self._states) - 1)

    def suggested_label(self) -> str:
        names = list(dict.fromkeys(value.state or value.text for value in self.chosen))
        return names[0] if len(names) == 1 else unused_name(" or ".join(names), self._states)

    def label_values(self, values: list[str], text: str) -> None:
        step = "Merge values" if len(values) > 1 else "Label value"
        self._selection.edit(step, lambda recipe, name: relabel(recipe, name, values, text))

    def _move(self, step: int) -> None:
        if (place := self._chosen_state()) is not None:
            order = [self._states[old] for old in swapped(len(self._states), place, step)]
            self._selection.edit("Move state", lambda r, name: recipe_edits.order_states(r, name, order))

    def edit_rename(self) -> None:
        if (items := self.list.selectedItems()) and self.list.state() != QTreeWidget.State.EditingState:
            item = current if (current := self.list.currentItem()) in items else items[0]
            self.list.setFocus()
            self.list.setCurrentItem(item, _STATE, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.list.editItem(item, _STATE)

    def edit_delete(self) -> None:
        if chosen := self.chosen:
            texts, blank = [value.text for value in chosen], any(value.state for value in chosen)
            self._selection.edit(
                "Blank values" if blank else "Restore values",
                lambda recipe, name: recipe_edits.blank_values(recipe, name, texts, blank),
            )

    def edit_select_all(self) -> None:
        self.list.selectAll()
