"""Learns tables on a worker, and makes the result one step of undo."""

from collections.abc import Callable
from dataclasses import replace

from bnstudio.learning.parameters.fitting import Fitted
from bnstudio.model.project import Project
from bnstudio.progress import Progress
from bnstudio.ui.session import Message, Session
from bnstudio.ui.table.source import TableSource

LANE = "tables"


def apply_when_done(
    session: Session,
    source: TableSource,
    label: str,
    work: Callable[[Progress], tuple[Project, Fitted]],
    applied: Callable[[Project, Fitted], object],
) -> None:
    """Nodes that were moved meanwhile stay moved. Any other edit of the network or the table wins."""
    before = session.project

    def done(result: tuple[Project, Fitted]) -> None:
        (project, fitted), now = result, session.project
        if now.network is not before.network or now.recipe != before.recipe:
            text = "The network or the table changed while the tables were learned, so nothing was applied."
            session.said.emit(Message(text, is_error=True))
            return
        diagram = now.diagram if project.diagram == before.diagram else project.diagram
        session.edit(
            label, replace(now, network=project.network, diagram=replace(diagram, notes=now.diagram.notes))
        )
        applied(project, fitted)
        if fitted.notes:
            is_serious = not fitted.converged or len(fitted.impossible) > 0
            session.said.emit(Message(" ".join(fitted.notes), is_serious))

    session.jobs.run(LANE, "Learning the tables", work, done, source.report, patience=0.1)
