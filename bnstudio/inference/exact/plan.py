"""The plan of a variable elimination: its starting factors, its order, and each step's clique."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from bnstudio.inference.exact.factor import Factor, log
from bnstudio.inference.lower import starts_of
from bnstudio.inference.question import Question
from bnstudio.kernels.exact.factors import JOINT, MAXIMISED, WEIGHTED, classify
from bnstudio.kernels.exact.ordering import find_order

# Uncompiled, a step of the search for an order takes as long as this many cells, with a margin.
_STEP_COST = 200.0
_MOST_STEPS = 1e5
# The clique, its shifted copy for summing, and a margin for what NumPy holds in between.
_COPIES_OF_A_CLIQUE = 3


class Start(NamedTuple):
    """The factors with the observed states sliced in."""

    factors: list[Factor]
    origins: list[tuple[int, bool]]  # each factor's node, and whether it is the likelihood and not the table
    settled: dict[int, int]  # variable -> its one possible state
    open: list[int]  # the variables still to be dealt with


class Bucket(NamedTuple):
    """One step. Factors are numbered: those of the start, then each bucket's message."""

    variable: int
    inputs: list[int]
    clique: tuple[int, ...]  # the eliminated variable first
    cells: int


@dataclass(frozen=True)
class Plan:
    start: Start
    buckets: list[Bucket]
    left_over: list[int]  # the factors that no bucket takes

    @property
    def cells(self) -> int:
        return sum(bucket.cells for bucket in self.buckets)

    @property
    def largest(self) -> int:
        return max((bucket.cells for bucket in self.buckets), default=0)

    def bytes_needed(self, sizes: list[int]) -> float:
        messages = sum(bucket.cells // sizes[bucket.variable] for bucket in self.buckets)
        return 8.0 * min(2 * messages + _COPIES_OF_A_CLIQUE * self.largest, 10**300)


def starting_factors(question: Question) -> Start:
    graph = question.graph
    settled = {v: 0 for v, size in enumerate(graph.sizes) if size == 1}
    settled |= {v: state for v, state in enumerate(question.findings.tolist()) if state >= 0}
    used = classify(graph.flat, question.findings, question.roles)
    tables = [(graph.scopes[f], graph.tables[f], False) for f in np.flatnonzero(used)]
    for v in np.flatnonzero(question.findings == WEIGHTED).tolist():
        tables.append(((v,), question.weights[graph.state_starts[v] : graph.state_starts[v + 1]], True))
    factors = [
        Factor(
            tuple(v for v in scope if v not in settled),
            np.asarray(log(table[tuple(settled.get(v, slice(None)) for v in scope)])),
        )
        for scope, table, _ in tables
    ]
    origins = [(scope[-1], is_likelihood) for scope, _, is_likelihood in tables]
    return Start(factors, origins, settled, sorted({v for factor in factors for v in factor.variables}))


def good_order(question: Question, start: Start, most_cells: float) -> list[int] | None:
    """An order of all open variables but those of a joint; None if the best found passes `most_cells`."""
    kept = [v for v in start.open if question.roles[v] & JOINT]
    scopes = [*(factor.variables for factor in start.factors), kept]
    sizes = np.ones(len(question.roles), np.int64)
    sizes[start.open] = [question.graph.sizes[v] for v in start.open]
    order = find_order(
        sizes,
        starts_of([len(scope) for scope in scopes]),
        np.fromiter(chain.from_iterable(scopes), np.int64),
        question.roles & (MAXIMISED | JOINT),
        most_cells,
        _STEP_COST,
        _MOST_STEPS,
    )
    return None if order.cells > most_cells else [v for v in order.variables.tolist() if v not in kept]


def make_plan(start: Start, order: Sequence[int], sizes: list[int]) -> Plan:
    rank = {v: step for step, v in enumerate(order)}
    inputs: list[list[int]] = [[] for _ in range(len(order) + 1)]
    scopes: list[tuple[int, ...]] = []

    def drop(scope: tuple[int, ...]) -> None:
        inputs[min((rank[v] for v in scope if v in rank), default=-1)].append(len(scopes))
        scopes.append(scope)

    for factor in start.factors:
        drop(factor.variables)
    buckets = []
    for variable, held in zip(order, inputs, strict=False):
        separator = tuple(sorted({v for f in held for v in scopes[f]} - {variable}))
        clique = (variable, *separator)
        buckets.append(Bucket(variable, held, clique, math.prod(sizes[v] for v in clique)))
        drop(separator)
    return Plan(start, buckets, inputs[-1])
