"""The innermost loops, on plain numbers or on their logarithms, summing or maximising."""

import math

from bnstudio.kernels.marks import Floats, Offsets, inlined, loop


@inlined
def zero(logs: bool) -> float:
    return -math.inf if logs else 0.0


@inlined
def one(logs: bool) -> float:
    return 0.0 if logs else 1.0


@inlined
def encode(value: float, logs: bool) -> float:
    return math.log(value) if logs else value


@inlined
def times(a: float, b: float, logs: bool) -> float:
    return a + b if logs else a * b


@inlined
def log_plus(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    return high if low <= high - 40.0 else high + math.log1p(math.exp(low - high))


@inlined
def fill(values: Floats, value: float) -> None:
    for i in range(len(values)):
        values[i] = value


@inlined
def gather(product: Floats, before: Floats, table: Floats, offsets: Offsets, logs: bool) -> None:
    """`product = before * table[offsets]`"""
    if logs:
        for i in range(len(product)):
            product[i] = before[i] + table[offsets[i]]
    else:
        for i in range(len(product)):
            product[i] = before[i] * table[offsets[i]]


@inlined
def scatter(values: Floats, table: Floats, offsets: Offsets, logs: bool, maximise: bool) -> None:
    """`table[offsets] += values`"""
    if maximise:
        for i in range(len(values)):
            table[offsets[i]] = max(table[offsets[i]], values[i])
    elif logs:
        for i in range(len(values)):
            table[offsets[i]] = log_plus(table[offsets[i]], values[i])
    else:
        for i in range(len(values)):
            table[offsets[i]] += values[i]


@inlined
def gather_into(
    product: Floats, before: Floats, source: Floats, taken: Offsets, sink: Floats, given: Offsets
) -> None:
    """`gather` and `scatter` at once, on plain numbers."""
    for i in range(len(product)):
        product[i] = value = before[i] * source[taken[i]]
        sink[given[i]] += value


@inlined
def accumulate(values: Floats, total: Floats, logs: bool) -> None:
    """`total += values`"""
    if logs:
        for i in range(len(values)):
            total[i] = log_plus(total[i], values[i])
    else:
        for i in range(len(values)):
            total[i] += values[i]


@loop
def least_positive(values: Floats) -> float:
    least = 1.0
    for value in values:
        least = min(least, value if value > 0 else 1.0)
    return least


@loop
def divide(divisor: Floats, dividend: Floats, logs: bool) -> None:
    """Replace `divisor` by the quotient, where zero by zero is zero."""
    if logs:
        for i in range(len(divisor)):
            divisor[i] = dividend[i] - divisor[i] if divisor[i] > -math.inf else -math.inf
    else:
        for i in range(len(divisor)):
            divisor[i] = dividend[i] / divisor[i] if divisor[i] > 0 else 0.0


@loop
def normalise(values: Floats, logs: bool) -> None:
    """Turn weights into plain probabilities. What is possible never comes out as zero."""
    if logs:
        peak = -math.inf
        for value in values:
            peak = max(peak, value)
        for i in range(len(values)):
            values[i] = math.exp(max(values[i] - peak, -700.0)) if values[i] > -math.inf else 0.0
    total = 0.0
    for value in values:
        total += value
    for i in range(len(values)):
        values[i] /= total
