"""An open project: its history, the case at hand, and the file that it belongs to."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from bnstudio.document.case import Case
from bnstudio.document.history import History
from bnstudio.errors import FileError, WouldOverwrite
from bnstudio.formats import files
from bnstudio.formats.disk import is_gzipped, read_bytes, write_atomically
from bnstudio.formats.examples import is_example
from bnstudio.layout.layered import placed
from bnstudio.layout.spreading import spread_out
from bnstudio.model.project import Project
from bnstudio.model.renaming import with_names_carried
from bnstudio.progress import UNWATCHED, Progress


@dataclass(frozen=True)
class Home:
    """The project file that Save writes, and a digest of what it held when last read or written."""

    path: Path
    digest: str

    def changed_on_disk(self) -> bool:
        try:
            return os.path.isfile(self.path) and _digest(read_bytes(self.path)) != self.digest
        except FileError:  # it could be read before
            return True

    def is_at(self, path: Path) -> bool:
        """Through a link too, or in other capitals where the drive ignores them."""
        try:
            return os.path.samefile(self.path, path)
        except OSError:
            return False


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_project(project: Project, path: Path, home: Home | None, *, overwrite: bool = False) -> Home:
    """Save, unless that would replace what the user has not seen."""
    path = path.absolute()
    if files.format_of(path) is not files.NATIVE:  # or the work would count as saved, less its notes
        raise FileError(f"The name of a project ends in {files.NATIVE.suffix}. Export to write {path.name}.")
    content = files.serialise(project, path)
    if not overwrite:
        if not (home and home.is_at(path)):
            files.refuse_newer(path)
        elif home.changed_on_disk():
            raise WouldOverwrite(f"{path.name} has changed on disk since it was opened.")
    write_atomically(path, content)
    return Home(path, _digest(content))


class Document:
    """An example or another tool's file has no home: Save asks for one, and never overwrites the source."""

    def __init__(
        self, project: Project | None = None, home: Home | None = None, name: str = "Untitled"
    ) -> None:
        self.history = History(project or Project())
        self.case = Case(target=outcome.id if (outcome := self.project.outcome) else None)
        self.home = home
        self._name = name
        self._saved: Project | None = self.project

    @classmethod
    def open(cls, source: files.PathLike, progress: Progress = UNWATCHED) -> "Document":
        path = files.locate(source)
        content = files.content_of(path)
        project, is_native = files.parse(path, content), files.format_of(path) is files.NATIVE
        project = placed(project if is_native else spread_out(project), progress)
        home = Home(path.absolute(), _digest(content)) if is_native and not is_example(path) else None
        return cls(project, home, project.title if is_example(path) else _stem(path))

    @property
    def project(self) -> Project:
        return self.history.current

    @property
    def name(self) -> str:
        return _stem(self.home.path) if self.home else self._name

    @property
    def is_modified(self) -> bool:
        return self.project is not self._saved

    @classmethod
    def for_table(cls, path: Path) -> "Document":
        return cls(name=_stem(path))

    def edit(self, label: str, project: Project, gesture: object = None) -> None:
        before = self.project
        if project != before:
            self.history.push(label, with_names_carried(before, project), gesture)
            self._carry_case(before)

    def undo(self) -> None:
        before = self.project
        self.history.undo()
        self._carry_case(before)

    def redo(self) -> None:
        before = self.project
        self.history.redo()
        self._carry_case(before)

    def _carry_case(self, before: Project) -> None:
        if before.network is not self.project.network:
            self.case = self.case.carried(before.network, self.project.network)

    def mark_saved(self, project: Project | None, home: Home | None) -> None:
        """Record what the home now holds; None if it holds none of the history's values."""
        self._saved, self.home = project, home
        self.history.end_gesture()  # so that undo can come back to what was saved


def _stem(path: Path) -> str:
    return (path.with_suffix("") if is_gzipped(path) else path).stem
