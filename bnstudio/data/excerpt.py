"""The lines of a refused file that show what is wrong with it."""

from pathlib import Path

from bnstudio.data.raw_table import Reading, TableRefused
from bnstudio.data.text_files import Lines
from bnstudio.errors import FormatError
from bnstudio.progress import Progress

_AROUND, _PIECE, _LONGEST = 6, 1 << 20, 2000


def excerpt(refusal: TableRefused, progress: Progress) -> list[tuple[int, str]]:
    """Numbered lines around the one at fault, or else from the start of the file."""
    reading, line = refusal.reading, refusal.line or 0
    if line + _AROUND > len(reading.top) > 0 and reading.format in ("text", "arff"):
        try:
            return _lines(Reading(reading.source), range(line - _AROUND, line + _AROUND + 1), progress)
        except (OSError, EOFError, UnicodeError, FormatError):
            pass  # the fault may be that this part is not text at all
    return list(enumerate(reading.top, 1))


def _lines(reading: Reading, wanted: range, progress: Progress) -> list[tuple[int, str]]:
    found: list[tuple[int, str]] = []
    with Path(reading.source.path).open("rb") as file:
        lines, first = Lines(file, reading, progress), 1
        while first < wanted.stop and (piece := lines.take(_PIECE).split("\n")[:-1]):
            found += [(n, piece[n - first][:_LONGEST]) for n in wanted if 0 <= n - first < len(piece)]
            first += len(piece)
    return found
