"""Bytes in and out of files: bounded on the way in, atomic on the way out."""

import contextlib
import gzip
import math
import os
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from bnstudio.errors import FileError, FormatError, WouldOverwrite
from bnstudio.wording import byte_size

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MOST_BYTES = 1_000_000_000
_CHUNK = 1 << 24


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextlib.contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    """Turn what goes wrong in reading the file into a message."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(f"{path} is damaged or is no gzip file: {error}.") from None
    except OSError as error:
        raise FileError(f"Cannot open {path}: {error.strerror}.") from None


def read_bytes(path: Path) -> bytes:
    too_large = FileError(f"{path} holds more than {byte_size(MOST_BYTES)}, the limit for a model file.")
    with explaining_failures(path):
        if path.stat().st_size > MOST_BYTES:
            raise too_large
        chunks: list[bytes] = []
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                if len(chunks) * _CHUNK + len(chunk) > MOST_BYTES:
                    raise too_large
                chunks.append(chunk)
        return b"".join(chunks)


def _as_text(content: bytes) -> "CharsetMatch":
    from charset_normalizer import from_bytes

    matches = from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, preemptive_behaviour=False
    )
    # Valid UTF-8 is UTF-8. The library's own ranking reads “≥7.5” as Windows-1252.
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if best is None:
        raise FormatError("This is not text in UTF-8, UTF-16 or Windows-1252.")
    return best


def decode_text(content: bytes) -> str:
    return str(_as_text(content))


def encoding_of(content: bytes) -> str:
    """The encoding that `decode_text` would use, for a file too large to decode at once."""
    return _as_text(content).encoding.replace("_", "-")


def write_atomically(path: Path, content: bytes) -> None:
    if len(content) > MOST_BYTES:
        raise FileError(
            f"Cannot save {path}: a file of more than {byte_size(MOST_BYTES)} would not open again."
        )
    write_pieces(path, [content])


def write_pieces(path: Path, pieces: Iterable[bytes]) -> None:
    """Whatever happens, `path` holds either all of its old content or all of the new."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise FileError(
                f"Cannot save {path}: it is {'read-only' if target.is_file() else 'no plain file'}."
            )
        with draft.open("xb") as file:
            if target.exists():
                with contextlib.suppress(PermissionError):  # some drives keep no modes
                    shutil.copymode(target, draft)
            for piece in pieces:
                file.write(gzip.compress(piece, 6, mtime=0) if is_gzipped(path) else piece)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise FileError(f"Cannot save {path}: {error.strerror}. Nothing on disk was changed.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    _flush_folder(target.parent)


def refuse_overwriting(out: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]]) -> None:
    for path in inputs:
        if os.path.exists(out) and os.path.exists(path) and os.path.samefile(out, path):
            raise WouldOverwrite(
                f"Writing {out} would replace {path}, which is an input. Choose another name."
            )


def _flush_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, on the systems that let a folder be opened."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
