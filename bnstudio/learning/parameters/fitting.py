"""Learns the tables of a given graph from cases."""

from dataclasses import dataclass, replace

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.errors import ImpossibleFindings, ModelError
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.learning.parameters.density import rows_to_sample
from bnstudio.learning.parameters.em import Curves, Maximiser, MonteCarlo, Problem, Run, Watch
from bnstudio.learning.parameters.expectation import case_numbers
from bnstudio.learning.parameters.families import Families, log_weighted
from bnstudio.learning.parameters.monte_carlo import SampledMaximiser
from bnstudio.learning.parameters.options import FitOptions
from bnstudio.learning.parameters.possibility import impossible_rows
from bnstudio.learning.parameters.priors import posterior_tables, prior_notes, prior_of
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.problems import problem_of
from bnstudio.model.table import Table, check_shape
from bnstudio.progress import UNWATCHED, Progress
from bnstudio.wording import counted, listed, quoted

__all__ = ["Curves", "FitOptions", "Fitted", "fit_cases"]

_DEFAULTS = FitOptions()


@dataclass(frozen=True, eq=False)
class Fitted:
    """`notes` are sentences for the user. `impossible` has the rows that locked tables rule out, which were
    not used. Without missing cells, `curves` has one run of one point. `monte_carlo` is None if all was
    exact."""

    network: Network
    curves: Curves
    converged: bool
    notes: tuple[str, ...]
    impossible: Ints
    monte_carlo: MonteCarlo | None = None

    @property
    def curve(self) -> tuple[float, ...]:
        return self.curves.runs[self.curves.best]

    @property
    def log_likelihood(self) -> float | None:
        """Exact, or None."""
        return None if self.monte_carlo else self.curve[-1]


def fit_cases(
    network: Network,
    cases: Cases,
    options: FitOptions = _DEFAULTS,
    progress: Progress = UNWATCHED,
    watch: Watch | None = None,
) -> Fitted:
    """The network with each unlocked table at its posterior mean.

    `cases.nodes` lines up with `network.nodes`. `watch` gets the curves so far after each iteration of EM.
    """
    families = Families.of(network, cases)
    _check(families, options)
    impossible, notes = np.empty(0, np.int64), []
    if options.locked:
        locked = families.where(node.name in options.locked for node in families.nodes)
        impossible = impossible_rows(locked, cases, progress, may_sample=options.monte_carlo != "never")
    numbers = np.delete(np.arange(cases.rows), impossible) if len(impossible) else None
    if numbers is not None:
        if len(impossible) == cases.rows:
            raise ImpossibleFindings("The locked tables give a probability of zero to every case.")
        cases = cases.of_rows(numbers)
        notes.append(
            f"The locked tables give a probability of zero to {case_numbers(impossible)}, "
            f"so {counted(len(impossible), 'case')} could not be used."
        )
    hidden = cases.hidden
    untold = _untold(families, hidden if cases.rows else set(range(len(network))))
    if untold:
        families = families.where(scope[-1] not in untold for scope in families.scopes)

    counts, prior = families.counted(cases, progress), prior_of(families, options)
    problem = Problem(families, cases, counts, prior.counts, hidden - untold, 0.0)
    curves, run = _add_expected_counts(problem, options, progress, watch)
    tables = zip(families.nodes, posterior_tables(families, counts, prior, options), strict=True)
    unlocked = [(node, table) for node, table in tables if node.name not in options.locked]
    learned = [replace(node, definition=table) for node, table in unlocked]
    left = [network.nodes[v] for v in sorted(untold) if network.nodes[v].name not in options.locked]

    notes += prior_notes([node for node, _ in unlocked], options)
    if names := [quoted(node.name) for node, table in unlocked if table.needs_checking]:
        notes.append(f"Rows that no case reached are uniform, and need checking, in {listed(names)}.")
    if names := [
        quoted(n.name) for v in sorted(hidden - untold) if (n := network.nodes[v]).name not in options.locked
    ]:
        notes.append(
            f"No case shows {listed(names)}, so EM chose one of many sets of tables that may fit as well. "
            "Lock any table that is known."
        )
    if left:
        names = [quoted(node.name) for node in left]
        notes.append(f"No case says anything about these tables, so they were not learned: {listed(names)}.")
    doubts, monte_carlo = (run.doubts, run.monte_carlo) if run else ((), None)
    if run and monte_carlo:
        notes.append(_on_monte_carlo(run, monte_carlo, len(curves.runs), options))
    if run and len(run.unfilled):
        rows = run.unfilled if numbers is None else numbers[run.unfilled]
        doubts += (
            f"Monte Carlo EM found no way to fill {case_numbers(rows)} that the locked tables allow, so the "
            "tables may rest on impossible cases. Leave those out, or unlock the tables.",
        )
    network = network.replacing([*learned, *(_with_some_table(network, node) for node in left)])
    return Fitted(network, curves, not doubts, (*notes, *doubts), impossible, monte_carlo)


def _check(families: Families, options: FitOptions) -> None:
    for name in options.locked:
        node = families.network.node(name)
        if node.is_unfinished and (problem := problem_of(families.network, node)):
            raise ModelError(f"{quoted(name)} cannot be locked, because it {problem.text}.")
    for node, shape in zip(families.nodes, families.shapes, strict=True):
        if node.definition is None:
            check_shape(shape, f"The table of {quoted(node.name)}")


def _untold(families: Families, hidden: set[int]) -> set[int]:
    """The hidden nodes whose descendants are all hidden too."""
    untold = set(hidden)
    for *parents, child in reversed(families.scopes if hidden else ()):
        if child not in untold:
            untold.difference_update(parents)
    return untold


def _with_some_table(network: Network, node: Node) -> Node:
    return replace(node, definition=Table.uniform(network.table_shape(node))) if node.is_unfinished else node


def _add_expected_counts(
    problem: Problem, options: FitOptions, progress: Progress, watch: Watch | None
) -> tuple[Curves, Run | None]:
    """Run EM on the families that have gaps, if any do, and leave its counts in the problem's."""
    families, counts = problem.families, problem.counts
    tables: Floats = families.normalised(counts + problem.prior)
    for node, table in zip(families.nodes, families.split(tables), strict=True) if options.locked else ():
        if node.name in options.locked:
            table[...] = families.network.table(node.name)
    gappy = families.touching(problem.cases.has_gaps)
    if not any(gappy):
        return Curves(((log_weighted(counts, tables),),)), None
    cells = families.each_cell(gappy).astype(np.bool_)
    settled = log_weighted(counts[~cells], tables[~cells])
    part = Problem(
        families.where(gappy), problem.cases, counts[cells], problem.prior[cells], problem.hidden, settled
    )
    sampled, stage = rows_to_sample(part.families, part.cases, options.monte_carlo, progress), progress.stage
    given = part, options, progress, watch
    maximiser = SampledMaximiser(sampled, *given) if len(sampled) else Maximiser(*given)
    try:
        run = maximiser.best_run()
    finally:
        progress.stage = stage
    counts[cells] = run.counts
    return maximiser.curves, run


def _on_monte_carlo(run: Run, monte_carlo: MonteCarlo, runs: int, options: FitOptions) -> str:
    why = ", which depend on each other too densely for exact EM" * (options.monte_carlo == "auto")
    sentences = [
        f"The tables are estimates: Monte Carlo EM sampled the empty cells of "
        f"{counted(monte_carlo.rows, 'case')}{why}. The log-likelihood is not known."
    ]
    if runs > 1:
        sentences.append(f"The best of {runs} runs was chosen by an estimate of their difference.")
    if not run.doubts and not len(run.unfilled):
        sentences.append(f"Monte Carlo EM converged in {counted(run.iterations, 'iteration')}.")
    return " ".join(sentences)
