"""Builds a proposal that is informed by the findings, and tries it out.

Eliminating the anchored variables leaves a table for each, given those that go after it. Where that fits a
budget the proposal is the posterior itself. Otherwise buckets are split and their clusters exchange messages,
in two orders: a good one for eliminating, and children before parents, which refines EPIS-BN.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bnstudio.inference.memory import ALWAYS_ALLOWED, byte_limit, chosen_limit
from bnstudio.inference.sampling.buckets import children_first, find_order
from bnstudio.inference.sampling.landscape import NO_TABLES, Landscape
from bnstudio.inference.sampling.propagation import Propagation
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.sampling.programs import DRAW, LANES, Program
from bnstudio.progress import Progress


class Effort(NamedTuple):
    exact_cells: float
    split_cells: float
    rounds: int  # of messages
    order_steps: float


TEXTBOOK = (Effort(0, 0, 10, 0),)
QUICK = (Effort(2.5e6, 2e5, 2, 3e5),)
THOROUGH = (*QUICK, Effort(3e7, 4e6, 4, 1e7))

_BYTES_FOR_A_CELL = 24
_WIDEST_ORDER = 1e60
_DAMPING, _WARY_POWER = 0.3, 0.4
_PILOT_SAMPLES = 2 * LANES
_GOOD, _GOOD_ENOUGH, _TELLING = 0.5, 0.15, 0.03
# Messages round loops are too sure of themselves, so about this many draws of a sample are made evenly.
_EVEN_DRAWS, _HIGHEST_FLOOR = 0.3, 0.03


@dataclass(frozen=True, eq=False)
class Proposal:
    """A sample's weight is exp(`log_offset`) times what the program gives. `pilot` has a trial's."""

    program: Program
    log_offset: float
    pilot: Floats
    log_guess: float = math.nan  # of the total, from the messages, where the trial found nothing

    @property
    def is_exact(self) -> bool:
        return not self.program.wary_at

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
            return self.log_guess, None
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
        if best and best.efficiency >= _GOOD_ENOUGH:
            break
    assert best is not None
    return best


def exact_proposal(landscape: Landscape, progress: Progress) -> Proposal | None:
    """None if it would not fit in memory."""
    order = find_order(
        landscape, landscape.scopes, byte_limit(None) / _BYTES_FOR_A_CELL, THOROUGH[-1].order_steps
    )
    return order and _tried(landscape, Propagation(landscape, order.variables, math.inf), 0, progress)


def _within(effort: Effort, memory_limit: float | None) -> Effort:
    if chosen_limit(memory_limit) is None and effort.exact_cells * _BYTES_FOR_A_CELL <= ALWAYS_ALLOWED:
        return effort
    cells = byte_limit(memory_limit) / _BYTES_FOR_A_CELL
    return effort._replace(
        exact_cells=min(effort.exact_cells, cells), split_cells=min(effort.split_cells, cells)
    )


def _candidates(landscape: Landscape, effort: Effort, progress: Progress) -> Iterator[Proposal]:
    def tried(order: list[int], most_cells: float) -> Proposal:
        return _tried(landscape, Propagation(landscape, order, most_cells), effort.rounds, progress)

    tables, order = len(landscape.factors.values), None
    if effort.order_steps:
        order = find_order(landscape, landscape.scopes, _WIDEST_ORDER, effort.order_steps)
    if order and order.cells.sum() <= effort.exact_cells:
        yield tried(order.variables, math.inf)
        return
    yield tried(children_first(landscape), effort.split_cells / max(len(landscape.variables), 1))
    if order and effort.split_cells > tables:
        yield tried(order.variables, order.cap_for(effort.split_cells))


def _tried(landscape: Landscape, propagation: Propagation, rounds: int, progress: Progress) -> Proposal:
    if propagation.is_exact:
        propagation.pass_messages(0.0, up=True)
        program = _program(landscape, propagation, propagation.clusters.cliques.values)
        return Proposal(program, propagation.log_total, np.zeros(1))
    program = _program(landscape, propagation, _both_versions(landscape, propagation, rounds, progress))
    lanes, pilot = landscape.new_lanes(), np.empty(_PILOT_SAMPLES)
    for first in range(0, _PILOT_SAMPLES, LANES):
        progress.check()
        landscape.kernels.run(program, landscape.sizes, lanes, 0, first, LANES, DRAW)
        pilot[first : first + LANES] = lanes.log_weights
    return Proposal(program, 0.0, pilot, math.nan if pilot.max() > -math.inf else propagation.beliefs()[1])


def _both_versions(landscape: Landscape, propagation: Propagation, rounds: int, progress: Progress) -> Floats:
    """Messages round loops can lock on to one explanation and hide another, which no weight would then show.

    So the wary version takes its messages from flattened factors, where they lock on to nothing.
    """
    cliques, flattened = propagation.clusters.cliques.values, landscape.raised_to(_WARY_POWER).factors
    both = np.empty((2, len(cliques)))
    for done in range(2 * rounds):
        progress.check()
        propagation.pass_messages(_DAMPING if done > 1 else 0.0, up=done % 2 == 0, factors=flattened)
    propagation.pass_messages(1.0, up=True)
    both[1] = cliques
    for done in range(2 * rounds):
        progress.check()
        propagation.pass_messages(_DAMPING if done > 1 else 0.0, up=done % 2 == 1)
    both[0] = cliques
    return both.reshape(-1)


def _program(landscape: Landscape, propagation: Propagation, values: Floats) -> Program:
    """The buckets, last first."""
    g, is_rough = propagation.clusters, np.array(propagation.plan.is_rough[::-1], bool)
    floor, wary_at = (
        min(_EVEN_DRAWS / max(is_rough.sum(), 1), _HIGHEST_FLOOR),
        len(values) - len(g.cliques.values),
    )
    steps = g.variables[::-1].copy(), g.firsts[-2::-1].copy(), g.firsts[:0:-1].copy()
    tables, bounds = g.cliques._replace(values=values), np.empty(len(values), np.uint32)
    gains = landscape.factors if wary_at else NO_TABLES
    program = Program(*steps, tables, bounds, floor * is_rough, gains, wary_at)
    for shift in {0, wary_at}:
        landscape.kernels.fill_bounds(program, landscape.sizes, shift, True)
    return program
