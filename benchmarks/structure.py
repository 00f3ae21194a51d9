"""Learning a graph from sampled rows with shuffled columns, beside pyAgrum's hill climber.

Both sides have read their table before the clock starts, and both learn the graph by BIC and then its tables.
pyAgrum runs on one thread and on all, and the faster counts. BN Studio gets a newly read table each time, so
turning its cells into state numbers is counted. Wrong arcs are counted between equivalence classes.
"""

import os
import statistics
import time

import numpy as np
import pyagrum
from common import heading, options, plain_bif, row
from sampling import sampled_cases, write_csv

import bnstudio as bn
from bnstudio.learning.structure.equivalence import graph_of, pattern_of
from bnstudio.learning.structure.scoring import network_of

SETS = "alarm insurance hailfinder hepar2 win95pts andes alarm:200000 pigs:5000"
ROWS, RUNS = 20_000, 3


def ours(table, method):
    data = bn.read_table(table)
    start = time.perf_counter()
    arcs = bn.learn(data, method=method).arcs
    return time.perf_counter() - start, arcs


def peers(table, threads):
    learner = pyagrum.BNLearner(str(table), ["?"], False)
    learner.setNumberOfThreads(threads)
    learner.useGreedyHillClimbing()
    learner.useScoreBIC()
    learner.useNoPrior()
    start = time.perf_counter()
    graph = learner.learnDAG()
    learner.useSmoothingPrior(1)
    learner.learnParameters(graph, False)
    return time.perf_counter() - start, [tuple(map(learner.nameFromId, arc)) for arc in graph.arcs()]


def fastest(run):
    """Of a few runs, or of one if that is long."""
    first = run()
    return min([first, *(run() for _ in range(RUNS - 1 if first[0] < 2 else 0))])


def graph_on(network, arcs):
    return graph_of([tuple(map(network.position, arc)) for arc in arcs], len(network))


def wrong_arcs(truth, arcs):
    """The pairs that are joined differently: not at all, without direction, one way or the other."""

    def marks(some):
        pattern = pattern_of(graph_on(truth, some))
        ends = [tuple(map(truth.position, arc)) for arc in some]
        return {frozenset(arc): "open" if pattern.is_open(*arc) else arc for arc in ends}

    true, found = marks(truth.arcs), marks(arcs)
    return sum(true.get(pair) != found.get(pair) for pair in true.keys() | found.keys())


def measure(name, chosen):
    network_name, _, rows = name.partition(":")
    path = plain_bif(network_name, chosen.networks)
    truth = bn.load(path)
    shuffled = np.random.default_rng(chosen.seed).permutation(len(truth)).tolist()
    cases = sampled_cases(truth, int(rows or ROWS), chosen.seed).of_nodes(shuffled)
    table = write_csv(cases, path.with_suffix(".csv"))
    theirs, their_arcs = min(fastest(lambda n=n: peers(table, n)) for n in {1, os.cpu_count()})
    ours(table, "hill-climbing")  # loads the kernels
    climbing, climbed = fastest(lambda: ours(table, "hill-climbing"))
    searching, searched = ours(table, "auto")
    data, learned = bn.read_table(table), (their_arcs, climbed, searched)
    seen = bn.learn(data, max_parents=0)  # a state that was never drawn is no parameter, for any graph
    true, *bics = (
        bn.score(network_of(seen.nodes, graph_on(seen, arcs)), data) for arcs in (truth.arcs, *learned)
    )
    leads = [f"{round(bic - true, 1) + 0:+,.1f}" for bic in bics]
    return theirs, climbing, searching, leads, [wrong_arcs(truth, arcs) for arcs in learned]


def main():
    chosen = options(__doc__, SETS)
    heading(
        "set", "pyAgrum s", "climbing s", "ratio", "default s", "BIC less the true graph's: pyAgrum",
        "climbing", "default", "wrong arcs: pyAgrum", "climbing", "default",
    )  # fmt: skip
    ratios, wrong = [], np.zeros(3, int)
    for name in chosen.names:
        theirs, climbing, searching, leads, errors = measure(name, chosen)
        row(name, theirs, climbing, theirs / climbing, searching, *leads, *errors)
        ratios.append(theirs / climbing)
        wrong += errors
    print(f"\nClimbing: {statistics.geometric_mean(ratios):.1f}× in the geometric mean (target 20×).")
    print(f"Wrong arcs of the default: {wrong[2]}, against pyAgrum's {wrong[0]} (target: half).")
    print("The default should reach the true graph's BIC on each set, within 10 s.")


if __name__ == "__main__":
    main()
