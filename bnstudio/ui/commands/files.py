"""Opening, saving, exporting and recovering."""

import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bnstudio.document import recent, recovery
from bnstudio.document.document import Document, Home, write_project
from bnstudio.errors import Error, WouldOverwrite
from bnstudio.formats import files
from bnstudio.formats.examples import is_example
from bnstudio.model.problems import require_finished
from bnstudio.progress import Progress
from bnstudio.ui.canvas.export import export_picture
from bnstudio.ui.dialogs import prompts
from bnstudio.ui.session import Message
from bnstudio.ui.views import TABLE_VIEW
from bnstudio.ui.widgets import finish_typing
from bnstudio.wording import listed

if TYPE_CHECKING:
    from bnstudio.ui.window import Window


class FileCommands:
    def __init__(self, window: "Window") -> None:
        self._window, self._session = window, window.session

    def _show(self, document: Document) -> "Window":
        """In this window, unless that would lose unsaved work or findings."""
        finish_typing()
        in_use = self._session.document.is_modified or self._session.case.findings
        window = self._window.another() if in_use else self._window
        window.session.open(document)
        return window

    def new(self) -> None:
        self._show(Document())

    def _folder(self) -> Path:
        home = self._session.document.home
        return next((path.parent for path in ([home.path] if home else recent.recent_files())), Path.home())

    def browse(self) -> None:
        if path := prompts.file_to_open(self._window, self._folder()):
            self.open(path)

    def open_all(self, paths: Sequence[Path]) -> None:
        """Each model in a window of its own, and all the tables appended in one."""
        models, tables = ([path for path in paths if files.is_table(path) is kind] for kind in (False, True))
        for index, path in enumerate(models):
            (self._window.another().files if index else self).open(path)
        if tables:
            (self._window.another().files if models else self).open_tables(tables)

    def browse_tables(self) -> None:
        recipe = self._session.project.recipe
        folder = (
            prompts.folder_for(Path(recipe.sources[0].path)) if recipe and recipe.sources else self._folder()
        )
        if paths := prompts.tables_to_open(self._window, "Open a table", folder):
            self.open_tables(paths)

    def open_tables(self, paths: Sequence[Path]) -> None:
        """With a network open, the table may be for it or for a new one, which only the user knows."""

        def read_in(window: "Window", *, replay: bool) -> None:
            window.bench.show_view(TABLE_VIEW)
            source = window.bench.learn.source
            source.replay(paths) if replay else source.open(paths)

        def start_anew() -> None:
            read_in(self._show(Document.for_table(paths[0])), replay=False)

        if not self._session.network.nodes:
            session = self._session
            read_in(
                self._window, replay=False
            ) if session.document.history.past or session.document.home else start_anew()
            return
        offers: list[tuple[str, Callable[[], object]]] = [
            ("Learn a new network", start_anew),
            ("Use it with this network", partial(read_in, self._window, replay=True)),
            ("Predict its cases", lambda: self._window.bench.learn.predict(paths)),
        ]
        self._session.said.emit(Message(f"What is {listed(path.name for path in paths)} for?", True, offers))

    def open(self, path: Path) -> None:
        if files.is_table(path):
            self.open_tables([path])
            return

        def opened(document: Document) -> None:
            if not is_example(path):
                recent.remember(path)
            self._show(document)

        def failed(error: Error) -> None:
            self._session.said.emit(Message(f"Not opened. {error}", True, [("Open another…", self.browse)]))

        work = partial(Document.open, path)
        self._session.jobs.run("open", f"Opening {path.name}", work, opened, failed, patience=0.2)

    def close(self) -> None:
        if self.may_discard():
            self._session.open(None)

    def may_discard(self) -> bool:
        """Ask about unsaved work, and save it if the user wants."""
        finish_typing()
        if not self._session.jobs.finish_writing():
            return False
        if not self._session.document.is_modified:
            return True
        answer = prompts.about_unsaved_work(self._window, self._session.document.name)
        if answer == prompts.Answer.Save:
            self.save()
            self._session.jobs.wait_for("save")
        return answer == prompts.Answer.Discard or not self._session.document.is_modified

    def _ask_where(self, title: str, suffix: str, kind: str, ending: str = "") -> Path | None:
        finish_typing()
        name = self._session.document.name.replace("/", "-").replace(os.sep, "-")
        return prompts.file_to_write(self._window, title, self._folder() / f"{name}{ending}{suffix}", kind)

    def save(self) -> None:
        finish_typing()
        home = self._session.document.home
        self.save_to(home.path) if home else self.save_as()

    def save_as(self) -> None:
        if path := self._ask_where("Save as", files.NATIVE.suffix, files.NATIVE.name):
            self.save_to(path)

    def save_to(self, path: Path, *, overwrite: bool = False) -> None:
        session = self._session
        session.jobs.wait_for("save")
        document, project, home = session.document, session.project, session.document.home

        def saved(new_home: Home) -> None:
            document.mark_saved(project, new_home)
            recent.remember(new_home.path)
            self._window.banners.say("saving", None)
            session.saved.emit()

        def failed(error: Error) -> None:
            offers: list[tuple[str, Callable[[], object]]] = [("Save under another name…", self.save_as)]
            if isinstance(error, WouldOverwrite):
                offers.append(("Replace it with mine", partial(self.save_to, path, overwrite=True)))
                offers.append(("Open that file", lambda: self._window.another().files.open(path)))
            self._window.banners.say("saving", Message(f"Not saved. {error}", True, offers))

        def work(_: Progress) -> Home:
            return write_project(project, path, home, overwrite=overwrite)

        session.jobs.run("save", "Saving", work, saved, failed, patience=0.3, cancellable=False, writes=True)

    def export_model(self, kind: files.Format) -> None:
        if path := self._ask_where("Export", kind.suffix, kind.name):
            project = self._session.project

            def done(losses: list[str]) -> None:
                lost = f" {kind.name} cannot hold the {listed(losses)}." if losses else ""
                self._session.said.emit(Message(f"Exported {path.name}.{lost}"))

            self._session.jobs.run(
                f"export {path}",
                "Exporting",
                lambda _: files.save(project, path),
                done,
                self._session.report,
                cancellable=False,
                writes=True,
            )

    def export_picture(self, suffix: str, kind: str) -> None:
        session = self._session
        if path := self._ask_where("Export", suffix, kind):
            news = f"Exported {path.name}." + (
                " The picture shows the findings." if session.case.findings else ""
            )
            work = partial(export_picture, path, session.project, session.case, session.keeper.shown)
            session.jobs.run(
                f"export {path}",
                "Exporting",
                work,
                lambda _: session.said.emit(Message(news)),
                session.report,
                writes=True,
            )

    def simulate(self) -> None:
        from bnstudio.ui.dialogs.simulate import SimulateDialog

        ask_where = partial(self._ask_where, "Simulate cases", ".csv", "CSV table", " cases")
        with self._session.reporting():
            require_finished(self._session.network)
            SimulateDialog(self._session, self._window, ask_where, self.open).open()

    def offer_recovery(self) -> None:
        """One piece of abandoned work at a time. Dismissing the offer keeps it for the next start."""
        for work in recovery.abandoned()[:1]:
            when = time.strftime("%d %B at %H:%M", time.localtime(work.written)).lstrip("0")
            text = f"BN Studio stopped on {when} with unsaved changes to “{work.name}”."
            offers = [
                ("Recover them", partial(self._recover, work)),
                ("Discard them", partial(self._discard, work)),
            ]
            self._window.banners.say("recovery", Message(text, True, offers))

    def _recover(self, work: recovery.Abandoned) -> None:
        with self._session.reporting():
            keeper = self._show(work.recover()).safekeeping
            keeper.write_now(wait=True)
            if keeper.is_working:
                self._discard(work)

    def _discard(self, work: recovery.Abandoned) -> None:
        work.discard()
        self.offer_recovery()
