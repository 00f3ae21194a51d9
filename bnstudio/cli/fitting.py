"""The commands that apply a table to an existing network: fit and predict."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

import bnstudio as bn
from bnstudio.cli import tables
from bnstudio.cli.output import note, print_json
from bnstudio.wording import counted, listed, quoted

if TYPE_CHECKING:
    from bnstudio.data.cases import Cases
    from bnstudio.data.dataset import Dataset
    from bnstudio.kernels.marks import Floats

Model = Annotated[str, typer.Argument(metavar="FILE", help="The network: a model file or an example's name.")]
Interventions = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The column that names the node that was set in each row."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print a summary as one JSON object.")]


def fit(
    file: Model,
    data: tables.Data,
    out: Annotated[str, typer.Option("-o", "--out", metavar="OUT", help="The model file to write.")],
    prior: Annotated[
        float, typer.Option(metavar="N", help="The prior's equivalent sample size; 0 for maximum likelihood.")
    ] = 1.0,
    prior_from: Annotated[
        str,
        typer.Option(metavar="SOURCE", help="uniform; tables, the present ones; or counts, to add to them."),
    ] = "uniform",
    lock: Annotated[list[str] | None, typer.Option(metavar="X", help="Keep this node's table.")] = None,
    max_iterations: Annotated[
        int | None, typer.Option(metavar="N", help="The most iterations of EM.")
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(metavar="X", help="EM stops when it gains less than this for each case.")
    ] = None,
    restarts: Annotated[
        int | None, typer.Option(metavar="N", help="Further runs from random tables.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="For EM's starting tables.")] = 0,
    interventions: Interventions = None,
    sheet: tables.Sheet = None,
    header_row: tables.HeaderRow = None,
    no_header: tables.NoHeader = False,
    separator: tables.Separator = None,
    decimal: tables.Decimal = None,
    encoding: tables.Encoding = None,
    missing: tables.Missing = None,
    recipe: tables.RecipeFrom = None,
    as_json: AsJson = False,
) -> None:
    """Learn a network's tables from data, by EM if cells are missing or a node has no column."""
    from pathlib import Path

    from bnstudio.cli.waiting import with_progress
    from bnstudio.formats.files import format_of, refuse_newer
    from bnstudio.learning.parameters.fitting import FitOptions, fit_cases

    given: dict[str, Any] = {"max_iterations": max_iterations, "tolerance": tolerance, "restarts": restarts}
    given = {name: value for name, value in given.items() if value is not None}
    options = FitOptions(prior, prior_from, lock or (), seed=seed, **given)
    _refuse_overwriting(out, data)
    format_of(Path(out))
    refuse_newer(Path(out))
    project = bn.load_project(file)
    dataset = tables.read_data(
        data, sheet=sheet, header_row=header_row, no_header=no_header, separator=separator, decimal=decimal,
        encoding=encoding, missing=missing, recipe=recipe or (file if project.recipe else None),
        interventions=interventions,
    )  # fmt: skip
    cases, notes = _matched(dataset, project.network)
    fitted = with_progress("Learning", lambda p: fit_cases(project.network, cases, options, p))
    losses = bn.save(project.with_network(fitted.network), out)
    later = [*fitted.notes, *([f"This format cannot hold the {listed(losses)}."] if losses else [])]
    for sentence in later:
        note(f"Note: {sentence}")
    rows = cases.rows - len(fitted.impossible)
    if as_json:
        print_json(
            file=out,
            rows=rows,
            impossible_lines=dataset.lines[fitted.impossible].tolist(),
            log_likelihood=fitted.log_likelihood,
            converged=fitted.converged,
            curve=fitted.curves.runs[fitted.curves.best],
            notes=[*dataset.notes, *notes, *later],
        )
    else:
        note(
            f"Wrote {out}: learned from {counted(rows, 'case')}, log-likelihood {fitted.log_likelihood:.8g}."
        )


def predict(
    file: Model,
    data: tables.Data,
    target: Annotated[str, typer.Option("-t", "--target", metavar="X", help="The node to predict.")],
    out: Annotated[str, typer.Option("-o", "--out", metavar="OUT.csv", help="The table to write.")],
    interventions: Interventions = None,
    sheet: tables.Sheet = None,
    header_row: tables.HeaderRow = None,
    no_header: tables.NoHeader = False,
    separator: tables.Separator = None,
    decimal: tables.Decimal = None,
    encoding: tables.Encoding = None,
    missing: tables.Missing = None,
    recipe: tables.RecipeFrom = None,
    as_json: AsJson = False,
) -> None:
    """Write the probabilities of a node's states for each case. The node's own column is ignored."""
    import numpy as np

    from bnstudio.cli.waiting import with_progress
    from bnstudio.data.writing import write_csv
    from bnstudio.formats.files import locate
    from bnstudio.learning.prediction import predict_cases

    _refuse_overwriting(out, [*data, str(locate(file)), *filter(None, [recipe])])
    project = bn.load_project(file)
    states = project.network.states(target)
    dataset = tables.read_data(
        data, sheet=sheet, header_row=header_row, no_header=no_header, separator=separator, decimal=decimal,
        encoding=encoding, missing=missing, recipe=recipe or (file if project.recipe else None),
        interventions=interventions,
    )  # fmt: skip
    cases, notes = _matched(dataset, project.network, target)
    beliefs = with_progress("Predicting", lambda p: predict_cases(project.network, cases, target, p))
    columns = _columns(dataset, target, states, beliefs)
    with_progress("Writing", lambda p: write_csv(out, list(columns), list(columns.values()), p))
    impossible = np.flatnonzero(np.isnan(beliefs[:, 0]))
    if len(impossible):
        notes.append(
            f"The network holds the findings of {counted(len(impossible), 'case')} impossible, the first in "
            f"{dataset.table.place(int(impossible[0]))}. Such a row is marked, and has no probabilities."
        )
        note(f"Note: {notes[-1]}")
    if as_json:
        lines = dataset.lines[impossible].tolist()
        print_json(
            file=out, rows=cases.rows, states=states, impossible_lines=lines, notes=[*dataset.notes, *notes]
        )
    else:
        note(f"Wrote {out}: {quoted(target)} for {counted(cases.rows, 'case')}.")


def _refuse_overwriting(out: str, inputs: list[str]) -> None:
    for path in inputs:
        if os.path.exists(out) and os.path.exists(path) and os.path.samefile(out, path):
            raise bn.WouldOverwrite(
                f"Writing {out} would replace {path}, which is an input. Choose another name."
            )


def _matched(dataset: "Dataset", network: "bn.Network", *skip: str) -> tuple["Cases", list[str]]:
    """The cases, and the notes on columns and nodes that found no partner, which are printed too."""
    from bnstudio.cli.waiting import with_progress
    from bnstudio.data.matching import encode_for, match_report

    cases = with_progress("Matching", lambda p: encode_for(dataset, network, skip=skip, progress=p))
    notes = match_report(dataset, network, skip=skip).notes
    for sentence in notes:
        note(f"Note: {sentence}")
    return cases, notes


def _columns(dataset: "Dataset", target: str, states: list[str], beliefs: "Floats") -> dict[str, Any]:
    import numpy as np

    impossible, columns = np.isnan(beliefs[:, 0]), dict[str, Any]()
    if dataset.table.files is not None:
        names = [os.path.basename(reading.source.path) for reading in dataset.readings]
        columns["file"] = np.array(names, object)[dataset.table.files]
    columns["line"] = dataset.lines
    columns |= {f"P({target}={state})": beliefs[:, k] for k, state in enumerate(states)}
    columns["most probable"] = np.array([*states, ""], object)[
        np.where(impossible, -1, beliefs.argmax(axis=1))
    ]
    columns["note"] = np.array(["", "impossible findings"], object)[impossible.astype(np.intp)]
    return columns
