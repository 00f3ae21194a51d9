"""The open project with its tables learned from a table of cases."""

from dataclasses import replace

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.data.dataset import Dataset
from bnstudio.data.encoding import encode
from bnstudio.data.matching import encode_for, match_report
from bnstudio.document.following import following_recipe
from bnstudio.errors import ModelError
from bnstudio.layout.layered import placed, tidied
from bnstudio.learning.counts import count_tables
from bnstudio.learning.parameters.em import Watch
from bnstudio.learning.parameters.fitting import FitOptions, Fitted, fit_cases
from bnstudio.learning.parameters.mixture import with_hidden_class
from bnstudio.model.edits import unused_name
from bnstudio.model.network import Network
from bnstudio.model.project import Project
from bnstudio.model.table import Table
from bnstudio.progress import Progress
from bnstudio.wording import listed


def still_lockable(network: Network, options: FitOptions) -> list[str]:
    return [name for name in options.locked if name in network.positions and network.node(name).definition]


def with_notes_on_locks(fitted: Fitted, locked: list[str]) -> Fitted:
    notes = [f"These tables are locked under Tables only, and were kept: {listed(locked)}."] * bool(locked)
    return replace(fitted, notes=(*notes, *fitted.notes))


def _refuse_counting_twice(network: Network, cases: Cases) -> None:
    """The counts came from these very cases if each node has seen as many, in the same states."""
    tables = {v: n.definition for v, n in enumerate(network.nodes) if isinstance(n.definition, Table)}
    counted = {v: table for v, table in tables.items() if table.cases is not None and not cases.has_gaps[v]}
    seen = count_tables(cases, [[v] for v in counted])
    held = ((t.rows * t.row_cases[:, None] - t.row_prior).sum(axis=0) for t in counted.values())
    if counted and all(np.allclose(a, b, rtol=0, atol=0.01) for a, b in zip(seen, held, strict=True)):
        raise ModelError(
            "The present counts came from these very cases. Open the new ones, or choose another prior."
        )


def with_learned_tables(
    project: Project,
    dataset: Dataset,
    options: FitOptions,
    classes: int | None,
    watch: Watch,
    progress: Progress,
) -> tuple[Project, Fitted]:
    """With `classes`, a hidden class node is added first: to the nodes of the columns, if there are none."""
    old = project.network
    if classes is None and not old.nodes:
        raise ModelError("There is no graph to learn tables for. Learn one, draw one, or add hidden classes.")
    network = following_recipe(old, dataset) if old.nodes else Network(encode(dataset, progress).nodes)
    notes, locked = match_report(dataset, network).notes, still_lockable(network, options)
    if restated := [node.name for node in old.nodes if network.node(node.name).states != node.states]:
        notes.append(f"These nodes now have their columns' new states: {listed(restated)}.")
    if classes is not None:
        name = unused_name("Hidden class", {*network.positions, *dataset.names})
        network = with_hidden_class(network, name, classes, [n for n in network.names if n not in locked])
    cases = encode_for(dataset, network, progress=progress)
    if options.prior_from == "counts":
        _refuse_counting_twice(network, cases)
    fitted = with_notes_on_locks(
        fit_cases(network, cases, replace(options, locked=locked), progress, watch), locked
    )
    arrange = tidied if restated or classes is not None else placed
    return arrange(project.with_network(fitted.network), progress), replace(
        fitted, notes=(*notes, *fitted.notes)
    )
