"""Cut points for a measurement. Each is the roundest number that splits the data as the method asks."""

import heapq
import math

import numpy as np

from bnstudio.kernels.marks import MISSING, Codes, Floats, Ints
from bnstudio.model.recipe import Binning

# With very many rows MDL accepts dozens of cuts, which no table could use.
MOST_MDL_BINS = 12
_MOST_CANDIDATES = 4096


def cut_points(numbers: Floats, binning: Binning, outcome: Codes | None) -> tuple[float, ...]:
    """NaN is a missing number. `outcome` has each row's state, if the table has an outcome."""
    if binning.follows_outcome and outcome is not None and (cuts := mdl_cuts(numbers, outcome)):
        return cuts
    ordered = _ordered(numbers)
    if len(ordered) == 0 or ordered[0] == ordered[-1]:
        return ()
    return (_equal_width_cuts if binning.method == "equal width" else _quantile_cuts)(ordered, binning.count)


def _ordered(numbers: Floats) -> Floats:
    ordered = np.sort(numbers)
    return ordered[: ordered.searchsorted(np.inf)]


def roundest(low: float, high: float) -> float:
    """The number of fewest digits that is above `low` and at most `high`.

    >>> roundest(54, 55), roundest(0.1234, 0.1871), roundest(-3, 40)
    (55.0, 0.16, 0.0)
    """
    if low < 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    first = -math.floor(math.log10(max(abs(low), abs(high))))
    for digits in range(first, first + 17):
        for candidate in (round(middle, digits), round(high, digits)):
            if low < candidate <= high:
                return float(candidate)
    return float(high)


def _gap(ordered: Floats, rank: int) -> tuple[float, float]:
    """Where a cut may lie that has `rank` numbers below it. A cut never gives away the largest number."""
    low, high = float(ordered[rank - 1]), float(ordered[rank])
    below = math.nextafter(high, low)
    return low, below if high == ordered[-1] and below > low else high


def _quantile_cuts(ordered: Floats, count: int) -> tuple[float, ...]:
    ranks = set()
    for step in range(1, count):
        wanted = len(ordered) * step / count
        # Equal numbers stay together, so the cut goes to the nearer end of their run.
        number = ordered[int(wanted)]
        ends = (int(ordered.searchsorted(number, "left")), int(ordered.searchsorted(number, "right")))
        ranks.add(min((abs(end - wanted), end) for end in ends if 0 < end < len(ordered))[1])
    return tuple(roundest(*_gap(ordered, rank)) for rank in sorted(ranks))


def _equal_width_cuts(ordered: Floats, count: int) -> tuple[float, ...]:
    width, cuts = float(ordered[-1] / count - ordered[0] / count), set()
    for step in range(1, count):
        exact = float(ordered[0]) + step * width
        low, high = _gap(ordered, min(max(int(ordered.searchsorted(exact)), 1), len(ordered) - 1))
        cuts.add(roundest(max(low, exact - width / 10), min(high, exact + width / 10)))
    return tuple(sorted(cuts))


def _information(counts: Ints) -> Floats:
    """Entropy in bits times the number of cases, for counts of classes along the first axis."""
    total = counts.sum(axis=0)
    within = (counts * np.log2(np.maximum(counts, 1))).sum(axis=0)
    return np.asarray(total * np.log2(np.maximum(total, 1)) - within)


def _accepted_split(below: Ints, start: int, end: int) -> tuple[float, int] | None:
    """The best edge between two others and its gain in bits, if that pays for describing the cut."""
    if end - start < 2:
        return None
    left = below[:, start + 1 : end] - below[:, start, None]
    whole = below[:, end] - below[:, start]
    best = int(np.argmin((_information(left) + _information(whole[:, None] - left)).round(9)))
    parts = np.array([whole, left[:, best], whole - left[:, best]]).T
    bits, cases, classes = _information(parts), parts.sum(axis=0), (parts > 0).sum(axis=0)
    gain, weighed = float(bits[0] - bits[1] - bits[2]), classes * bits / cases
    cost = (
        math.log2(cases[0] - 1) + math.log2(3 ** int(classes[0]) - 2) - weighed[0] + weighed[1] + weighed[2]
    )
    return (gain, start + 1 + best) if gain > max(cost, 0) else None


def mdl_cuts(numbers: Floats, outcome: Codes) -> tuple[float, ...]:
    """Fayyad and Irani's recursive splitting by entropy, the most informative cuts first."""
    states = np.flatnonzero(np.bincount(outcome)[:MISSING])
    if len(states) < 2:
        return ()
    classes = [_ordered(numbers.compress(outcome == state)) for state in states.tolist()]
    ordered = np.sort(np.concatenate(classes))
    edges = np.unique(ordered)
    if len(edges) > _MOST_CANDIDATES:
        edges = np.unique(ordered[:: len(ordered) // _MOST_CANDIDATES])
    edges = np.append(edges, np.inf)
    below = np.array([members.searchsorted(edges) for members in classes])
    waiting: list[tuple[float, int, int, int]] = []
    chosen: list[int] = []
    spans = [(0, len(edges) - 1)]
    while len(chosen) < MOST_MDL_BINS - 1:
        for start, end in spans:
            if split := _accepted_split(below, start, end):
                heapq.heappush(waiting, (-split[0], split[1], start, end))
        if not waiting:
            break
        _, edge, start, end = heapq.heappop(waiting)
        chosen.append(edge)
        spans = [(start, edge), (edge, end)]
    return tuple(roundest(*_gap(ordered, int(below[:, edge].sum()))) for edge in sorted(chosen))
