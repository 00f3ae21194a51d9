"""The commands and their options. Each imports what it needs, so that --help is instant."""

from typing import TYPE_CHECKING, Annotated

import typer

import bnstudio as bn
from bnstudio.cli import fitting, learning
from bnstudio.cli.options import File, Json
from bnstudio.cli.output import note, print_json, print_table
from bnstudio.cli.tables import with_reading
from bnstudio.wording import chance, counted, listed

if TYPE_CHECKING:
    from bnstudio.inference.queries import Findings

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Evidence = Annotated[
    list[str] | None,
    typer.Option("-e", "--evidence", metavar="X=STATE", help="Observe it; X!=STATE rules it out."),
]
Likelihood = Annotated[
    list[str] | None, typer.Option(metavar="X=0.9,0.3", help="A likelihood for each state.")
]
Do = Annotated[list[str] | None, typer.Option(metavar="X=STATE", help="Set X by an intervention.")]
Targets = Annotated[
    list[str] | None, typer.Option("-t", "--target", metavar="X", help="Ask about this node, not all.")
]
Method = Annotated[str, typer.Option(metavar="NAME", help="exact or elimination.")]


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


def _load_case(
    file: str, evidence: Evidence, likelihood: Likelihood, do: Do
) -> tuple["bn.Network", "Findings", dict[str, str]]:
    from bnstudio.cli.findings import parse_findings, parse_interventions
    from bnstudio.model.problems import problems

    network = bn.load(file)
    if unchecked := [problem.node.name for problem in problems(network) if not problem.blocks]:
        note(f"Note: the tables of these nodes are marked as needing a check: {listed(unchecked)}.")
    findings = parse_findings(network, evidence or (), likelihood or ())
    return network, findings, parse_interventions(network, do or ())


@app.command()
def query(
    file: File,
    evidence: Evidence = None,
    likelihood: Likelihood = None,
    do: Do = None,
    targets: Targets = None,
    joint: Annotated[bool, typer.Option("--joint", help="Give the targets' joint distribution too.")] = False,
    method: Method = "exact",
    as_json: Json = False,
) -> None:
    """The belief in every node, or in the targets, given the findings."""
    from bnstudio.cli.waiting import with_progress

    network, findings, done = _load_case(file, evidence, likelihood, do)
    if joint and not targets:
        raise bn.QueryError("--joint needs the nodes: give each with -t.")
    posteriors = with_progress(
        "Computing",
        lambda p: bn.infer(network, findings, targets=targets or None, do=done, method=method, progress=p),
    )
    footer = "Exact."
    if likelihood:
        footer += f" Logarithm of the findings' likelihood: {posteriors.log_evidence:.6g}."
    elif findings:
        footer += f" Probability of the findings: {chance(posteriors.log_evidence)}."
    together = {}
    if joint:
        together = dict(
            with_progress(
                "Computing",
                lambda p: bn.joint(network, posteriors, findings, do=done, method=method, progress=p),
            )
        )
    if as_json:
        extra = (
            {"joint": {"nodes": list(posteriors), "rows": [[*k, p] for k, p in together.items()]}}
            if joint
            else {}
        )
        print_json(posteriors=dict(posteriors), log_evidence=posteriors.log_evidence, method=method, **extra)
    elif joint:
        print_table([*posteriors, "probability"], [[*key, f"{p:.6g}"] for key, p in together.items()], footer)
    else:
        rows = [
            ["" if index else name, state, f"{p:.6g}"]
            for name, belief in posteriors.items()
            for index, (state, p) in enumerate(belief.items())
        ]
        print_table(["node", "state", "probability"], rows, footer)


@app.command()
def most_probable(
    file: File,
    evidence: Evidence = None,
    likelihood: Likelihood = None,
    do: Do = None,
    targets: Targets = None,
    method: Method = "exact",
    as_json: Json = False,
) -> None:
    """The most probable joint state of every node, or of the targets with the rest summed out."""
    from bnstudio.cli.waiting import with_progress

    network, findings, done = _load_case(file, evidence, likelihood, do)
    best = with_progress(
        "Computing",
        lambda p: bn.most_probable(network, findings, targets or None, do=done, method=method, progress=p),
    )
    if as_json:
        print_json(states=best.states, probability=best.probability, log_probability=best.log_probability)
    else:
        footer = f"Probability given the findings: {chance(best.log_probability)}."
        print_table(["node", "state"], list(best.states.items()), footer)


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
    app.command()(with_reading(_command))


@app.command()
def self_test(as_json: Json = False) -> None:
    """Check this installation: the window, an example, the engines, saving and learning."""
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
