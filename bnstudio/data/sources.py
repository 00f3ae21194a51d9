"""Reads each file in the format that it has, and appends them."""

import re
from collections.abc import Sequence
from pathlib import Path

from bnstudio.data.appending import appended
from bnstudio.data.arff import read_arff
from bnstudio.data.delimited import read_delimited
from bnstudio.data.parquet import read_parquet
from bnstudio.data.raw_table import RawTable, Reading, TableRefused
from bnstudio.data.text_files import MOST_BYTES, read_text, unzipped
from bnstudio.data.workbooks import read_workbook
from bnstudio.errors import FileError, FormatError
from bnstudio.formats.disk import explaining_failures
from bnstudio.model.recipe import Source
from bnstudio.progress import Progress
from bnstudio.wording import byte_size

_FOREIGN = {
    rb"\$FL[23]": "an SPSS file",
    rb"<stata_dta>": "a Stata file",
    rb"%PDF-": "a PDF document",
    rb"\x1f\x8b": "gzipped, but its name does not end in .gz",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"': "JSON",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
}


def read_sources(sources: Sequence[Source], study_column: str, progress: Progress) -> RawTable:
    if not sources:
        raise FileError("The recipe names no file to read.")
    tables = [_read(source, progress) for source in sources]
    return tables[0] if len(tables) == 1 else appended(tables, study_column, progress)


def _read(source: Source, progress: Progress) -> RawTable:
    path, reading = Path(source.path), Reading(source)
    progress.stage = f"Reading {path.name}"
    try:
        with explaining_failures(path):
            if path.stat().st_size > MOST_BYTES:
                raise FormatError(f"The file holds more than {byte_size(MOST_BYTES)}, the limit for a table.")
            if not path.is_file():
                raise FileError(
                    f"Cannot open {path}: it is {'a folder' if path.is_dir() else 'no plain file'}."
                )
            reading.format = _format_of(path)
            if reading.format == "workbook":
                return read_workbook(reading, progress)
            if reading.format == "parquet":
                return read_parquet(reading, progress)
            read = read_arff if reading.format == "arff" else read_delimited
            return read_text(reading, lambda lines: read(lines, reading, progress), progress)
    except FormatError as error:
        raise TableRefused(error.cause, error.line, reading) from None


def _format_of(path: Path) -> str:
    with path.open("rb") as file:
        start = unzipped(file, path).read(1 << 16)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if re.match(rb"PAR1[\x00-\x08\x15-\x1f]", start):
        return "parquet"
    for pattern, what in _FOREIGN.items():
        if re.match(pattern, start):
            raise FormatError(f"This is {what}. A table must be delimited text, Excel, ARFF or Parquet.")
    is_arff = ".arff" in path.name.lower() or re.search(rb"(?im)^@relation\s", start)
    return "arff" if is_arff else "text"
