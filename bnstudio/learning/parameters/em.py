"""Expectation maximisation, over the families that have gaps."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.learning.parameters.families import Families, log_weighted
from bnstudio.learning.parameters.options import RESTARTS_WITH_HIDDEN_NODES, FitOptions
from bnstudio.learning.parameters.solver import RowSolver
from bnstudio.learning.parameters.starts import Starts
from bnstudio.progress import Progress
from bnstudio.wording import counted

# Runs that end on the same peak still differ by about this many of their last steps.
_STEPS_OF_SLACK = 50
# A run that has taken this many times as long as the best is given up, if its pace cannot catch up.
_PATIENCE = 3


@dataclass(frozen=True)
class Curves:
    """For each run, the log-likelihood of the tables that each iteration began with; and the run that won.

    What EM raises, and what picks the winner, is the log-likelihood plus the log-prior.
    Monte Carlo EM knows no likelihood: if `are_changes`, a point is how far an iteration moved the
    probabilities, on average over the cases.
    """

    runs: tuple[tuple[float, ...], ...]
    best: int = 0
    are_changes: bool = False


Watch = Callable[[Curves], None]


class Problem(NamedTuple):
    """`counts` are of the rows in which a family is known. `settled` is the others' log-likelihood."""

    families: Families
    cases: Cases
    counts: Floats
    prior: Floats
    hidden: set[int]
    settled: float


class MonteCarlo(NamedTuple):
    """How many rows were sampled, and how often in the iterations that the tables are the mean of.

    `error` is that of the worst table's counts, as a share of their standard error.
    """

    rows: int
    samples: int
    error: float


class Run(NamedTuple):
    counts: Floats
    objective: float  # NaN after Monte Carlo EM
    iterations: int
    doubts: tuple[str, ...]  # sentences on why it has not converged
    monte_carlo: MonteCarlo | None = None
    unfilled: Ints = np.empty(0, np.int64)  # the rows whose chains found no possible state


class Maximiser:
    """A barren node's family is left out of a row. That leads to the same peaks in fewer iterations, and
    keeps rows that say nothing about a table out of its number of cases."""

    _name, _usual_restarts = "EM", RESTARTS_WITH_HIDDEN_NODES

    def __init__(
        self, problem: Problem, options: FitOptions, progress: Progress, watch: Watch | None
    ) -> None:
        self._problem, self._options, self._progress, self._watch = problem, options, progress, watch
        families = problem.families
        locked = [node.name in options.locked for node in families.nodes]
        self._locked = np.flatnonzero(families.each_cell(locked))
        self._locked_tables = families.where(locked).present_tables()
        usual = self._usual_restarts if problem.hidden else 0
        self._run_count = 1 + (usual if options.restarts is None else options.restarts)
        self._prior = problem.prior.copy()
        self._prior[self._locked] = 0
        self.curves = Curves(())

    def best_run(self) -> Run:
        with RowSolver(self._problem.families, self._problem.cases, self._progress) as solver:
            return self._best_of_all(solver)

    @property
    def _least_gain(self) -> float:
        return self._options.tolerance * self._problem.cases.rows

    def _best_of_all(self, solver: RowSolver) -> Run:
        problem = self._problem
        starts = Starts(problem.families, problem.counts + self._prior, problem.hidden, self._options.seed)
        best = self._climb(solver, starts.tables(0), None)
        # A relabelling of the same peak must not displace the meaning that the hidden states were given.
        lead = starts.first_is_informed * _STEPS_OF_SLACK * self._least_gain
        for number in range(1, self._run_count):
            run = self._climb(solver, starts.tables(number), best)
            if self._advantage(solver, run, best) > lead:
                best, lead, self.curves = run, 0.0, replace(self.curves, best=number)
        return best

    def _advantage(self, solver: RowSolver, run: Run, best: Run) -> float:
        return run.objective - best.objective

    def _show(self, earlier: Curves, curve: list[float]) -> None:
        self.curves = replace(earlier, runs=(*earlier.runs, tuple(curve)))
        if self._watch:
            self._watch(self.curves)

    def _out_of_iterations(self, detail: str) -> str:
        spent = counted(self._options.max_iterations, "iteration") + detail
        return f"{self._name} had not converged after {spent}. Allow more iterations, or a larger tolerance."

    def _climb(self, solver: RowSolver, tables: Floats, best: Run | None) -> Run:
        problem, options, earlier = self._problem, self._options, self.curves
        curve: list[float] = []
        objective, done = -math.inf, 0.0
        while True:
            tables[self._locked] = self._locked_tables
            solver.span = self._span(len(earlier.runs), done, len(curve))
            counts = problem.counts.copy()
            in_gaps = solver.add_counts(tables, counts, barren_too=False).log_likelihood
            curve.append(problem.settled + log_weighted(problem.counts, tables) + in_gaps)
            self._show(earlier, curve)
            before, objective = objective, curve[-1] + log_weighted(self._prior, tables)
            gain = (objective - before) / problem.cases.rows
            left = options.max_iterations - len(curve)
            outrun = (
                best is not None
                and len(curve) > _PATIENCE * best.iterations
                and objective + (objective - before) * left < best.objective
            )
            if gain < options.tolerance or not left or outrun:
                step = f"; the last still gained {gain:.2g} for each case" if len(curve) > 1 else ""
                doubts = () if gain < options.tolerance else (self._out_of_iterations(step),)
                return Run(counts, objective, len(curve), doubts)
            tables = problem.families.normalised(counts + self._prior)
            done = max(done, self._share_done(gain, len(curve)))

    def _share_done(self, gain: float, iterations: int) -> float:
        """The gain falls geometrically, so its logarithm tells how far there is to go."""
        tolerance = self._options.tolerance
        nearness = math.log(min(gain, 1)) / math.log(tolerance) if 0 < tolerance < 1 else 0.0
        return max(nearness**2, iterations / self._options.max_iterations)

    def _span(self, run: int, done: float, iterations: int) -> tuple[float, float]:
        self._progress.stage = f"{self._name}, iteration {iterations + 1}" + (
            f" of run {run + 1} of {self._run_count}" if self._run_count > 1 else ""
        )
        end = max(done, (iterations + 1) / self._options.max_iterations)
        return (run + done) / self._run_count, (run + end) / self._run_count
