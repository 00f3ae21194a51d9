"""The list of gestures and keys that no menu shows."""

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from bnstudio.ui.widgets import label

_HELP = {
    "Drawing": [
        ("Double-click the canvas", "Add a node"),
        ("Drag from a node's rim", "Draw an arc"),
        ("Drag; Ctrl-click", "Select several"),
        ("Arrows; Shift+arrows", "Nudge; nudge finely"),
        ("Ctrl+arrows", "Select the next node that way; with Shift, add it"),
        ("Wheel, pinch; Space-drag", "Zoom; pan"),
    ],
    "Findings": [
        ("Click a state, or 1 to 9", "Observe it; again to retract"),
        ("Shift-click, or Alt+1 to 9", "Rule it out"),
        ("Right-click a node", "Likelihood, intervention, target"),
    ],
    "Learning": [
        ("Click a proposed arc", "Decline it; again to take it"),
        ("Right-click an arc or a node", "Require, forbid; tier"),
    ],
    "Tables": [
        ("0.25   0,25   25%   1/4", "All the same number"),
        ("Tab; Enter", "Next cell; next row"),
        ("Ctrl+D", "Fill down"),
    ],
}


def show_keys(parent: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Mouse and keys")
    form = QFormLayout(dialog)
    form.setContentsMargins(22, 18, 22, 20)
    form.setHorizontalSpacing(28)
    for heading, entries in _HELP.items():
        form.addRow(label(heading, "strong"))
        for keys, meaning in entries:
            form.addRow(label(keys), label(meaning, "hint"))
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()
