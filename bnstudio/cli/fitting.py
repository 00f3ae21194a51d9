"""The commands that apply a table to an existing network: fit and predict."""

from typing import Annotated, Any

import typer

import bnstudio as bn
from bnstudio.cli import tables
from bnstudio.cli.options import File, Json, ModelOut
from bnstudio.cli.output import note, print_json
from bnstudio.wording import counted, quoted


def fit(
    reading: tables.Reading,
    file: File,
    data: tables.Data,
    out: ModelOut,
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
    seed: Annotated[int, typer.Option(metavar="S", help="For EM's starting tables and samples.")] = 0,
    monte_carlo: Annotated[
        str,
        typer.Option(
            metavar="WHEN", help="Sample empty cells: auto, if too dense for exact EM; always; or never."
        ),
    ] = "auto",
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="For each sampled case in an iteration, at first.")
    ] = None,
    interventions: tables.Interventions = None,
    as_json: Json = False,
) -> None:
    """Learn a network's tables from data, by EM if cells are missing or a node has no column."""
    from bnstudio.cli.waiting import with_progress
    from bnstudio.learning.parameters.fitting import FitOptions, fit_cases

    given: dict[str, Any] = {"max_iterations": max_iterations, "tolerance": tolerance, "restarts": restarts}
    given |= {"monte_carlo": monte_carlo, "samples": samples}
    given = {name: value for name, value in given.items() if value is not None}
    options = FitOptions(prior, prior_from, lock or (), seed=seed, **given)
    tables.check_model_output(out, data)
    project = bn.load_project(file)
    dataset, cases, notes = tables.read_cases(project, data, reading, interventions)
    fitted = with_progress("Learning", lambda p: fit_cases(project.network, cases, options, p))
    notes += tables.say(fitted.notes) + tables.save_model(project.with_network(fitted.network), out)
    rows = cases.rows - len(fitted.impossible)
    if as_json:
        print_json(
            file=out,
            rows=rows,
            impossible_lines=dataset.lines[fitted.impossible].tolist(),
            log_likelihood=fitted.log_likelihood,
            converged=fitted.converged,
            curve=None if fitted.monte_carlo else fitted.curve,
            iterations=len(fitted.curve),
            monte_carlo=fitted.monte_carlo and fitted.monte_carlo._asdict(),
            notes=notes,
        )
    else:
        how = " by Monte Carlo EM" if fitted.monte_carlo else f", log-likelihood {fitted.log_likelihood:.8g}"
        note(f"Wrote {out}: learned from {counted(rows, 'case')}{how}.")


def predict(
    reading: tables.Reading,
    file: File,
    data: tables.Data,
    target: Annotated[str, typer.Option("-t", "--target", metavar="X", help="The node to predict.")],
    out: Annotated[str, typer.Option("-o", "--out", metavar="OUT.csv", help="The table to write.")],
    keep: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Copy this column, such as an identifier.")
    ] = None,
    interventions: tables.Interventions = None,
    as_json: Json = False,
) -> None:
    """Write the probabilities of a node's states for each case. The node's own column is ignored."""
    from bnstudio.cli.waiting import with_progress
    from bnstudio.formats.disk import refuse_overwriting
    from bnstudio.formats.files import locate
    from bnstudio.learning.prediction_file import write_predictions

    refuse_overwriting(out, [locate(file), *filter(None, [reading.recipe])])
    project = bn.load_project(file)
    states = project.network.states(target)
    dataset, cases, notes = tables.read_cases(project, data, reading, interventions, target)
    written = with_progress(
        "Predicting", lambda p: write_predictions(out, project.network, dataset, cases, target, keep or (), p)
    )
    notes += tables.say(written.notes)
    if as_json:
        print_json(
            file=out, rows=cases.rows, states=states, impossible_lines=written.impossible_lines, notes=notes
        )
    else:
        note(f"Wrote {out}: {quoted(target)} for {counted(cases.rows, 'case')}.")
