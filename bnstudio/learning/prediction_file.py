"""Writes each case's predicted probabilities as CSV."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.data.dataset import Dataset
from bnstudio.data.writing import write_csv
from bnstudio.formats.disk import refuse_overwriting
from bnstudio.formats.files import PathLike
from bnstudio.learning.prediction import predict_cases
from bnstudio.model.network import Network
from bnstudio.progress import Progress
from bnstudio.wording import counted


class Written(NamedTuple):
    impossible_lines: list[int]
    notes: list[str]


def write_predictions(
    path: PathLike,
    network: Network,
    dataset: Dataset,
    cases: Cases,
    target: str,
    keep: Sequence[str],
    progress: Progress,
) -> Written:
    """A row is known by its line in the data's file, and only the columns to `keep` are copied."""
    sources = [reading.source.path for reading in dataset.readings]
    refuse_overwriting(path, sources)
    kept = [dataset.column(name) for name in keep]
    beliefs, states = predict_cases(network, cases, target, progress), network.states(target)
    impossible, columns = np.isnan(beliefs[:, 0]), dict[str, Any]()
    if dataset.table.files is not None:
        columns["file"] = np.array(list(map(os.path.basename, sources)), object)[dataset.table.files]
    columns["line"] = dataset.lines
    columns |= {f"P({target}={state})": beliefs[:, k] for k, state in enumerate(states)}
    best = np.where(impossible, -1, beliefs.argmax(axis=1))
    columns["most probable"] = np.array([*states, ""], object)[best]
    columns["note"] = np.array(["", "impossible findings"], object)[impossible.astype(np.intp)]
    copies = [np.array([column.text(row) for row in range(len(dataset))], object) for column in kept]
    write_csv(path, [*(column.name for column in kept), *columns], [*copies, *columns.values()], progress)
    rows = np.flatnonzero(impossible)
    notes = [
        f"The network holds the findings of {counted(len(rows), 'case')} impossible, the first in "
        f"{dataset.table.place(first)}. Such a row is marked, and has no probabilities."
        for first in rows[:1].tolist()
    ]
    return Written(dataset.lines[rows].tolist(), notes)
