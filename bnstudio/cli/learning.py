"""The commands that learn a graph from a table, and judge one against it."""

from typing import TYPE_CHECKING, Annotated

import typer

import bnstudio as bn
from bnstudio.cli import tables
from bnstudio.cli.options import File, Json, ModelOut
from bnstudio.cli.output import print_json, print_table
from bnstudio.wording import counted, quoted

if TYPE_CHECKING:
    from bnstudio.data.dataset import Dataset
    from bnstudio.learning.learning import Learned

_METHODS = "auto, hill-climbing, tabu, annealing, k2, pc, chow-liu, naive-bayes, tan or structural-em."
ScoreName = Annotated[str, typer.Option("--score", metavar="S", help="bic, aic, log-likelihood, bdeu or k2.")]
Names = list[str] | None


def _arc(dataset: "Dataset", text: str) -> tuple[str, str]:
    """A column's own name may hold an arrow."""
    pieces = text.replace("→", "->").split("->")
    ways = [("->".join(pieces[:k]).strip(), "->".join(pieces[k:]).strip()) for k in range(1, len(pieces))]
    if not ways:
        raise bn.QueryError(f"{quoted(text)} is no arc. Write 'A->B', in quotes, or the shell takes the >.")
    return next((way for way in ways if None not in map(dataset.find, way)), ways[0])


def _arc_priors(dataset: "Dataset", texts: list[str]) -> tuple[float, dict[tuple[str, str], float]]:
    general, particular = 0.5, {}
    for text in texts:
        arc, _, number = text.rpartition("=")
        try:
            probability = float(number)
        except ValueError:
            raise bn.QueryError(
                f"{quoted(text)} is no prior. Write 0.1, or 'A->B=0.9' for one arc."
            ) from None
        if arc:
            particular[_arc(dataset, arc)] = probability
        else:
            general = probability
    return general, particular


def _names(dataset: "Dataset", text: str) -> list[str]:
    return [text] if dataset.find(text) is not None else [name.strip() for name in text.split(",")]


def learn(
    reading: tables.Reading,
    data: tables.Data,
    out: ModelOut,
    method: Annotated[str, typer.Option(metavar="M", help=_METHODS)] = "auto",
    score: ScoreName = "bic",
    prior: Annotated[
        float, typer.Option(metavar="N", help="The equivalent sample size of the tables' prior and BDeu's.")
    ] = 1.0,
    target: Annotated[str | None, typer.Option("-t", "--target", metavar="X", help="The outcome.")] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="The result depends on this alone.")] = 0,
    require: Annotated[Names, typer.Option(metavar="'A->B'", help="An arc that must be there.")] = None,
    forbid: Annotated[Names, typer.Option(metavar="'A->B'", help="An arc that must not.")] = None,
    tier: Annotated[
        Names, typer.Option(metavar="A,B", help="The next tier. No arc points to an earlier one.")
    ] = None,
    max_parents: Annotated[int | None, typer.Option(metavar="N", help="For any one node.")] = None,
    arc_prior: Annotated[
        Names, typer.Option(metavar="P", help="Every arc's prior probability, or 'A->B=P' for one.")
    ] = None,
    order: Annotated[str | None, typer.Option(metavar="A,B,C", help="The nodes' order, for k2.")] = None,
    alpha: Annotated[float, typer.Option(metavar="P", help="The level of pc's tests.")] = 0.01,
    blanket: Annotated[
        bool, typer.Option("--blanket", help="Keep only the target's Markov blanket.")
    ] = False,
    bootstrap: Annotated[int, typer.Option(metavar="N", help="Average the graphs of N resamples.")] = 0,
    threshold: Annotated[float, typer.Option(metavar="P", help="The share of them that keeps an arc.")] = 0.5,
    interventions: tables.Interventions = None,
    ignore: Annotated[Names, typer.Option(metavar="COLUMN", help="Leave this column out.")] = None,
    as_json: Json = False,
) -> None:
    """Learn a network's graph and tables from data."""
    from bnstudio.cli.waiting import with_progress

    tables.check_model_output(out, data)
    dataset = tables.read_data(
        data, reading, outcome=target, interventions=interventions, ignore=ignore or ()
    )
    general, particular = _arc_priors(dataset, arc_prior or [])

    def work(progress: bn.Progress) -> tuple["Learned", float | None]:
        learned = bn.learn_in_full(
            dataset, method=method, score=score, prior=prior, seed=seed, max_parents=max_parents,
            required=[_arc(dataset, text) for text in require or ()],
            forbidden=[_arc(dataset, text) for text in forbid or ()],
            tiers=[_names(dataset, text) for text in tier or ()],
            order=_names(dataset, order) if order else (), arc_prior=general, arc_priors=particular,
            alpha=alpha, blanket=blanket, bootstrap=bootstrap, threshold=threshold, progress=progress,
        )  # fmt: skip
        return learned, learned.score

    learned, value = with_progress("Learning", work)
    notes = tables.say(learned.notes) + tables.save_model(learned.project, out)
    if as_json:
        confidence = {
            name: [[*arc, share] for arc, share in shares.items()]
            for name, shares in (("strengths", learned.strengths), ("directions", learned.directions))
        }
        print_json(
            file=out, nodes=learned.network.names, arcs=learned.network.arcs, undirected=learned.undirected,
            score=value, rows=learned.rows, notes=[*dataset.notes, *notes], converged=learned.converged,
            monte_carlo=learned.monte_carlo and learned.monte_carlo._asdict(),
            **(confidence if bootstrap else {}),
        )  # fmt: skip
    else:
        size = f"{counted(len(learned.network), 'node')} and {counted(len(learned.network.arcs), 'arc')}"
        scored = "too dense to score" if value is None else f"{score} {value:.4f}"
        _print_arcs(learned, f"Wrote {out}: {size} from {counted(learned.rows, 'row')}; {scored}.")


def _print_arcs(learned: "Learned", footer: str) -> None:
    strengths, undirected = learned.strengths, set(learned.undirected)
    rows = []
    for arc in learned.network.arcs:
        share = strengths.get(arc, strengths.get((arc[1], arc[0]), 0.0))
        direction = "the data cannot tell" if arc in undirected else ""
        rows.append([*arc, *([f"{share:.2f}"] if strengths else []), direction])
    print_table(["parent", "child", *(["strength"] if strengths else []), "direction"], rows, footer)


def score(
    reading: tables.Reading,
    file: File,
    data: tables.Data,
    score: ScoreName = "bic",
    prior: Annotated[float, typer.Option(metavar="N", help="BDeu's equivalent sample size.")] = 1.0,
    interventions: tables.Interventions = None,
    as_json: Json = False,
) -> None:
    """Score a network's graph on data, in natural logarithms; higher is better."""
    from bnstudio.cli.waiting import with_progress
    from bnstudio.learning.structure.scores import Score
    from bnstudio.learning.structure.scoring import graph_in, score_graph

    formula, project = Score(score, prior), bn.load_project(file)
    _, cases, notes = tables.read_cases(project, data, reading, interventions)
    value = with_progress("Scoring", lambda p: score_graph(graph_in(project.network), cases, formula, p))
    if cases.has_gaps.any():
        notes += tables.say([formula.with_gaps])
    if as_json:
        print_json(score=value, rows=cases.rows, notes=notes)
    else:
        print_table(
            ["score", "value"], [[formula.title, f"{value:.4f}"]], f"On {counted(cases.rows, 'row')}."
        )


def check(
    reading: tables.Reading,
    file: File,
    data: tables.Data,
    alpha: Annotated[float, typer.Option(metavar="P", help="The level, over all tests together.")] = 0.05,
    interventions: tables.Interventions = None,
    as_json: Json = False,
) -> None:
    """Test a network's graph against data: which of the independences that it claims fail."""
    from dataclasses import asdict

    from bnstudio.cli.waiting import with_progress
    from bnstudio.learning.structure.claims import check_claims

    project = bn.load_project(file)
    _, cases, notes = tables.read_cases(project, data, reading, interventions)
    verdict = with_progress("Testing", lambda p: check_claims(project.network, cases, alpha, p))
    if as_json:
        print_json(**asdict(verdict), notes=notes)
    else:
        rows = [
            [c.first, c.second, ", ".join(c.given), f"{c.statistic:.1f}", str(c.freedom), c.p_text]
            for c in verdict.failed
        ]
        print_table(["node", "depends on", "given", "G²", "df", "adjusted p"], rows, str(verdict))
