"""Samples a second in forward sampling and likelihood weighting, beside bnlearn; then the samplers' memory.

Both sides have read the network before the clock starts, and the best of three runs counts. Forward sampling
keeps its rows on both sides. Likelihood weighting has eight leaves observed and draws every other node. There
bnlearn gets the faster of `cpdist`, which only draws and weighs, and `cpquery`, which estimates one event,
while BN Studio estimates every belief and its error. Memory is what a run adds to the peak, which only Linux
reports.
"""

import ctypes
import os
import shutil
import subprocess
import sys
import timeit
from functools import partial
from itertools import chain
from pathlib import Path

from common import common_parser, heading, row
from exact import kilobytes
from leaves import problems

import bnstudio as bn
from bnstudio.inference.sampling.options import SAMPLERS

SAMPLES = 1_000_000


def peer_rates(rscript, problem):
    """Of forward sampling, of likelihood weighting, and of likelihood weighting on every core."""
    script = Path(__file__).with_name("bnlearn_draws.R")
    command = [rscript, script, problem.path, *chain.from_iterable(problem.findings.items())]
    return [float(rate) for rate in subprocess.check_output(command, text=True).split()]


def our_rate(work):
    return SAMPLES / min(timeit.repeat(work, number=1, repeat=4)[1:])  # the first loads the kernels


def on_one_core(work):
    """For work that has no `threads` option. The threads that it starts inherit the restriction."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        work()
    finally:
        os.sched_setaffinity(0, cores)


def compare(name, problem, rscript):
    forward, weighting, shared = peer_rates(rscript, problem)
    simulate = partial(bn.simulate, problem.network, SAMPLES, seed=problem.seed)
    weigh = partial(problem.infer, "likelihood-weighting", samples=SAMPLES)
    for work, theirs, ours in (
        ("forward sampling, one core each", forward, partial(on_one_core, simulate)),
        ("forward sampling, every core (`rbn` uses one)", forward, simulate),
        ("likelihood weighting, one core each", weighting, partial(weigh, threads=1)),
        ("likelihood weighting, every core", max(weighting, shared), weigh),
    ):
        mine = our_rate(ours)
        row(name, work, theirs / 1e6, mine / 1e6, mine / theirs)


def megabytes_added(problem, method, samples):
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = kilobytes("VmRSS")
    estimates = problem.infer(method, samples=samples)
    assert estimates.samples >= samples, f"{method} stopped after {estimates.samples:,} samples"
    return f"{(kilobytes('VmHWM') - before) / 1000:.1f}"


def show_memory(name, problem, most):
    heading(f"sampler, on {name}", *(f"MB for {samples:,} samples" for samples in (SAMPLES, most)))
    for method in SAMPLERS:
        problem.infer(method)  # loads the kernels
        row(method, *(megabytes_added(problem, method, samples) for samples in (SAMPLES, most)))


def main():
    parser = common_parser(__doc__, "alarm insurance hepar2 win95pts hailfinder andes pigs")
    parser.add_argument("--rscript", default="Rscript", help="the Rscript of an R that has bnlearn")
    parser.add_argument("--only", choices=("speed", "memory"), help="memory is measured on the first network")
    parser.add_argument("--most", type=int, default=10 * SAMPLES, help="samples in the longer run for memory")
    chosen = parser.parse_args()
    if chosen.only != "memory":
        if not shutil.which(chosen.rscript):
            sys.exit(f"There is no {chosen.rscript}. Install R and bnlearn, or give --rscript.")
        heading("network", "work", "bnlearn, M samples/s", "BN Studio, M samples/s", "ratio (target 3)")
        for name in chosen.names:
            compare(name, problems(name, chosen)[0], chosen.rscript)
        print()
    if chosen.only != "speed":
        show_memory(chosen.names[0], problems(chosen.names[0], chosen)[0], chosen.most)


if __name__ == "__main__":
    main()
