"""One node's beliefs in each row, with 30 % of the cells missing, beside pyAgrum.

The target is the node with most neighbours. pyAgrum gets the first rows only, as ready-made findings,
and the fastest of its engines counts. The answers are compared.
"""

import time

import numpy as np
import pyagrum
from common import heading, options, plain_bif, row
from sampling import sampled_cases, with_gaps, write_csv

import bnstudio as bn
from bnstudio.data.reading import read_table
from bnstudio.kernels.marks import MISSING
from bnstudio.learning.prediction import predict

MISSING_SHARE = 0.3
ROWS, PEER_ROWS = 20_000, 300


def ours(network, table, target):
    """Rows a second, and the beliefs."""
    data, seconds = read_table(table), []
    for _ in range(4):  # the first loads the kernels
        start = time.perf_counter()
        beliefs = predict(network, data, target)
        seconds.append(time.perf_counter() - start)
    return len(data) / float(np.median(seconds[1:])), beliefs


def peer(engine_class, path, cases, target):
    network = pyagrum.loadBN(str(path))
    engine, names, beliefs = engine_class(network), [node.name for node in cases.nodes], []
    engine.addTarget(target)
    rows = [
        {name: code for name, code in zip(names, codes, strict=True) if code != MISSING and name != target}
        for codes in cases.codes[:, :PEER_ROWS].T.tolist()
    ]
    start = time.perf_counter()
    for findings in rows:
        engine.setEvidence(findings)
        beliefs.append(engine.posterior(target).toarray())
    return PEER_ROWS / (time.perf_counter() - start), beliefs


def main():
    chosen = options(__doc__, "alarm andes hepar2 win95pts pigs munin")
    heading("network", "target", "pyAgrum rows/s", "BN Studio rows/s", "ratio")
    for name in chosen.names:
        path = plain_bif(name, chosen.networks)
        network = bn.load(path)
        target = max(network.nodes, key=lambda node: len(node.parents) + len(network.children[node.id])).name
        cases = with_gaps(sampled_cases(network, ROWS, chosen.seed), MISSING_SHARE, chosen.seed)
        engines = (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference, pyagrum.VariableElimination)
        theirs, expected = max(
            (peer(engine, path, cases, target) for engine in engines), key=lambda run: run[0]
        )
        mine, beliefs = ours(network, write_csv(cases, path.with_suffix(".csv")), target)
        np.testing.assert_allclose(beliefs[:PEER_ROWS], expected, atol=1e-4)  # pyAgrum reads single precision
        row(name, target, theirs, mine, mine / theirs)
    print("\nTarget: 30× on alarm and andes.")


if __name__ == "__main__":
    main()
