"""Expectation maximisation, over the families that have gaps."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.kernels.marks import Floats
from bnstudio.learning.parameters.families import Families, log_weighted
from bnstudio.learning.parameters.options import RESTARTS_WITH_HIDDEN_NODES, FitOptions
from bnstudio.learning.parameters.solver import RowSolver
from bnstudio.learning.parameters.starts import Starts
from bnstudio.progress import Progress

# Runs that end on the same peak still differ by about this many of their last steps.
_STEPS_OF_SLACK = 50
# A run that has taken this many times as long as the best is given up, if its pace cannot catch up.
_PATIENCE = 3


@dataclass(frozen=True)
class Curves:
    """For each run, the log-likelihood of the tables that each iteration began with; and the run that won.

    What EM raises, and what picks the winner, is the log-likelihood plus the log-prior.
    """

    runs: tuple[tuple[float, ...], ...]
    best: int = 0


Watch = Callable[[Curves], None]


class Problem(NamedTuple):
    """`counts` are of the rows in which a family is known. `settled` is the others' log-likelihood."""

    families: Families
    cases: Cases
    counts: Floats
    prior: Floats
    hidden: set[int]
    settled: float


class Run(NamedTuple):
    counts: Floats
    objective: float
    iterations: int
    gain: float  # in the last iteration, for each case
    converged: bool


class Maximiser:
    """A barren node's family is left out of a row. That leads to the same peaks in fewer iterations, and
    keeps rows that say nothing about a table out of its number of cases."""

    def __init__(
        self, problem: Problem, options: FitOptions, progress: Progress, watch: Watch | None
    ) -> None:
        self._problem, self._options, self._progress, self._watch = problem, options, progress, watch
        families = problem.families
        locked = [node.name in options.locked for node in families.nodes]
        self._locked = np.flatnonzero(families.each_cell(locked))
        self._locked_tables = families.where(locked).present_tables()
        usual = RESTARTS_WITH_HIDDEN_NODES if problem.hidden else 0
        self._run_count = 1 + (usual if options.restarts is None else options.restarts)
        self._prior = problem.prior.copy()
        self._prior[self._locked] = 0
        self.curves = Curves(())

    def best_run(self) -> Run:
        problem, options = self._problem, self._options
        starts = Starts(problem.families, problem.counts + self._prior, problem.hidden, options.seed)
        with RowSolver(problem.families, problem.cases, self._progress) as solver:
            best = self._climb(solver, starts.tables(0), None)
            # A relabelling of the same peak must not displace the meaning that the hidden states were given.
            lead = starts.first_is_informed * _STEPS_OF_SLACK * options.tolerance * problem.cases.rows
            for number in range(1, self._run_count):
                run = self._climb(solver, starts.tables(number), best)
                if run.objective > best.objective + lead:
                    best, lead, self.curves = run, 0.0, Curves(self.curves.runs, number)
        return best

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
            self.curves = Curves((*earlier.runs, tuple(curve)), earlier.best)
            if self._watch:
                self._watch(self.curves)
            before, objective = objective, curve[-1] + log_weighted(self._prior, tables)
            gain = (objective - before) / problem.cases.rows
            left = options.max_iterations - len(curve)
            outrun = (
                best is not None
                and len(curve) > _PATIENCE * best.iterations
                and objective + (objective - before) * left < best.objective
            )
            if gain < options.tolerance or not left or outrun:
                return Run(counts, objective, len(curve), gain, gain < options.tolerance)
            tables = problem.families.normalised(counts + self._prior)
            done = max(done, self._share_done(gain, len(curve)))

    def _share_done(self, gain: float, iterations: int) -> float:
        """The gain falls geometrically, so its logarithm tells how far there is to go."""
        tolerance = self._options.tolerance
        nearness = math.log(min(gain, 1)) / math.log(tolerance) if 0 < tolerance < 1 else 0.0
        return max(nearness**2, iterations / self._options.max_iterations)

    def _span(self, run: int, done: float, iterations: int) -> tuple[float, float]:
        self._progress.stage = f"EM, iteration {iterations + 1}" + (
            f" of run {run + 1} of {self._run_count}" if self._run_count > 1 else ""
        )
        end = max(done, (iterations + 1) / self._options.max_iterations)
        return (run + done) / self._run_count, (run + end) / self._run_count
