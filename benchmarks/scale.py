"""A million rows by 100 columns as a CSV file: time and memory to read and learn, and the wait for Cancel.

The file is written by another process, so that the peak memory is that of reading and learning alone.
Cancel comes at several moments spread over each piece of work, and the longest wait counts.
"""

import argparse
import contextlib
import multiprocessing
import resource
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
from common import heading, row
from sampling import sampled_cases

import bnstudio as bn
from bnstudio.learning.structure.options import METHODS

_ROWS_AT_A_TIME, _MOMENTS = 50_000, (0.02, 0.1, 0.3, 0.6, 0.9)


def banded_network(columns, random):
    """Each node has up to three of the ten before it as parents."""
    builder, sizes = bn.NetworkBuilder(), random.integers(2, 5, columns)
    for v, size in enumerate(sizes):
        parents = random.permutation(np.arange(max(v - 10, 0), v))[: random.integers(1, 4)]
        rows = random.dirichlet(np.full(size, 0.7), sizes[parents].prod())
        builder.add(f"X{v}", ["low", "mid", "high", "top"][:size], rows, parents=[f"X{p}" for p in parents])
    return builder.build()


def write_table(path, chosen):
    random = np.random.default_rng(chosen.seed)
    network = banded_network(chosen.columns, random)
    numbers = np.array([f"{hundredths / 100:.2f}" for hundredths in range(4000)], object)
    with path.open("w") as file:
        print(*network.names, sep=",", file=file)
        for first in range(0, chosen.rows, _ROWS_AT_A_TIME):
            codes = sampled_cases(
                network, min(_ROWS_AT_A_TIME, chosen.rows - first), [chosen.seed, first]
            ).codes
            cells = np.array(
                [np.array(n.states, object)[c] for n, c in zip(network.nodes, codes, strict=True)]
            )
            if chosen.measurements:
                cells[1:] = numbers[codes[1:] * np.int64(1000) + random.integers(1000, size=codes[1:].shape)]
            cells[random.random(cells.shape) < chosen.missing] = ""
            file.writelines(",".join(line) + "\n" for line in cells.T.tolist())


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def run_until(work, seconds):
    """The seconds that it took, with Cancel after so many."""
    progress, start = bn.Progress(), time.perf_counter()
    timer = threading.Timer(seconds, progress.cancel)
    timer.start()
    with contextlib.suppress(bn.Cancelled):
        work(progress=progress)
    timer.cancel()
    return time.perf_counter() - start


def measure(title, work, limit):
    whole, peak = run_until(work, limit), peak_megabytes()
    waits = [run_until(work, share * whole) - share * whole for share in _MOMENTS]
    row(title, whole if whole < limit else f"over {limit:g}", peak, max(*waits, whole - limit, 0.0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(METHODS), help="searches to run")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--columns", type=int, default=100)
    parser.add_argument("--measurements", action="store_true", help="numbers, in place of categories")
    parser.add_argument("--missing", type=float, default=0.0, help="the share of cells left empty")
    parser.add_argument("--limit", type=float, default=60.0, help="seconds after which work is cancelled")
    parser.add_argument("--seed", type=int, default=1)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        writer = multiprocessing.Process(target=write_table, args=(path, chosen))
        writer.start()
        writer.join()
        print(f"{chosen.rows:,} rows by {chosen.columns} columns, {path.stat().st_size / 1e6:,.0f} MB\n")
        heading("work", "seconds", "peak MB so far", "longest wait for Cancel, s")
        measure("read", partial(bn.read_table, path), chosen.limit)
        data = bn.read_table(path).with_roles("X0")
    network = bn.learn(data.of_rows(np.arange(min(chosen.rows, 20_000))), method="hill-climbing")
    learn = partial(bn.learn_in_full, data)
    for method in chosen.methods:
        measure(method, partial(learn, method=method), chosen.limit)
    measure("Markov blanket", partial(learn, blanket=True), chosen.limit)
    measure("4 resamples, climbing", partial(learn, method="hill-climbing", bootstrap=4), chosen.limit)
    for work in (bn.fit, bn.score, bn.check_graph):
        measure(work.__name__, partial(work, network, data), chosen.limit)
    print("\nTargets: under 2,000 MB, and Cancel within 1 s.")


if __name__ == "__main__":
    main()
