"""The commands and their options. Each imports what it needs, so that --help is instant."""

from typing import Annotated

import typer

import bnstudio as bn
from bnstudio.cli import fitting, learning, queries, simulating
from bnstudio.cli.options import File, Json, with_group
from bnstudio.cli.output import note, print_json
from bnstudio.cli.tables import Reading
from bnstudio.wording import counted, listed

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"BN Studio {bn.__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Draw, learn and reason with Bayesian networks. `bnstudio` or `bnstudio FILE` opens the window."""


app.command()(with_group(queries.query, "sampling", queries.Sampling))
app.command()(queries.most_probable)
app.command()(simulating.simulate)


@app.command()
def convert(
    source: File,
    out: Annotated[str, typer.Argument(metavar="OUT", help="Its suffix picks the format.")],
    force: Annotated[bool, typer.Option("--force", help="Replace a file from a newer BN Studio.")] = False,
    as_json: Json = False,
) -> None:
    """Save a model in another format."""
    project = bn.load_project(source)
    try:
        losses = bn.save(project, out, overwrite_newer=force)
    except bn.WouldOverwrite as error:
        raise bn.WouldOverwrite(f"{error} Choose another name, or give --force.") from None
    if losses:
        note(f"Note: this format cannot hold the {listed(losses)}.")
    if as_json:
        print_json(file=out, nodes=len(project.network), left_out=losses)
    else:
        note(f"Wrote {out}: {counted(len(project.network), 'node')}.")


for _command in (learning.learn, fitting.fit, learning.score, learning.check, fitting.predict):
    app.command()(with_group(_command, "reading", Reading))


@app.command()
def self_test(as_json: Json = False) -> None:
    """Check this installation: the window, an example, the engines, sampling, saving and learning."""
    from bnstudio.ui.system_libraries import require_display

    require_display(or_offscreen=True)
    from bnstudio.ui.self_test import run_checks

    passed = []
    for check in run_checks():
        passed.append(check)
        note(f"ok: {check}")
    if as_json:
        print_json(ok=True, checks=passed)
    else:
        print("Self-test passed.")
