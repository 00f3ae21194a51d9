"""An iteration of EM with a fifth of the cells missing, beside pyAgrum.

Both sides have read their table before the clock starts, and both use every core. pyAgrum gets the first
rows only, because it takes the same time for each. All that BN Studio does besides iterating is counted.

Then Monte Carlo EM, on square grids in which each node has its upper and left neighbours as parents. The
error is the mean distance of a probability from the true one.
"""

import time
import warnings
from dataclasses import replace

import numpy as np
import pyagrum
from common import heading, options, plain_bif, row
from sampling import sampled_cases, with_gaps, write_csv

import bnstudio as bn
from bnstudio.data.reading import read_table
from bnstudio.learning.parameters.density import rows_to_sample
from bnstudio.learning.parameters.families import Families
from bnstudio.learning.parameters.fitting import FitOptions, fit_cases
from bnstudio.learning.parameters.from_data import FitWarning, fit
from bnstudio.learning.parameters.priors import prior_of

MISSING_SHARE, ITERATIONS = 0.2, 3
ROWS, PEER_ROWS = 20_000, 250
GRIDS = ((10, 300, 0.8), (10, 3000, 0.8), (30, 100, 0.8), (30, 1000, 0.8))  # side, rows, share missing
GRID_PRIOR = 8  # one case for each cell of a table


def our_rate(network, table):
    data, seconds = read_table(table), []
    for _ in range(4):  # the first loads the kernels
        start = time.perf_counter()
        fit(network, data, max_iterations=ITERATIONS, tolerance=0)
        seconds.append(time.perf_counter() - start)
    return len(data) * ITERATIONS / float(np.median(seconds[1:]))


def peer_rate(path, table):
    network = pyagrum.loadBN(str(path))
    learner = pyagrum.BNLearner(str(table), network, ["?"])
    learner.useSmoothingPrior(0.1)
    learner.useEM(1e-12)
    learner.EMsetMaxIter(ITERATIONS)
    start = time.perf_counter()
    learner.learnParameters(network.dag())
    return learner.nbRows() * learner.EMnbrIterations() / (time.perf_counter() - start)


def grid(side, seed):
    random, builder = np.random.default_rng(seed), bn.NetworkBuilder()
    for i, j in np.ndindex(side, side):
        parents = [f"G{a}_{b}" for a, b in ((i - 1, j), (i, j - 1)) if min(a, b) >= 0]
        builder.add(f"G{i}_{j}", ["no", "yes"], random.dirichlet([1, 1], 2 ** len(parents)), parents=parents)
    return builder.build()


def monte_carlo_row(side, rows, missing, seed):
    network = grid(side, seed)
    cases = with_gaps(sampled_cases(network, rows, seed), missing, seed)
    families, options = Families.of(network, cases), FitOptions(GRID_PRIOR)

    def error(tables):
        return float(abs(tables - families.present_tables()).mean())

    def timed(monte_carlo):
        start = time.perf_counter()
        fitted = fit_cases(network, cases, replace(options, monte_carlo=monte_carlo))
        seconds, ending = time.perf_counter() - start, "" if fitted.converged else ", not converged"
        return (
            seconds,
            f"{len(fitted.curve)}{ending}",
            error(Families.of(fitted.network, cases).present_tables()),
        )

    counted = families.normalised(families.counted(cases, bn.Progress()) + prior_of(families, options).counts)
    is_dense = len(rows_to_sample(families, cases, "auto", bn.Progress()))
    exact = ["too dense", "", ""] if is_dense else timed("never")
    row(f"{side} × {side}", f"{rows:,}", *timed("auto" if is_dense else "always"), *exact, error(counted))


def main():
    chosen = options(__doc__, "alarm hepar2 win95pts")
    warnings.simplefilter("ignore", FitWarning)
    heading("network", "pyAgrum rows/s", "BN Studio rows/s", "ratio", "ratio on pyAgrum's rows alone")
    for name in chosen.names:
        path = plain_bif(name, chosen.networks)
        network = bn.load(path)
        cases = with_gaps(sampled_cases(network, ROWS, chosen.seed), MISSING_SHARE, chosen.seed)
        whole = write_csv(cases, path.with_suffix(".csv"))
        first = write_csv(cases.of_rows(np.arange(PEER_ROWS)), path.with_suffix(".first.csv"))
        theirs, mine = peer_rate(path, first), our_rate(network, whole)
        row(name, theirs, mine, mine / theirs, our_rate(network, first) / theirs)
    print("\nTarget: 50× on alarm.\n")
    each = "seconds", "iterations", "error"
    heading(
        "grid",
        "rows",
        *(f"{how} {what}" for how in ("sampled", "exact") for what in each),
        "counting's error",
    )
    for size in GRIDS:
        monte_carlo_row(*size, chosen.seed)


if __name__ == "__main__":
    main()
