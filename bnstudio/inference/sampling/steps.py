"""A sampler's draws, one at a time, as its kernels make them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from bnstudio.errors import NoSamples
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.landscape import NO_TABLES
from bnstudio.inference.sampling.options import MOST_SAMPLES
from bnstudio.inference.sampling.runs import Task
from bnstudio.inference.sampling.sampling import SamplerRun
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.sampling.lanes import WHOLE
from bnstudio.kernels.sampling.programs import SHOW, Program
from bnstudio.progress import UNWATCHED, Progress


@dataclass(frozen=True)
class Step:
    """What was done to `nodes`, `given` others. `states` has every node that has a state afterwards.

    | kind | what happened |
    |---|---|
    | start | a chain got its first state |
    | draw | `random` picked a state from the `chances`, given earlier nodes |
    | weigh | a finding multiplied the `weight` by `ratio` |
    | verdict | an independent sample ended with its `weight`, or was `accepted` or not |
    | update | Gibbs drew a node from its `chances` given its Markov blanket |
    | propose | Metropolis-Hastings `accepted` the `proposed` state if `random` was below `ratio` |
    | block | tied nodes were drawn together |
    | jump | a whole new state was proposed, and judged in the same way |
    """

    kind: str
    sample: int
    states: dict[str, str]
    estimates: Estimates | None  # of the samples finished so far
    nodes: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    chances: tuple[float, ...] = ()
    before: str | None = None
    proposed: str | None = None
    ratio: float | None = None
    random: float | None = None
    accepted: bool | None = None
    weight: float | None = None


def capped_exp(logarithm: float) -> float:
    return math.exp(min(logarithm, 709.0))


class Stepper(ABC):
    """It repeats a real run's draws, and takes the estimates from that run."""

    def __init__(self, task: Task, progress: Progress) -> None:
        options = replace(
            task.options, samples=MOST_SAMPLES, seconds=None, precision=None, chains=1, burn_in=0
        )
        self._run = SamplerRun(task._replace(options=options), progress)
        self._setup, self._nodes = self._run.setup, task.network.nodes
        self._field, self._graph = self._setup.field, task.question.graph
        self._lanes, self._sample = self._field.new_lanes(1), 1
        self._estimates: Estimates | None = None
        self._settled = {
            n.name: self._state_name(v, 0) for v, n in enumerate(self._nodes) if self._field.size_of[v] == 1
        }
        self._states = dict(self._settled)
        self._parents = {scope[-1]: scope[:-1] for scope in self._graph.scopes}

    def __iter__(self) -> Iterator[Step]:
        for self._sample in count(1):
            steps = self._steps_of_a_sample()
            last = next(steps, None) or self._step("verdict", weight=1.0)
            for step in steps:
                yield last
                last = step
            self._tally()
            yield replace(last, estimates=self._estimates)

    @abstractmethod
    def _steps_of_a_sample(self) -> Iterator[Step]: ...

    def _tally(self) -> None:
        self._run.advance(UNWATCHED, math.inf, self._sample)
        try:
            self._estimates = self._run.estimates()
        except NoSamples:
            self._estimates = None

    def _state_name(self, v: int, state: int) -> str:
        return self._nodes[v].states[int(self._field.originals[self._field.state_starts[v] + state])]

    def _note(self, variables: Iterable[int], state: Any) -> None:
        self._states.update((self._nodes[v].name, self._state_name(v, state[v])) for v in variables)

    def _step(self, kind: str, nodes: Iterable[int] = (), given: Iterable[int] = (), **facts: Any) -> Step:
        acted, known = (tuple(self._nodes[v].name for v in group) for group in (nodes, given))
        return Step(kind, self._sample, dict(self._states), self._estimates, acted, known, **facts)

    def _over_all_states(self, v: int, chances: Floats) -> tuple[float, ...]:
        spread = np.zeros(self._graph.sizes[v])
        spread[self._field.originals[self._field.state_starts[v] :][: len(chances)]] = chances
        return tuple(spread.tolist())

    def _draw(self, program: Program, step: int, key: int, index: int, weight: float | None = None) -> Step:
        part, field, lanes = slice(step, step + 1), self._field, self._lanes
        single = program._replace(
            variables=program.variables[part], firsts=program.firsts[part], ends=program.ends[part],
            floors=program.floors[part], gains=NO_TABLES,
        )  # fmt: skip
        field.kernels.run(single, field.sizes, lanes, key, index, 1, SHOW)
        v, tables = int(program.variables[step]), program.tables
        given: Iterable[int] = self._parents[v]
        if program is self._setup.proposal.program:
            scopes = tables.members[tables.starts[program.firsts[step]] : tables.starts[program.ends[step]]]
            given = sorted(set(scopes.tolist()) - {v})
        self._note([v], lanes.states[:, 0])
        chances = self._over_all_states(v, lanes.room[: field.size_of[v]])
        return self._step(
            "draw", [v], given, chances=chances, random=int(lanes.bits[0]) / WHOLE, weight=weight
        )
