"""Chances from logarithms, and a choice among them."""

import math

from bnstudio.kernels.marks import Floats, inlined


@inlined
def largest(logs: Floats) -> float:
    peak = -math.inf
    for value in logs:
        peak = max(peak, value)
    return peak


@inlined
def log_sum(logs: Floats) -> float:
    peak, total = largest(logs), 0.0
    for value in logs:
        if value > peak - 40.0:
            total += math.exp(value - peak) if value < peak else 1.0
    return peak + math.log(total) if total > 1 else peak


@inlined
def to_chances(logs: Floats, floor: float) -> None:
    """In place. The share `floor` is spread evenly over the possible states. With none, all become 0."""
    peak, total, possible = largest(logs), 0.0, 0
    for s in range(len(logs)):
        if logs[s] == -math.inf:
            logs[s] = 0.0
        else:
            logs[s] = math.exp(max(logs[s] - peak, -700.0)) if logs[s] < peak else 1.0
            total += logs[s]
            possible += 1
    scale, least = (1 - floor) / total, floor / possible
    for s in range(len(logs)):
        logs[s] = logs[s] * scale + least if logs[s] > 0 else 0.0


@inlined
def pick(chances: Floats, random: float) -> int:
    chosen = 0
    for s in range(len(chances)):
        # Rounding may leave a little over, which must not go to an impossible state.
        chosen = s if (chances[s] > 0) & (random >= 0) else chosen
        random -= chances[s]
    return chosen
