"""Writes a node's probabilities for every case of a table."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bnstudio.data.dataset import Dataset
from bnstudio.data.matching import encode_for, match_report
from bnstudio.data.restoring import replayed
from bnstudio.learning.prediction_file import write_predictions
from bnstudio.model.recipe import Recipe
from bnstudio.progress import Progress
from bnstudio.ui.dialogs import prompts
from bnstudio.ui.session import Message, Session
from bnstudio.ui.table.source import TableSource
from bnstudio.wording import counted

_MOST_OFFERS = 5


def predict(session: Session, source: TableSource, parent: QWidget, paths: Sequence[Path]) -> None:
    """The node is the outcome, or else the target, or else the selected one."""
    project, chosen = session.project, session.case.target
    node = project.outcome or (session.current_node if chosen is None else project.network.by_id[chosen])
    if node is None:
        session.said.emit(Message("Choose the outcome, or select the node to predict in the network.", True))
        return
    network, target = project.network, node.name

    def write(dataset: Dataset, keep: Sequence[str]) -> None:
        data = Path(dataset.recipe.sources[0].path)
        suggested = prompts.folder_for(data) / f"{data.stem} predictions.csv"
        if not (path := prompts.file_to_write(parent, f"Predict {node.label}", suggested, "CSV table")):
            return

        def work(progress: Progress) -> list[str]:
            cases = encode_for(dataset, network, skip=[target], progress=progress)
            notes = write_predictions(path, network, dataset, cases, target, keep, progress).notes
            read = dataset.notes if paths else ()  # nobody has seen the preview of another file
            return [*notes, *match_report(dataset, network, skip=[target]).notes, *read]

        def done(notes: list[str]) -> None:
            news = f"Wrote {path.name}: {node.label} for {counted(len(dataset), 'case')}."
            session.said.emit(Message(" ".join([news, *notes]), is_error=bool(notes)))

        failed = session.report if paths else source.report
        session.jobs.run(f"export {path}", "Predicting", work, done, failed, writes=True)

    def ask_for_names(dataset: Dataset) -> None:
        names = [c.name for c in dataset.recipe.columns if c.reason in ("identifier", "not in the recipe")]
        if not names:
            write(dataset, ())
            return
        offers = [(f"Copy {name}", partial(write, dataset, [name])) for name in names[:_MOST_OFFERS]]
        question = "Each prediction gets its line number. Should a column be copied too, to say whose it is?"
        session.said.emit(
            Message(question, True, [("Line numbers only", partial(write, dataset, ())), *offers])
        )

    if paths:
        read = partial(replayed, project.recipe or Recipe(), paths)
        session.jobs.run("other table", "Reading the table", read, ask_for_names, session.report)
    elif source.dataset is not None:
        ask_for_names(source.dataset)
