"""Whether `importance` and `gibbs` are within their stated error, or else say that they have not converged.

Each runs with its defaults, and every state of every unobserved node is compared with exact inference. Among
many beliefs some are several standard errors out by chance. So a run that claims to have converged is WRONG
only if its worst belief is further out than the worst of so many would be once in a thousand runs
(Bonferroni). A belief that is stated without error has to be exact, and has no interval to count.
"""

import sys
import time
from collections import Counter
from statistics import NormalDist

import numpy as np
from common import common_parser, heading, row
from leaves import EVERY_NETWORK, INFORMED_SAMPLERS, LEAVES, problems

from bnstudio.inference.sampling.options import USUAL_SAMPLES

FALSE_ALARMS, ROUNDING = 0.001, 1e-9
WITHIN, DOUBTED, WRONG = "within its stated error", "says that it has not converged", "WRONG"


def standard_errors_out(wrong_by, stated):
    with np.errstate(divide="ignore"):
        return np.divide(wrong_by, stated, out=np.zeros(len(stated)), where=wrong_by > ROUNDING)


def allowed_for(beliefs):
    return NormalDist().inv_cdf(1 - FALSE_ALARMS / (2 * max(beliefs, 1)))


def judge(title, problem, method, most_seconds):
    """Prints a row, and gives its verdict."""
    start = time.perf_counter()
    estimates = problem.infer(method, samples=USUAL_SAMPLES, seconds=most_seconds)
    seconds = time.perf_counter() - start
    wrong_by, stated = np.abs(problem.flat(estimates.array) - problem.exact), problem.flat(estimates.errors)
    out = standard_errors_out(wrong_by, stated)
    held = out[stated > 0] <= NormalDist().inv_cdf(0.975)
    allowed = allowed_for(len(held))
    within = np.isfinite(wrong_by).all() and out.max() <= allowed
    verdict = DOUBTED if not estimates.converged else WITHIN if within else WRONG
    row(
        title,
        method + (f", stopped at {estimates.samples:,}" if estimates.samples < USUAL_SAMPLES else ""),
        "yes" if estimates.converged else f"no: {estimates.doubts[0]}",
        f"{estimates.effective_samples:,.0f}",
        "" if estimates.r_hat is None else f"{estimates.r_hat:.3f}",
        f"{wrong_by.max():.2g}",
        f"{100 * held.mean():.0f} % of {len(held):,}" if len(held) else "all exact",
        f"{out.max():.1f} ({allowed:.1f})",
        seconds,
        verdict,
    )
    return verdict


def main():
    parser = common_parser(__doc__, EVERY_NETWORK)
    parser.add_argument("--seeds", type=int, default=1, help="draws of findings for each network")
    parser.add_argument("--leaves", type=int, default=LEAVES, help="how many leaves are observed")
    parser.add_argument("--seconds", type=float, help="a limit on each run (default: none)")
    chosen = parser.parse_args()
    heading(
        "network", "sampler", "converged", "effective samples", "R-hat", "largest error",
        "95 % intervals that hold", "most standard errors out (allowed)", "seconds", "verdict",
    )  # fmt: skip
    verdicts = Counter()
    for name in chosen.names:
        asked = problems(name, chosen, chosen.seeds, chosen.leaves)
        asked[0].warm_up()
        for problem in asked:
            title = name if chosen.seeds == 1 else f"{name}, seed {problem.seed}"
            verdicts.update(judge(title, problem, method, chosen.seconds) for method in INFORMED_SAMPLERS)
    print("\n" + "; ".join(f"{verdict}: {verdicts[verdict]}" for verdict in (WITHIN, DOUBTED, WRONG)))
    sys.exit(1 if verdicts[WRONG] else 0)


if __name__ == "__main__":
    main()
