"""The command that draws cases from a network."""

import secrets
from typing import Annotated

import typer

import bnstudio as bn
from bnstudio.cli.options import Do, Evidence, File, Json, Likelihood
from bnstudio.cli.output import note, print_json
from bnstudio.wording import counted


def simulate(
    file: File,
    rows: Annotated[int, typer.Option("-n", "--rows", metavar="N", help="How many cases to draw.")],
    out: Annotated[str, typer.Option("-o", "--out", metavar="OUT.csv", help="The table to write.")],
    evidence: Evidence = None,
    likelihood: Likelihood = None,
    do: Do = None,
    missing: Annotated[
        float, typer.Option(metavar="SHARE", help="Leave this share of the cells empty, at random.")
    ] = 0.0,
    seed: Annotated[
        int | None,
        typer.Option(metavar="S", help="The same seed gives the same cases; by default a new one."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Draw independent cases, given any findings and interventions, into a CSV file."""
    from bnstudio.cli.findings import load_case
    from bnstudio.cli.waiting import with_progress
    from bnstudio.formats.disk import refuse_overwriting
    from bnstudio.formats.files import locate

    refuse_overwriting(out, [locate(file)])
    network, findings, done = load_case(file, evidence, likelihood, do)
    seed = secrets.randbelow(10**9) if seed is None else seed
    with_progress(
        "Drawing cases",
        lambda p: bn.simulate_to_file(
            network, rows, out, findings, do=done, missing=missing, seed=seed, progress=p
        ),
    )
    if as_json:
        print_json(file=out, rows=rows, seed=seed)
    else:
        note(f"Wrote {out}: {counted(rows, 'simulated case')}, from seed {seed}.")
