"""Monte Carlo EM (Wei and Tanner 1990): some rows' expected counts come from chains, and the rest are exact.

It goes in rounds, each longer than the last and with more samples in an iteration, so that the noise dies
down. A round's result is the mean of its counts. Each row has two chains, whose disagreement shows the noise.
"""

import math

import numpy as np

from bnstudio.kernels.marks import Floats, Ints
from bnstudio.learning.parameters.chains import Chains
from bnstudio.learning.parameters.em import Curves, Maximiser, MonteCarlo, Problem, Run, Watch
from bnstudio.learning.parameters.families import log_weighted
from bnstudio.learning.parameters.options import RESTARTS_OF_MONTE_CARLO, FitOptions
from bnstudio.learning.parameters.solver import RowSolver
from bnstudio.progress import Progress
from bnstudio.wording import quoted

_FIRST_ROUND = 10
# By default a run then ends, at the latest, when a step is about a fiftieth of a standard error.
_FEWEST_CASES = 2000
_MOST_ERROR = 0.25
# A probability that one unlucky iteration took to zero could never come back.
_STEEPEST_FALL = 0.25
_PATH_POINTS, _PATH_SAMPLES = 32, 4


def round_lengths(iterations: int) -> list[int]:
    """The last takes what is left, since a short one would be noisy.

    >>> round_lengths(100), round_lengths(75), round_lengths(3)
    ([10, 20, 30, 40], [10, 20, 45], [3])
    """
    lengths, length = [], _FIRST_ROUND
    while iterations >= 2 * length + _FIRST_ROUND:
        lengths.append(length)
        iterations, length = iterations - length, length + _FIRST_ROUND
    return [*lengths, iterations]


class SampledMaximiser(Maximiser):
    _name, _usual_restarts = "Monte Carlo EM", RESTARTS_OF_MONTE_CARLO

    def __init__(
        self, rows: Ints, problem: Problem, options: FitOptions, progress: Progress, watch: Watch | None
    ) -> None:
        super().__init__(problem, options, progress, watch)
        self._rows, self._families, self.curves = rows, problem.families, Curves((), are_changes=True)
        self._sampled = problem.cases.of_rows(rows)
        self._known_in_exact_rows = problem.counts - self._families.counted(self._sampled, progress)

    def best_run(self) -> Run:
        families, cases, progress = self._families, self._problem.cases, self._progress
        streams = np.random.default_rng(self._options.seed).spawn(2)
        with (
            RowSolver(
                families, cases.of_rows(np.delete(np.arange(cases.rows), self._rows)), progress
            ) as solver,
            Chains(families, self._sampled, streams[0], progress) as one,
            Chains(families, self._sampled, streams[1], progress) as other,
        ):
            solver.span, self._chains = None, (one, other)
            return self._best_of_all(solver)

    @property
    def _least_gain(self) -> float:
        """The noise grows with the number of tables, and is no less for having few cases."""
        cases = max(self._problem.cases.rows, _FEWEST_CASES)
        return self._options.tolerance * cases * len(self._families.scopes)

    def _climb(self, solver: RowSolver, tables: Floats, best: Run | None) -> Run:
        earlier, curve, done = self.curves, list[float](), 0.0
        tables[self._locked] = self._locked_tables
        self._span(len(earlier.runs), done, 0)
        for chains in self._chains:
            chains.start(tables)
        last: tuple[Floats, float] | None = None
        for number, length in enumerate(round_lengths(self._options.max_iterations), 1):
            sweeps, means = math.ceil(self._options.samples * number / 2), np.zeros((2, len(tables)))
            for _ in range(length):
                self._progress.report(self._span(len(earlier.runs), done, len(curve))[1])
                exact = self._exact_counts(solver, tables)
                both = exact + np.array([chains.mean_counts(tables, sweeps) for chains in self._chains])
                means += both / length
                counts, before = both.mean(axis=0), tables
                tables = self._tables(np.maximum(self._tables(counts + self._prior), _STEEPEST_FALL * before))
                curve.append(self._change(before, tables, counts))
                self._show(earlier, curve)
            counts, middle = means.mean(axis=0), len(curve) - length / 2
            gain = self._distance(last[0], counts) / (middle - last[1]) ** 2 if last else math.inf
            errors, last = self._errors(*means), (counts, middle)
            if gain < self._least_gain and errors.max() <= _MOST_ERROR:
                break
            done = max(done, min(self._least_gain / max(gain, 1e-300), 0.9) ** 0.5)
        summary = MonteCarlo(len(self._rows), 2 * sweeps * length, float(errors.max()))
        unfilled = self._rows[np.union1d(*(chains.unfilled(tables) for chains in self._chains))]
        return Run(counts, math.nan, len(curve), self._doubts(gain, errors), summary, unfilled)

    def _exact_counts(self, solver: RowSolver, tables: Floats) -> Floats:
        counts = self._known_in_exact_rows.copy()
        solver.add_counts(tables, counts, barren_too=False)
        return counts

    def _tables(self, weights: Floats) -> Floats:
        tables = self._families.normalised(weights)
        tables[self._locked] = self._locked_tables
        return tables

    def _change(self, before: Floats, after: Floats, counts: Floats) -> float:
        cases = self._families.row_sums(counts)
        return float((cases * abs(after - before)).sum() / max(cases.sum(), 1e-300))

    def _distance(self, before: Floats, after: Floats) -> float:
        """Chi-squared, between the tables of these counts. Near a peak, that of one step of EM bounds what
        the step gains. Noise only adds to it, so it cannot end a run early."""
        first, second = self._tables(before + self._prior), self._tables(after + self._prior)
        cases = self._families.row_sums(after + self._prior)
        return float((2 * cases * (first - second) ** 2 / np.maximum(first + second, 1e-300)).sum())

    def _errors(self, one: Floats, other: Floats) -> Floats:
        """For each table, the noise in the mean of two chains' counts, beside the chance in so many cases."""
        counts, starts = (one + other) / 2, self._families.starts[:-1]
        noise = (one - other) ** 2 / 4 / (counts + 1)
        noise[self._locked] = 0
        cells_in_use = np.add.reduceat(counts / (counts + 1), starts)
        errors: Floats = np.sqrt(np.add.reduceat(noise, starts) / np.maximum(cells_in_use, 1))
        return errors

    def _doubts(self, gain: float, errors: Floats) -> tuple[str, ...]:
        doubts = [] if gain < self._least_gain else [self._out_of_iterations("")]
        if errors.max() > _MOST_ERROR:
            doubts.append(
                f"Monte Carlo EM's chains had not converged: they disagree, most of all on the table of "
                f"{quoted(self._families.nodes[errors.argmax()].name)}. Take more samples. If that does not "
                "help, probabilities at or near zero are trapping them."
            )
        return tuple(doubts)

    def _advantage(self, solver: RowSolver, run: Run, best: Run) -> float:
        """A chain lags behind its tables, so one goes each way, and the more cautious estimate counts."""
        start, end = (self._tables(each.counts + self._prior) for each in (best, run))
        there = self._gain_in_gaps(solver, self._chains[0], start, end)
        back = self._gain_in_gaps(solver, self._chains[1], end, start)
        known = self._problem.counts + self._prior
        return log_weighted(known, end) - log_weighted(known, start) + min(there, -back)

    def _gain_in_gaps(self, solver: RowSolver, chains: Chains, start: Floats, end: Floats) -> float:
        """Path sampling: the expected counts give the likelihood's slope, to be summed along a line."""
        chains.start(start)
        gain = 0.0
        for point, weight in zip(*np.polynomial.legendre.leggauss(_PATH_POINTS), strict=True):
            tables = start + (end - start) * (point + 1) / 2
            sampled = chains.mean_counts(tables, _PATH_SAMPLES * self._options.samples)
            in_gaps = self._exact_counts(solver, tables) + sampled - self._problem.counts
            gain += weight / 2 * (in_gaps * (end - start) / np.maximum(tables, 1e-30)).sum()
        return gain
