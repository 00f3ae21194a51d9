"""Dense tables over the states that are still possible, which is all that the samplers see of a model."""

from typing import NamedTuple

import numpy as np

from bnstudio.kernels.exact.factors import UNUSED, Domains, Factors, classify, prune
from bnstudio.kernels.exact.messages import slice_factor
from bnstudio.kernels.marks import Floats, Ints, inlined, ints


class Tables(NamedTuple):
    """Laid end to end, each with its last variable fastest."""

    starts: Ints  # table -> its scope in `members` and `strides`
    members: Ints
    strides: Ints
    places: Ints  # table -> its first cell in `values`
    values: Floats


@inlined
def cell_at(tables: Tables, t: int, state: Ints) -> int:
    cell = tables.places[t]
    for i in range(np.uint64(tables.starts[t]), np.uint64(tables.starts[t + 1])):
        cell += state[np.uint64(tables.members[i])] * tables.strides[i]
    return int(cell)


def restrict(
    factors: Factors, findings: Ints, weights: Floats, roles: Ints, by_zeros: bool, domains: Domains
) -> tuple[Ints, bool]:
    """Fill `domains`, by the findings alone or `by_zeros` too.

    Returns what each factor is to the question, and whether every variable has a state left.
    """
    kinds = classify(factors, findings, roles)
    return kinds, prune(factors, kinds if by_zeros else ints(len(kinds), UNUSED), findings, weights, domains)


def slice_factors(factors: Factors, chosen: Ints, domains: Domains, tables: Tables, logs: bool) -> None:
    """Write the chosen factors into the first of the tables."""
    states = ints(64, 0)
    for t in range(len(chosen)):
        table = tables.values[tables.places[t] : tables.places[t + 1]]
        slice_factor(factors, chosen[t], domains, states, table, logs)
