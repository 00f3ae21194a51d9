"""The window's table of cases. Its recipe is in the project, and the dataset here follows that."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from bnstudio.document import recent
from bnstudio.errors import Error, Mismatch
from bnstudio.model import recipe_edits
from bnstudio.model.recipe import Recipe, Source
from bnstudio.progress import Progress
from bnstudio.ui.dialogs import prompts
from bnstudio.ui.session import Message, Session

if TYPE_CHECKING:
    from bnstudio.data.dataset import Dataset

How = Literal["open", "replay", "append"]
Paths = Sequence[str | os.PathLike[str]]
Work = Callable[[Progress], "Dataset"]

_LANE, _MOST_SECONDS_TO_WAIT = "table", 0.4
_TITLES = {"open": "Open a table", "replay": "Read another file the same way", "append": "Append files"}


def _sources(paths: Paths) -> tuple[Source, ...]:
    return tuple(Source(os.path.abspath(path)) for path in paths)


def _job(name: Literal["edited", "restored", "replayed"], *arguments: object) -> Work:
    """A function of `restoring`, imported on the worker so that loading the readers holds up nothing."""

    def work(progress: Progress) -> "Dataset":
        from bnstudio.data import restoring

        dataset: Dataset = getattr(restoring, name)(*arguments, progress)
        dataset.find_notes(progress)
        return dataset

    return work


class TableSource(QObject):
    """An edit enters the project once the data has completed it, so that it is one step of undo.

    `error` is why the project's recipe gives no dataset. An edit that fails is reported and changes nothing,
    unless a file was refused: then the choices are kept, so that they can be put right.
    """

    changed = Signal()
    matching_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._forget()
        session.opened.connect(self._start_over)
        session.edited.connect(self._follow)

    def _forget(self) -> None:
        self.error: Error | None = None
        self.latest: Dataset | None = None  # what a preview can go on showing while the next is made
        self._wanted: Recipe | None = None
        self._followed: Recipe | None = None
        self._is_active = False
        self._lags = False  # whether `latest` and `error` are still those of an earlier recipe

    def _start_over(self) -> None:
        self._forget()
        self.changed.emit()

    @property
    def is_busy(self) -> bool:
        return self._wanted is not None

    @property
    def dataset(self) -> "Dataset | None":
        return None if self.is_busy or self.error else self.latest

    @property
    def recipe(self) -> Recipe | None:
        """What the next edit starts from. It includes an edit that is still being worked out."""
        dataset = self.dataset
        return self._wanted or (self._session.project.recipe if dataset is None else dataset.recipe)

    @property
    def is_reading(self) -> bool:
        """Whether the work under way goes back to the files, so that the columns may be others."""
        wanted, latest = self._wanted, self.latest
        if wanted is None:
            return False
        return latest is None or not wanted.columns or wanted.sources != latest.recipe.sources

    @property
    def lost_file(self) -> int | None:
        """The place among the recipe's sources of a file that is no longer there."""
        sources = self.recipe.sources if self.recipe and self.error else ()
        return next((place for place, source in enumerate(sources) if not os.path.exists(source.path)), None)

    def activate(self) -> None:
        """Until this is called, a project's files are left unread."""
        self._is_active = True
        self._follow()

    def finish_updating(self) -> None:
        """Wait for an edit that was just made, unless it goes back to the files."""
        if self.is_busy and not self.is_reading:
            self._session.jobs.wait_for(_LANE, _MOST_SECONDS_TO_WAIT)

    def report(self, error: Error) -> None:
        """Of work on the table and the network. Where the two do not fit, it offers to match them."""
        offers = [("Match them…", self.matching_asked.emit)] * isinstance(error, Mismatch)
        self._session.said.emit(Message(str(error), True, offers))

    def reload(self) -> None:
        self._session.jobs.drop(_LANE)
        self._forget()
        self.activate()

    def open(self, paths: Paths) -> None:
        recipe = Recipe(_sources(paths))
        self._attempt("Open table", recipe, _job("edited", None, recipe))

    def replay(self, paths: Paths) -> None:
        if (recipe := self.recipe) and recipe.columns:
            self._attempt(
                "Replay recipe", replace(recipe, sources=_sources(paths)), _job("replayed", recipe, paths)
            )
        else:
            self.open(paths)

    def append(self, paths: Paths) -> None:
        if (recipe := self.recipe) and recipe.sources:
            self.edit("Append files", reduce(recipe_edits.append_file, paths, recipe))
        else:
            self.open(paths)

    def choose(self, how: How = "open") -> None:
        if paths := self._ask(_TITLES[how]):
            {"open": self.open, "replay": self.replay, "append": self.append}[how](paths)

    def find_lost_file(self) -> None:
        recipe, place = self.recipe, self.lost_file
        if (
            recipe
            and place is not None
            and (paths := self._ask(f"Find {Path(recipe.sources[place].path).name}"))
        ):
            moved = recipe_edits.set_reading(recipe, place, path=os.path.abspath(paths[0]))
            others_are_there = all(os.path.exists(source.path) for source in moved.sources)
            if others_are_there:
                self._attempt("Find table", moved, _job("restored", None, moved))
            else:
                self._session.edit("Find table", replace(self._session.project, recipe=moved))

    @property
    def folder(self) -> Path:
        """Where to look for a table first."""
        known = [Path(source.path) for source in self.recipe.sources] if self.recipe else []
        return next(
            filter(os.path.isdir, map(prompts.folder_for, known + recent.recent_files())), Path.home()
        )

    def _ask(self, title: str) -> list[Path]:
        return prompts.tables_to_open(QApplication.activeWindow(), title, self.folder)

    def edit(self, label: str, recipe: Recipe) -> None:
        base = self.latest if recipe.columns else None
        self._attempt(label, recipe, _job("edited", base, recipe), base)

    def change(self, label: str, edit: Callable[[Recipe], Recipe]) -> None:
        """As `edit`, and the user is told if the change makes no sense."""
        if recipe := self.recipe:
            try:
                self.edit(label, edit(recipe))
            except Error as error:
                self._session.report(error)
                self.changed.emit()

    def set_outcome(self, name: str | None) -> None:
        if name is not None:
            self.change("Set outcome", lambda recipe: recipe_edits.set_role(recipe, name, "outcome"))
        elif outcome := self.recipe and self.recipe.outcome:
            self.change("Set outcome", lambda recipe: recipe_edits.set_role(recipe, outcome.name, "used"))

    def _attempt(self, label: str, recipe: Recipe, work: Work, base: "Dataset | None" = None) -> None:
        def enter(entered: Recipe, dataset: "Dataset | None", error: Error | None) -> None:
            project = self._session.project
            self._followed = project.recipe if entered == project.recipe else entered
            self._wanted, self.latest, self.error, self._lags = None, dataset, error, False
            self._session.edit(label, replace(project, recipe=self._followed))
            self.changed.emit()

        def failed(error: Error) -> None:
            from bnstudio.data.raw_table import TableRefused

            if isinstance(error, TableRefused) and os.path.isfile(error.reading.source.path):
                enter(recipe, base, error)
                return
            self._wanted = None
            self._session.report(error)
            self._catch_up() if self._lags else self.changed.emit()

        self._lags |= self._followed is not self._session.project.recipe
        self._followed, self._is_active = self._session.project.recipe, True
        self._run(recipe, work, lambda dataset: enter(dataset.recipe, dataset, None), failed)

    def _follow(self) -> None:
        if self._is_active and self._session.project.recipe is not self._followed:
            self._catch_up()

    def _catch_up(self) -> None:
        recipe = self._followed = self._session.project.recipe
        self._lags = True

        def arrive(dataset: "Dataset | None", error: Error | None = None) -> None:
            self._wanted, self.latest, self.error, self._lags = None, dataset, error, False
            self.changed.emit()

        if recipe is None:
            self._session.jobs.drop(_LANE)
            arrive(None)
        else:
            self._run(
                recipe, _job("restored", self.latest, recipe), arrive, lambda error: arrive(None, error)
            )

    def _run(
        self, recipe: Recipe, work: Work, done: Callable[["Dataset"], None], failed: Callable[[Error], None]
    ) -> None:
        self._wanted = recipe
        title = "Reading the table" if self.is_reading else "Updating the table"
        self._session.jobs.run(_LANE, title, work, done, failed, patience=0.08)
        if self.is_busy:
            self.changed.emit()
