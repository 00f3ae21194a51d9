"""An iteration of EM with a fifth of the cells missing, beside pyAgrum.

Both sides have read their table before the clock starts, and both use every core. pyAgrum gets the first
rows only, because it takes the same time for each. All that BN Studio does besides iterating is counted.
"""

import time
import warnings

import numpy as np
import pyagrum
from common import heading, options, plain_bif, row
from sampling import sampled_cases, with_gaps, write_csv

import bnstudio as bn
from bnstudio.data.reading import read_table
from bnstudio.learning.parameters.from_data import FitWarning, fit

MISSING_SHARE, ITERATIONS = 0.2, 3
ROWS, PEER_ROWS = 20_000, 250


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
    print("\nTarget: 50× on alarm.")


if __name__ == "__main__":
    main()
