"""The commands that put a question to a network: query and most-probable."""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

import bnstudio as bn
from bnstudio.cli.options import Do, Evidence, File, Json, Likelihood, Targets
from bnstudio.cli.output import note, print_json, print_table
from bnstudio.wording import chance

if TYPE_CHECKING:
    from bnstudio.inference.results import Posteriors

Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same result.")]


class Sampling(NamedTuple):
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this many in all; 100,000 by default.")
    ] = None
    seconds: Annotated[float | None, typer.Option(metavar="T", help="Stop after this long.")] = None
    precision: Annotated[
        float | None, typer.Option(metavar="P", help="Stop when every 95 % interval is within ±P.")
    ] = None
    seed: Seed = 0
    chains: Annotated[int | None, typer.Option(metavar="N", help="4 by default.")] = None
    burn_in: Annotated[int | None, typer.Option(metavar="N", help="Sweeps that each chain discards.")] = None
    thin: Annotated[int | None, typer.Option(metavar="N", help="Keep one sweep in this many.")] = None
    textbook: Annotated[
        bool, typer.Option("--textbook", help="The plain one-variable chain, or the plain proposal.")
    ] = False
    damping: Annotated[
        float | None, typer.Option(metavar="D", help="Of belief propagation; 0.5 by default.")
    ] = None


def query(
    sampling: Sampling,
    file: File,
    evidence: Evidence = None,
    likelihood: Likelihood = None,
    do: Do = None,
    targets: Targets = None,
    joint: Annotated[bool, typer.Option("--joint", help="Give the targets' joint distribution too.")] = False,
    score: Annotated[
        list[str] | None,
        typer.Option(metavar="X=500,0", help="A number for each state. Gives the expectation of their sum."),
    ] = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="exact, elimination, belief-propagation, rejection, likelihood-weighting, importance, gibbs "
            "or metropolis-hastings.",
        ),
    ] = "exact",
    as_json: Json = False,
) -> None:
    """The belief in every node, or in the targets, given the findings."""
    from bnstudio.cli import answers
    from bnstudio.cli.findings import load_case, parse_score
    from bnstudio.cli.waiting import with_progress

    network, findings, done = load_case(file, evidence, likelihood, do)
    if joint and not targets:
        raise bn.QueryError("--joint needs the nodes: give each with -t.")
    scored, together = parse_score(network, score or ()), {}
    if joint and targets:
        together = dict(
            with_progress(
                "Computing",
                lambda p: bn.joint(network, targets, findings, do=done, method=method, progress=p),
            )
        )
    shown = list(dict.fromkeys(targets or network.names))
    options = {name: value for name, value in sampling._asdict().items() if value is not None}
    wanted = [*shown, *scored] if targets else None
    posteriors: Posteriors = with_progress(
        "Computing",
        lambda p: bn.infer(network, findings, targets=wanted, do=done, method=method, progress=p, **options),
    )
    expectation = posteriors.expectation(scored) if scored else None
    answers.warn(posteriors)
    if as_json:
        extra: dict[str, Any] = {"expectation": expectation._asdict()} if expectation else {}
        if joint:
            extra["joint"] = {"nodes": shown, "rows": [[*states, p] for states, p in together.items()]}
        print_json(method=method, **answers.fields(posteriors, shown), **extra)
        return
    footer = answers.footer(posteriors, bool(findings), bool(likelihood), expectation)
    if joint:
        print_table([*shown, "probability"], [[*key, f"{p:.6g}"] for key, p in together.items()], footer)
    else:
        print_table(*answers.table(posteriors, shown), footer)


def most_probable(
    file: File,
    evidence: Evidence = None,
    likelihood: Likelihood = None,
    do: Do = None,
    targets: Targets = None,
    method: Annotated[str, typer.Option(metavar="NAME", help="exact, elimination or annealing.")] = "exact",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """The most probable joint state of every node, or of the targets with the rest summed out."""
    from bnstudio.cli.findings import load_case
    from bnstudio.cli.waiting import with_progress

    network, findings, done = load_case(file, evidence, likelihood, do)
    best = with_progress(
        "Computing",
        lambda p: bn.most_probable(
            network, findings, targets or None, do=done, method=method, seed=seed, progress=p
        ),
    )
    if not best.is_exact:
        note("Note: these are the best states that annealing found. Better ones may exist.")
    if as_json:
        print_json(
            states=best.states,
            probability=best.probability,
            log_probability=best.log_probability,
            log_probability_error=best.log_probability_error,
            exact=best.is_exact,
        )
    else:
        kind = "Probability" if best.is_exact else "Not proven best. Estimated probability"
        print_table(
            ["node", "state"],
            list(best.states.items()),
            f"{kind} given the findings: {chance(best.log_probability)}.",
        )
