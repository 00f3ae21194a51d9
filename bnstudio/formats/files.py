"""Opens and saves models, in the format that the suffix names."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bnstudio.errors import FileError, FormatError, ModelError, WouldOverwrite
from bnstudio.formats import bif_reader, bif_writer, project_file
from bnstudio.formats.disk import decode_text, is_gzipped, read_bytes, write_atomically
from bnstudio.formats.examples import EXAMPLES, example_path
from bnstudio.model.network import Network
from bnstudio.model.project import Project
from bnstudio.wording import listed, suggestion

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Format:
    """`losses` says what of a project the format cannot hold."""

    name: str
    suffix: str
    read: Callable[[str], Project]
    write: Callable[[Project], str]
    losses: Callable[[Project], list[str]] = lambda project: []


NATIVE = Format("BN Studio project", ".bnstudio", project_file.read, project_file.write)
FORMATS = (NATIVE, Format("BIF", ".bif", bif_reader.read, bif_writer.write, bif_writer.losses))


TABLE_SUFFIXES = (
    ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".arff",
    ".parquet",
)  # fmt: skip


def _suffix(path: Path) -> str:
    return (path.with_suffix("") if is_gzipped(path) else path).suffix.lower()


def is_table(path: Path) -> bool:
    """By its name, whether it holds cases and not a model."""
    return _suffix(path) in TABLE_SUFFIXES


def format_of(path: Path) -> Format:
    suffix = _suffix(path)
    for known in FORMATS:
        if known.suffix == suffix:
            return known
    suffixes = listed(known.suffix for known in FORMATS)
    raise FileError(f"The name of {path} does not end in a known format. The formats are {suffixes}.")


def locate(source: PathLike) -> Path:
    """The file itself, or else the shipped example of that name."""
    path = Path(source)
    return path if os.path.isfile(path) else example_path(os.fspath(source)) or path


def content_of(path: Path) -> bytes:
    """A model file's bytes. A name that no format has is refused before anything is read."""
    if not path.suffix and not os.path.lexists(path):
        names = [example.name for example in EXAMPLES]
        hint = suggestion(path.name, names) or f" The examples are {listed(names)}."
        raise FileError(f"There is no file or example called {path}.{hint}")
    format_of(path)
    return read_bytes(path)


def parse(path: Path, content: bytes) -> Project:
    try:
        known, text = format_of(path), decode_text(content)
        return project_file.read(text, path.parent) if known is NATIVE else known.read(text)
    except FormatError as error:
        raise FormatError(error.cause, error.line, path) from None
    except ModelError as error:
        raise FormatError(str(error), path=path) from None


def load_project(source: PathLike) -> Project:
    """The network in a file or shipped example, with its drawing and description."""
    path = locate(source)
    return parse(path, content_of(path))


def load(source: PathLike) -> Network:
    """The network in a file or shipped example."""
    return load_project(source).network


def serialise(project: Project, path: Path) -> bytes:
    try:
        known = format_of(path)
        return (
            project_file.write(project, path.parent) if known is NATIVE else known.write(project)
        ).encode()
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20]
        raise FileError(f"Cannot save {path}: some text is not valid Unicode, near {near!a}.") from None


def refuse_newer(path: Path) -> None:
    """Raise if the file is a project that a later BN Studio saved."""
    version = 0
    with contextlib.suppress(FileError):
        if os.path.isfile(path) and format_of(path) is NATIVE:
            version = project_file.version_of(decode_text(read_bytes(path)))
    if version > project_file.VERSION:
        raise WouldOverwrite(
            f"{path} was saved by a newer BN Studio, and would lose what that version added."
        )


def save(model: Network | Project, path: PathLike, *, overwrite_newer: bool = False) -> list[str]:
    """Write a file atomically. Returns what the format could not hold, if anything."""
    path, project = Path(path), model if isinstance(model, Project) else Project(model)
    content = serialise(project, path)
    if not overwrite_newer:
        refuse_newer(path)
    write_atomically(path, content)
    return format_of(path).losses(project)
