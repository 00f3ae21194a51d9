"""Reads a sheet of an Excel or OpenDocument workbook. Formulas give their saved results, and never run."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from bnstudio.data.frames import text_of
from bnstudio.data.gathering import Gatherer
from bnstudio.data.outline import Row
from bnstudio.data.raw_table import TOP_LINES, RawTable, Reading
from bnstudio.data.spelling import Finder
from bnstudio.data.text_files import unzipped
from bnstudio.errors import FormatError
from bnstudio.progress import Progress
from bnstudio.wording import amount, byte_size, listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

MOST_UNPACKED = 2_000_000_000
MOST_SHEET_CELLS = 50_000_000
_ROWS_OF_A_TABLE = 20


def _check_size(content: io.BytesIO, progress: Progress) -> None:
    """Before the workbook is opened, because a sheet is loaded whole, with every empty cell inside it."""
    too_large = FormatError(
        f"The workbook holds more than {byte_size(MOST_UNPACKED)}, the limit. Save it as CSV."
    )
    if content.getbuffer().nbytes > MOST_UNPACKED:
        raise too_large
    if not content.getvalue().startswith(b"PK"):
        return
    with zipfile.ZipFile(content) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
            raise too_large
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            with archive.open(name) as member:
                width, height = _extent(member, progress)
            if width * height > MOST_SHEET_CELLS:
                raise FormatError(
                    f"A sheet reaches to row {height:,} and column {width:,}, which makes more than "
                    f"{amount(MOST_SHEET_CELLS)} cells, the limit. Delete stray cells, or save it as CSV."
                )


def _corner(cells: Sequence[tuple[bytes, bytes]]) -> tuple[int, int]:
    letters = max((column for column, _ in cells), key=lambda column: (len(column), column), default=b"")
    width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1]))
    return width, max((int(row) for _, row in cells), default=0)


def _extent(sheet: IO[bytes], progress: Progress) -> tuple[int, int]:
    """As the sheet declares it, or if that is too much, as far as it has more than formatting."""
    piece = sheet.read(1 << 20)
    width, height = _corner(re.findall(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', piece[:4096]))
    if width * height > MOST_SHEET_CELLS:
        width = height = 0
        while piece and width * height <= MOST_SHEET_CELLS:
            progress.check()
            corner = _corner(re.findall(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>]*><(?:v|is|f)\b', piece))
            width, height, piece = max(width, corner[0]), max(height, corner[1]), sheet.read(1 << 20)
    return width, height


def _chosen_sheet(workbook: "CalamineWorkbook", reading: Reading, progress: Progress) -> "CalamineSheet":
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = reading.sheets = tuple(sheet.name for sheet in sheets)
    if not names:
        raise FormatError("The workbook has no sheet of cells.")
    if (asked := reading.source.sheet) is not None:
        place = Finder(names).place(asked)
        if place is None:
            place = Finder(str(number + 1) for number in range(len(names))).place(asked)
        if place is None:
            raise FormatError(
                f"There is no sheet {quoted(asked)}. The sheets are {listed(map(quoted, names))}."
            )
        return workbook.get_sheet_by_name(names[place], load_merged_cells=False)
    # A cover or a list of contents is short.
    short = []
    for name in [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names:
        progress.check()
        short.append(workbook.get_sheet_by_name(name, load_merged_cells=False))
        if short[-1].height >= _ROWS_OF_A_TABLE:
            break
    return max(short, key=lambda sheet: (sheet.width > 1, sheet.height))


def read_workbook(reading: Reading, progress: Progress) -> RawTable:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    path, is_asked = Path(reading.source.path), reading.source.sheet is not None
    with path.open("rb") as file:
        content = io.BytesIO(unzipped(file, path).read(MOST_UNPACKED + 1))
    try:
        _check_size(content, progress)
        content.seek(0)
        sheet = _chosen_sheet(CalamineWorkbook.from_filelike(content), reading, progress)
    except PasswordError:
        raise FormatError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, RuntimeError) as error:
        raise FormatError(f"This is no workbook that can be read: {error}.") from None
    reading.source = replace(reading.source, sheet=sheet.name)
    if not sheet.height:
        raise FormatError(f"The sheet {quoted(sheet.name)} is empty.")
    typed_rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    rows = (
        Row(line, [cell if type(cell) is str else text_of(cell) for cell in cells])
        for line, cells in enumerate(typed_rows, 1)
    )
    step = max(200_000 // sheet.width, 200)
    head = list(islice(rows, 1000 + (reading.source.header if isinstance(reading.source.header, int) else 0)))
    reading.top = tuple("\t".join(row.cells).rstrip("\t")[:2000] for row in head[:TOP_LINES])
    gatherer = Gatherer(head, reading, progress)
    for first in rows:
        progress.report(min(first.line / sheet.height, 1))
        gatherer.add_rows(list(chain([first], islice(rows, step))))
    if not is_asked and (others := [quoted(name) for name in reading.sheets if name != sheet.name]):
        gatherer.notes.insert(0, f"Read the sheet {quoted(sheet.name)}, and not {listed(others)}.")
    return gatherer.finish()
