"""Tells a node that the findings fix from one that a chain merely never moved."""

import math
from functools import cached_property

import numpy as np

from bnstudio.errors import ImpossibleFindings, NoSamples
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.field import Field
from bnstudio.inference.sampling.runs import Task
from bnstudio.inference.sampling.samplers import Setup
from bnstudio.inference.sampling.starts import require_possible
from bnstudio.kernels.marks import Ints
from bnstudio.kernels.sampling.programs import SPREAD
from bnstudio.progress import UNWATCHED

_WITNESSES = 16
# Each proof is a query. Past so many variables in them all, a node counts as not fixed.
_MOST_PROOFS, _MOST_VARIABLES_IN_PROOFS = 200, 20_000


class Stillness:
    def __init__(self, task: Task, setup: Setup) -> None:
        self._task, self._setup = task, setup
        self._known = task.question  # with a finding for each node that is proven to be fixed
        self._is_open = setup.field.sizes > 1
        self._proofs_left = min(_MOST_PROOFS, _MOST_VARIABLES_IN_PROOFS // (len(setup.field.sampled) + 1) + 1)

    def stuck_variable(self, estimates: Estimates) -> int | None:
        graph, proposal = self._task.question.graph, self._setup.proposal
        states = np.flatnonzero(estimates.all_beliefs > 1 - 0.25 / estimates.samples)
        variables = graph.owner_of(states)
        if (is_free := self._has_a_choice[variables]).any():
            return int(variables[is_free][0])
        if proposal.is_exact and self._is_open[variables].any():
            is_lone = self._support_sizes[variables] == 1
            self._learn(variables[is_lone], states[is_lone])
        for place, v in enumerate(variables.tolist()):
            if self._is_open[v]:
                if not self._prove(v, states[place]):
                    return int(v)
                self._learn(variables[place : place + 1], states[place : place + 1])
        return None

    @cached_property
    def _has_a_choice(self) -> np.typing.NDArray[np.bool_]:
        """For each variable, whether it is known to have two possible states. Even draws show most."""
        field, lanes = self._setup.field, self._setup.field.new_lanes(_WITNESSES)
        field.kernels.run(self._setup.proposal.program, field.sizes, lanes, 0, 0, _WITNESSES, SPREAD)
        is_possible = lanes.log_weights > -math.inf
        field.kernels.run(field.followers, field.sizes, lanes, 0, 0, _WITNESSES, SPREAD)
        states = lanes.states[:, is_possible]
        return np.asarray((states != states[:, :1]).any(axis=1))

    @cached_property
    def _support_sizes(self) -> Ints:
        propagation = self._setup.proposal.propagation
        propagation.pass_messages(0.0, up=False)
        is_possible = (propagation.beliefs()[0] > -math.inf).astype(np.int64)
        return np.add.reduceat(is_possible, self._setup.field.state_starts[:-1])

    def _learn(self, variables: Ints, states: Ints) -> None:
        """What follows from these by zeros alone needs no proof of its own."""
        if self._is_open[variables].any():
            self._known = self._known.fixing(states)
            self._is_open = Field(self._known, UNWATCHED).sizes > 1

    def _prove(self, v: int, state: int) -> bool:
        try:
            if self._proofs_left > 0:
                self._proofs_left -= 1
                require_possible(self._known.without(v, state), self._task.memory_limit, UNWATCHED)
        except ImpossibleFindings:
            return True
        except NoSamples:
            pass
        self._has_a_choice[v] = True
        return False
