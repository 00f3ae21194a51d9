"""Builds a proposal that is informed by the findings, and tries it out.

Eliminating the anchored variables leaves a table for each, given those that go after it. Where that fits a
budget the proposal is the posterior itself. Otherwise buckets are split and their clusters exchange messages,
in two orders: a good one for eliminating, and children before parents, which refines EPIS-BN.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bnstudio.inference.memory import ALWAYS_ALLOWED, byte_limit, chosen_limit
from bnstudio.inference.sampling.buckets import children_first, find_order
from bnstudio.inference.sampling.landscape import NO_TABLES, Landscape
from bnstudio.inference.sampling.propagation import Propagation
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.sampling.lanes import LANES
from bnstudio.kernels.sampling.programs import DRAW, Program
from bnstudio.progress import Progress

# Efficiencies: one that needs no bettering, and the least at which a trial has enough samples to go by.
_GOOD, _TELLING = 0.5, 0.03


class Effort(NamedTuple):
    exact_cells: float
    split_cells: float
    rounds: int  # of messages; with none, only an exact proposal will do
    order_steps: float
    enough: float = _GOOD  # the efficiency at which no further effort is made
    trial: int = 2 * LANES  # samples


TEXTBOOK = (Effort(0, 0, 10, 0),)
QUICK = (Effort(2.5e6, 2e5, 2, 3e5),)
THOROUGH = (*QUICK, Effort(3e7, 0, 0, 3e6, enough=0.15), Effort(3e7, 4e6, 4, 1e7))

_BYTES_FOR_A_CELL, _MOST_EXACT_CELLS = 24, 1e8
_WIDEST_ORDER = 1e60
_DAMPING, _WARY_POWER, _WARY_SHARE = 0.3, 0.4, 0.25
# Messages round loops are too sure of themselves, so about this many draws of a sample are made evenly.
_EVEN_DRAWS, _HIGHEST_FLOOR = 0.3, 0.03


@dataclass(frozen=True, eq=False)
class Proposal:
    """A sample's weight is exp(`log_offset`) times what the program gives. `pilot` has a trial's."""

    propagation: Propagation
    program: Program
    log_offset: float
    pilot: Floats

    @property
    def is_exact(self) -> bool:
        return self.propagation.is_exact

    @property
    def has_samples(self) -> bool:
        return bool(self.pilot.max() > -math.inf)

    @cached_property
    def efficiency(self) -> float:
        """Effective samples for each sample."""
        if not self.has_samples:
            return 0.0
        weights = np.exp(self.pilot - self.pilot.max())
        return float(weights.mean() ** 2 / (weights**2).mean())

    @property
    def is_telling(self) -> bool:
        """Whether the trial had enough effective samples to go by."""
        return self.efficiency >= _TELLING

    @property
    def merit(self) -> float:
        """The logarithm of the total, less the proposal's divergence. It is steadier than the efficiency."""
        possible = self.pilot[self.pilot > -math.inf]
        if not len(possible):
            return -math.inf
        return self.log_offset + float(possible.mean()) + math.log(len(possible) / len(self.pilot))

    @property
    def log_total(self) -> tuple[float, float | None]:
        """With its standard error, if the trial is enough to tell."""
        if not self.has_samples:
            return self.propagation.beliefs()[1], None
        peak, efficiency = self.pilot.max(), self.efficiency
        error = math.sqrt(max(1 / efficiency - 1, 0) / len(self.pilot)) if self.is_telling else None
        return self.log_offset + float(peak + np.log(np.exp(self.pilot - peak).mean())), error


def propose(
    landscape: Landscape, efforts: tuple[Effort, ...], memory_limit: float | None, progress: Progress
) -> Proposal:
    """The best that the efforts give, stopping at one that is good enough. It depends on no seed."""
    best: Proposal | None = None
    for effort in efforts:
        for candidate in _candidates(landscape, _within(effort, memory_limit), progress):
            if best is None or candidate.is_exact or candidate.merit > best.merit:
                best = candidate
            if best.efficiency >= _GOOD:
                return best
        if best and best.efficiency >= effort.enough:
            break
    assert best is not None
    return best


def exact_proposal(landscape: Landscape, progress: Progress) -> Proposal | None:
    """None if it would not fit in memory."""
    most_cells = min(byte_limit(None) / _BYTES_FOR_A_CELL, _MOST_EXACT_CELLS)
    order = find_order(landscape, landscape.scopes, most_cells, THOROUGH[-1].order_steps)
    return order and _tried(
        landscape, Propagation(landscape, order.variables, math.inf), THOROUGH[-1], progress
    )


def _within(effort: Effort, memory_limit: float | None) -> Effort:
    if chosen_limit(memory_limit) is None and effort.exact_cells * _BYTES_FOR_A_CELL <= ALWAYS_ALLOWED:
        return effort
    cells = byte_limit(memory_limit) / _BYTES_FOR_A_CELL
    return effort._replace(
        exact_cells=min(effort.exact_cells, cells), split_cells=min(effort.split_cells, cells)
    )


def _candidates(landscape: Landscape, effort: Effort, progress: Progress) -> Iterator[Proposal]:
    def tried(order: list[int], most_cells: float) -> Proposal:
        return _tried(landscape, Propagation(landscape, order, most_cells), effort, progress)

    tables, order = len(landscape.factors.values), None
    if tables > effort.split_cells > 0:  # the tables alone pass the budget
        effort = effort._replace(rounds=effort.rounds // 2)
    if effort.order_steps:
        order = find_order(landscape, landscape.scopes, _WIDEST_ORDER, effort.order_steps)
    if order and order.cells.sum() <= effort.exact_cells:
        yield tried(order.variables, math.inf)
        return
    if not effort.rounds:
        return
    yield tried(children_first(landscape), effort.split_cells / max(len(landscape.variables), 1))
    if order and effort.split_cells > tables:
        yield tried(order.variables, order.cap_for(effort.split_cells))


def _tried(landscape: Landscape, propagation: Propagation, effort: Effort, progress: Progress) -> Proposal:
    if propagation.is_exact:
        propagation.pass_messages(0.0, up=True, progress=progress)
        program = program_of(propagation, propagation.clusters.cliques.values, ())
        return Proposal(propagation, program, propagation.log_total, np.zeros(1))
    tables = _both_versions(landscape, propagation, effort.rounds, progress)
    program = program_of(propagation, tables, (1 - _WARY_SHARE, _WARY_SHARE))
    return Proposal(propagation, program, 0.0, trial(landscape, program, effort.trial, progress))


def trial(landscape: Landscape, program: Program, samples: int, progress: Progress) -> Floats:
    """The logarithms of the weights of some samples."""
    lanes, log_weights = landscape.new_lanes(), np.empty(samples)
    for first in range(0, samples, LANES):
        progress.check()
        landscape.kernels.run(program, landscape.sizes, lanes, 0, first, LANES, DRAW)
        log_weights[first : first + LANES] = lanes.log_weights
    return log_weights


def _both_versions(landscape: Landscape, propagation: Propagation, rounds: int, progress: Progress) -> Floats:
    """Messages round loops can lock on to one explanation and hide another, which no weight would then show.

    So the wary version takes its messages from flattened factors, where they lock on to nothing.
    """
    cliques, flattened = propagation.clusters.cliques.values, landscape.raised_to(_WARY_POWER).factors
    both = np.empty((2, len(cliques)))
    for done in range(2 * rounds):
        propagation.pass_messages(
            _DAMPING if done > 1 else 0.0, up=done % 2 == 0, factors=flattened, progress=progress
        )
    propagation.pass_messages(1.0, up=True, progress=progress)
    both[1] = cliques
    for done in range(2 * rounds):
        propagation.pass_messages(_DAMPING if done > 1 else 0.0, up=done % 2 == 1, progress=progress)
    both[0] = cliques
    return both.reshape(-1)


def program_of(propagation: Propagation, values: Floats, shares: Sequence[float]) -> Program:
    """The buckets, last first. `values` has the cliques once for each share, or once if they are exact."""
    landscape, g = propagation.landscape, propagation.clusters
    is_rough = np.array(propagation.plan.is_rough[::-1], bool)
    floors = is_rough * min(_EVEN_DRAWS / max(is_rough.sum(), 1), _HIGHEST_FLOOR)
    steps = g.variables[::-1].copy(), g.firsts[-2::-1].copy(), g.firsts[:0:-1].copy()
    tables, bounds = g.cliques._replace(values=values), np.empty(len(values), np.uint32)
    gains = landscape.factors if shares else NO_TABLES
    program = Program(*steps, tables, bounds, floors, gains, np.array(shares, float))
    for version in range(max(len(shares), 1)):
        landscape.kernels.fill_bounds(program, landscape.sizes, version * len(g.cliques.values), True)
    return program
