"""The system's file dialogs, and the question about unsaved work."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from bnstudio.formats.examples import is_example
from bnstudio.formats.files import FORMATS, TABLE_SUFFIXES

Answer = QMessageBox.StandardButton


def file_to_open(parent: QWidget, folder: Path) -> Path | None:
    patterns = " ".join(f"*{known.suffix} *{known.suffix}.gz" for known in FORMATS)
    tables = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
    kinds = f"Networks and tables ({patterns} {tables});;Networks ({patterns});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, "Open", str(folder), kinds)
    return Path(name) if name else None


def tables_to_open(parent: QWidget | None, title: str, folder: Path) -> list[Path]:
    patterns = " ".join(f"*{suffix}" for suffix in (*TABLE_SUFFIXES, ".gz"))
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(folder), f"Tables ({patterns});;All files (*)")
    return list(map(Path, names))


def folder_for(beside: Path) -> Path:
    """Where to suggest saving what was made from that file: never among the shipped examples."""
    return Path.home() if is_example(beside) else beside.parent


def file_to_write(parent: QWidget, title: str, suggested: Path, kind: str) -> Path | None:
    """`kind` names the suggested suffix. The dialog adds the suffix, so it asks before replacing."""
    dialog = QFileDialog(parent, title, str(suggested))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{kind} (*{suggested.suffix})")
    dialog.setDefaultSuffix(suggested.suffix)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if chosen and chosen.suffix.lower() != suggested.suffix:  # such as "model v1.2"
        chosen = chosen.with_name(chosen.name + suggested.suffix)
        if (
            chosen.exists()
            and _ask(parent, f"{chosen.name} exists. Replace it?", Answer.Yes | Answer.Cancel) != Answer.Yes
        ):
            return None
    return chosen


def about_unsaved_work(parent: QWidget, name: str) -> QMessageBox.StandardButton:
    return _ask(parent, f"Save the changes to “{name}”?", Answer.Save | Answer.Discard | Answer.Cancel)


def _ask(parent: QWidget, text: str, answers: QMessageBox.StandardButton) -> QMessageBox.StandardButton:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "BN Studio", text, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(Answer.Save if Answer.Save in answers else Answer.Cancel)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer
