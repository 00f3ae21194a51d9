"""How each file is read, and which files there are."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFrame

from bnstudio.data.raw_table import Reading, TableRefused
from bnstudio.document.column_edits import join_list, split_list
from bnstudio.model import recipe_edits
from bnstudio.model.recipe import AUTO, Recipe, Source
from bnstudio.ui.table.fields import Choice, entry, reveal, show_text, titled
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import STRETCH, button, column, label, row, tooltip

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Space", "|": "Bar", ":": "Colon"}
_DECIMALS = {".": "Point", ",": "Comma"}
_ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western", "cp1250": "Central European",
    "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic",
    "cp1257": "Baltic", "mac-roman": "Western (Mac)", "cp850": "Western (DOS)", "cp932": "Japanese",
    "gb18030": "Chinese, simplified", "big5": "Chinese, traditional", "cp949": "Korean",
}  # fmt: skip


def _offer(choice: Choice, names: dict[Any, str], chosen: object, used: object, auto: object = None) -> None:
    """The first option says what the reader worked out."""
    guess = names.get(used, "" if used is None or used == auto else str(used)).partition(":")[0]
    options = [(f"{guess} (automatic)" if guess and chosen == auto else "Automatic", auto)]
    options += [(name, value) for value, name in names.items()]
    if chosen != auto and chosen not in names:
        options.append((str(chosen), chosen))
    choice.show_options(options, chosen)


def _line_names(lines: Iterable[str], word: str) -> dict[int | None, str]:
    return {None: "None", **{number: f"{word} {number}: {text}" for number, text in enumerate(lines, 1)}}


class ReadingForm(QFrame):
    def __init__(self, source: TableSource) -> None:
        super().__init__()
        self._source, self._place = source, 0
        self._refusal: object = None
        self.file, self._file_name = Choice("File", self._show_file), label(role="strong", wrap=True)
        self.study = entry("Study", lambda text: self._set("study", study=text.strip()))
        self.remove = button("Remove this file", self._remove, "link")
        self.sheet = Choice("Sheet", lambda sheet: self._set("sheet", sheet=sheet, header=AUTO))
        self.header = Choice("Header row", lambda line: self._set("header row", header=line))
        self.separator = Choice("Separator", lambda sign: self._set("separator", separator=sign))
        self.decimal = Choice("Decimal mark", lambda sign: self._set("decimal mark", decimal=sign))
        self.encoding = Choice("Encoding", lambda name: self._set("encoding", encoding=name))
        self.missing = entry("Markers for a missing cell", self._set_markers, "Only empty cells are missing")
        self.missing.setToolTip(tooltip("Put commas between them. An empty cell is always missing."))
        self.append = button(
            "Append files…",
            partial(source.choose, "append"),
            tip="Add their rows, and a column that names the study",
        )
        self.replay = button(
            "Replay on another file…", partial(source.choose, "replay"), tip="Read it with all these choices"
        )
        self.reload = button("Read again", source.reload, tip="After the file has changed")
        fields = (self.sheet, self.header, self.separator, self.decimal, self.encoding, self.missing)
        self.setObjectName("panel")
        self.setLayout(column(
            self._file_name, titled(self.file), titled(self.study), row(self.remove, STRETCH),
            *map(titled, fields), 4, row(self.append, self.reload), self.replay, STRETCH,
            spacing=8, margins=(14, 10),
        ))  # fmt: skip

    def _reading(self, chosen: Source) -> Reading:
        error, dataset = self._source.error, self._source.latest
        readings = [error.reading] if isinstance(error, TableRefused) else []
        if dataset is not None:
            readings += [*dataset.readings[self._place : self._place + 1], *dataset.readings]
        return next((each for each in readings if each.source.path == chosen.path), Reading(chosen, ""))

    def refresh(self) -> None:
        recipe, error = self._source.recipe, self._source.error
        if not (recipe and recipe.sources):
            return
        paths = [source.path for source in recipe.sources]
        if (
            isinstance(error, TableRefused)
            and error is not self._refusal
            and error.reading.source.path in paths
        ):
            self._place = paths.index(error.reading.source.path)
        self._refusal, self._place = error, min(self._place, len(paths) - 1)
        self._show_files(recipe)
        chosen = recipe.sources[self._place]
        reading = self._reading(chosen)
        used, is_text = reading.source, reading.format == "text"
        _offer(self.sheet, {name: name for name in reading.sheets}, chosen.sheet, used.sheet)
        _offer(
            self.header,
            _line_names(reading.top, "Line" if is_text else "Row"),
            chosen.header,
            used.header,
            AUTO,
        )
        _offer(self.separator, _SEPARATORS, chosen.separator, used.separator)
        _offer(self.decimal, _DECIMALS, chosen.decimal, used.decimal)
        _offer(self.encoding, _ENCODINGS, chosen.encoding, used.encoding and used.encoding.replace("_", "-"))
        reveal(self.sheet, bool(reading.sheets))
        reveal(self.header, reading.format in ("text", "workbook"))
        reveal(self.separator, is_text)
        reveal(self.decimal, is_text)
        reveal(self.encoding, reading.format in ("text", "arff"))
        show_text(self.missing, join_list(recipe.missing))
        for needs_table in (self.append, self.replay):
            needs_table.setVisible(error is None)

    def _show_files(self, recipe: Recipe) -> None:
        chosen, are_several = recipe.sources[self._place], len(recipe.sources) > 1
        path = Path(chosen.path)
        self.file.show_options(
            ((Path(s.path).name, place) for place, s in enumerate(recipe.sources)), self._place
        )
        self._file_name.setText(path.name)
        self._file_name.setVisible(not are_several)
        for named in (self.file, self._file_name):
            named.setToolTip(tooltip(chosen.path))
        self.study.setPlaceholderText(path.stem)
        show_text(self.study, chosen.study)
        reveal(self.file, are_several)
        reveal(self.study, are_several)
        self.remove.setVisible(are_several)

    def _show_file(self, place: int) -> None:
        self._place = place
        self.refresh()

    def _set(self, what: str, **choices: object) -> None:
        self._source.change(
            f"Set {what}", lambda recipe: recipe_edits.set_reading(recipe, self._place, **choices)
        )

    def _set_markers(self, text: str) -> None:
        self._source.change(
            "Set missing markers", lambda recipe: recipe_edits.set_missing(recipe, split_list(text))
        )

    def _remove(self) -> None:
        self._source.change("Remove file", lambda recipe: recipe_edits.remove_file(recipe, self._place))
