"""The error of `importance` and `gibbs` after 0.1 s, beside that of pyAgrum's best sampler after 2 s.

Eight leaves are observed. Errors are absolute, against exact inference, over every state of every unobserved
node, and averaged over a few draws of findings. For each draw the peer is whichever of its eight samplers
turns out to have the least mean error. It counts even if it overruns, as it does when loopy propagation or a
single sample takes longer than that. BN Studio's 0.1 s include its preparation.
"""

import json
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pyagrum_sampler
from common import common_parser, heading, row
from leaves import EVERY_NETWORK, INFORMED_SAMPLERS, problems

SECONDS = 0.1


def errors_of(beliefs, problem):
    errors = np.abs(beliefs - problem.exact)
    return {"mean": float(errors.mean()), "largest": float(errors.max())}


def peer_run(sampler, problem):
    run = pyagrum_sampler.run_apart(sampler, problem)
    if "failure" not in run:
        beliefs = np.array(run.pop("beliefs"))
        run |= errors_of(beliefs, problem) if np.isfinite(beliefs).all() else {"failure": "NaN"}
    return run | {"sampler": sampler}


def peer_runs(problem, cache):
    """A run of each sampler, from the cache if there is one and it knows these findings."""
    key = json.dumps([problem.path.stem, problem.seed, problem.findings])
    known = json.loads(cache.read_text()) if cache and cache.exists() else {}
    if key not in known:
        known[key] = [peer_run(sampler, problem) for sampler in pyagrum_sampler.SAMPLERS]
        if cache:
            partial = cache.with_suffix(".partial")
            partial.write_text(json.dumps(known, indent=1))
            partial.replace(cache)
    return known[key]


def best_of(runs, deadline):
    answers = (run for run in runs if "failure" not in run and run["seconds"] <= deadline)
    return min(answers, key=lambda run: run["mean"], default=None)


def our_run(method, problem):
    start = time.perf_counter()
    estimates = problem.infer(method, seconds=SECONDS)
    seconds = time.perf_counter() - start
    return errors_of(problem.flat(estimates.array), problem) | {
        "samples": estimates.samples,
        "seconds": seconds,
    }


def average(runs, field):
    return float(np.mean([run[field] for run in runs]))


def cells(runs):
    errors = (f"{average(runs, field):.2g}" for field in ("mean", "largest"))
    return *errors, f"{average(runs, 'samples'):,.0f}", max(run["seconds"] for run in runs)


def compare(name, asked, best):
    """Prints a network's rows, and gives the methods that miss the target."""
    answered = [i for i, run in enumerate(best) if run]
    theirs = [best[i] for i in answered]
    if theirs:
        winners = ", ".join(dict.fromkeys(run["sampler"] for run in theirs))
        partly = "" if all(best) else f" (the {len(theirs)} of {len(best)} draws that pyAgrum answered)"
        row(name + partly, f"pyAgrum: {winners}", *cells(theirs), "", "")
    else:
        row(name, "pyAgrum: no answer", *[""] * 6)
    missed = []
    asked[0].warm_up()
    for method in INFORMED_SAMPLERS:
        mine = [our_run(method, asked[i]) for i in answered or range(len(asked))]
        ratios = [average(mine, field) / average(theirs, field) for field in ("mean", "largest") if theirs]
        row("", method, *cells(mine), *([f"{ratio:.2f}" for ratio in ratios] or ["", ""]))
        if ratios and ratios[0] > 1:
            missed.append(f"{method} on {name}")
    return missed


def main():
    parser = common_parser(__doc__, EVERY_NETWORK)
    parser.add_argument("--seeds", type=int, default=3, help="draws of findings for each network")
    parser.add_argument("--peer-cache", type=Path, help="a file that keeps pyAgrum's errors between runs")
    parser.add_argument(
        "--peer-deadline",
        type=float,
        default=pyagrum_sampler.PATIENCE,
        help="pyAgrum often overruns its 2 s: answers later than this do not count (default: %(default)s)",
    )
    chosen = parser.parse_args()
    heading(
        "network", "sampler", "mean error", "largest error", "samples", "longest call, s",
        "mean error ÷ pyAgrum's", "largest ÷ pyAgrum's",
    )  # fmt: skip
    missed, failures = [], Counter()
    for name in chosen.names:
        asked = problems(name, chosen, chosen.seeds)
        runs = [peer_runs(problem, chosen.peer_cache) for problem in asked]
        missed += compare(name, asked, [best_of(some, chosen.peer_deadline) for some in runs])
        failures.update((name, run["failure"]) for some in runs for run in some if "failure" in run)
    print(f"\nTarget: a mean error no larger than pyAgrum's. Missed by: {', '.join(missed) or 'none'}.")
    if failures:
        listed = "; ".join(f"{name}, {count} ({why})" for (name, why), count in failures.items())
        each = chosen.seeds * len(pyagrum_sampler.SAMPLERS)
        print(f"Runs of pyAgrum that failed, of {each} on each network: {listed}.")
    if chosen.peer_cache:
        print("With --peer-cache, pyAgrum's figures may come from an earlier run.")


if __name__ == "__main__":
    main()
