"""Opens a file as text, in pieces, whatever its encoding and its line ends."""

import codecs
import gzip
import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO

from bnstudio.data.raw_table import TOP_LINES, RawTable, Reading
from bnstudio.errors import FormatError
from bnstudio.formats.disk import encoding_of, is_gzipped
from bnstudio.progress import Progress
from bnstudio.wording import byte_size, quoted

MOST_BYTES = 10_000_000_000
MOST_LINE = 20_000_000
_SAMPLE = 1 << 14
_STEP = 1 << 20


def unzipped(file: IO[bytes], path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.GzipFile(fileobj=file) if is_gzipped(path) else file


class Lines:
    """Text in pieces of whole lines, each ending in "\\n"."""

    def __init__(self, file: IO[bytes], reading: Reading, progress: Progress) -> None:
        path = Path(reading.source.path)
        self._file, self._size, self._progress = file, max(path.stat().st_size, 1), progress
        self._bytes, self._reading = unzipped(file, path), reading
        decoder = codecs.getincrementaldecoder(reading.source.encoding or "utf-8")()
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._rest, self._bytes_read = "", 0
        self.count, self.has_ended = 0, False

    @property
    def expected_count(self) -> int:
        """A guess at the lines of the whole file, from the part that has been read."""
        return self.count + 1 if self.has_ended else int(1.1 * self.count * self._size / self._file.tell())

    def take(self, size: int) -> str:
        """About that many characters, and at least a line unless the file has ended."""
        pieces, length, unbroken = [self._rest], len(self._rest), len(self._rest)
        while not self.has_ended and (length < size or unbroken == length):
            piece = self._next_piece()
            pieces.append(piece)
            length += len(piece)
            unbroken = len(piece) - piece.rfind("\n") - 1 if "\n" in piece else unbroken + len(piece)
            if unbroken > MOST_LINE:
                raise FormatError(f"A line is longer than {byte_size(MOST_LINE)}, the limit.", self.count + 1)
        text = "".join(pieces)
        if self.has_ended:
            text, self._rest = text.rstrip("\x1a"), ""
            return text if text.endswith("\n") or not text else text + "\n"
        text, self._rest = text[: length - unbroken], text[length - unbroken :]
        return text

    def _next_piece(self) -> str:
        self._progress.report(self._file.tell() / self._size)
        content, is_first = self._bytes.read(_STEP), not self._bytes_read
        self._bytes_read += len(content)
        self.has_ended = len(content) < _STEP
        if self._bytes_read > MOST_BYTES:
            raise FormatError(f"The file holds more than {byte_size(MOST_BYTES)}, the limit for a table.")
        piece = self._decoder.decode(content, self.has_ended)
        piece = piece.replace("\ufeff", "")  # files that were joined have one at each joint
        if "\0" in piece:
            line = self.count + piece.count("\n", 0, piece.index("\0")) + 1
            cause = f"This is not text in {self._reading.source.encoding}."
            raise FormatError(
                f"{cause} Choose its encoding, or save it as CSV, Excel, ARFF or Parquet.", line
            )
        if is_first:
            self._reading.top = tuple(line[:2000] for line in piece.split("\n", TOP_LINES)[:TOP_LINES])
        self.count += piece.count("\n")
        return piece


def _whole_characters(sample: bytes) -> bytes:
    end = len(sample)
    while end > max(len(sample) - 400, 2) and sample[end - 1] >= 0x80:
        end -= 2
    return sample[:end]


def read_text(reading: Reading, read: Callable[[Lines], RawTable], progress: Progress) -> RawTable:
    path, asked = Path(reading.source.path), reading.source
    if asked.encoding is not None:
        try:
            "".encode(asked.encoding), b"  ".decode(asked.encoding, "replace")
        except (LookupError, ValueError):
            raise FormatError(f"There is no encoding called {quoted(asked.encoding)}.") from None
    with path.open("rb") as file:
        sample = unzipped(file, path).read(_SAMPLE)
        sample = _whole_characters(sample) if len(sample) == _SAMPLE else sample
        tried: list[str] = []
        while True:
            tried.append(asked.encoding or encoding_of(sample))
            reading.source = replace(asked, encoding=tried[-1])
            file.seek(0)
            lines = Lines(file, reading, progress)
            try:
                return read(lines)
            except UnicodeDecodeError as error:
                # The start of a file can be plain ASCII, and so say nothing of what comes later.
                sample = _whole_characters(error.object[error.start : error.start + _SAMPLE]) + b"\n"
                if asked.encoding or tried[-1] != "utf-8" or len(tried) > 1:
                    line = lines.count + error.object.count(b"\n", 0, error.start) + 1
                    raise FormatError(
                        f"This is not text in {tried[-1]}. Choose its encoding.", line
                    ) from None
            except UnicodeError:
                raise FormatError(f"This is not text in {tried[-1]}. Choose its encoding.", 1) from None
