"""A sampler's draws, one at a time, as its kernels make them."""

import math
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from bnstudio.errors import NoSamples
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.landscape import NO_TABLES
from bnstudio.inference.sampling.moves import new_chain
from bnstudio.inference.sampling.options import CHAINS, IMPORTANCE, MOST_SAMPLES, REJECTION
from bnstudio.inference.sampling.runs import Task
from bnstudio.inference.sampling.sampling import SamplerRun
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.sampling.choosing import to_chances
from bnstudio.kernels.sampling.moves import ACCEPTED, LOG_RATIO, PROPOSED, RANDOM, Chain
from bnstudio.kernels.sampling.programs import DRAW, SHOW, WHOLE, Program
from bnstudio.kernels.sampling.tables import cell_at
from bnstudio.model.findings import FindingValue, weights_of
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


def _exp(logarithm: float) -> float:
    return math.exp(min(logarithm, 709.0))


class Stepper:
    """A chain is followed from its start: one chain, with no burn-in."""

    def __init__(self, task: Task, findings: Mapping[str, FindingValue], progress: Progress) -> None:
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
        # A likelihood is shown as it was given, and not scaled as the kernels take it.
        self._peaks = {
            task.network.position(n): max(weights_of(task.network.node(n), findings[n])) for n in findings
        }
        self._parents = {scope[-1]: scope[:-1] for scope in self._graph.scopes}

    def __iter__(self) -> Iterator[Step]:
        setup = self._setup
        if setup.method in CHAINS:
            first = setup.chains[0]
            chain = new_chain(
                self._field, first.blocks, first.state.copy(), int(first.chance.view(np.int64)[0]), 1
            )
            self._note(self._field.variables, chain.state)
            yield self._step("start")
        for self._sample in count(1):
            steps = self._sweep(chain) if setup.method in CHAINS else self._independent_sample()
            last = next(steps, None) or self._step("verdict", weight=1.0)
            for step in steps:
                yield last
                last = step
            self._tally()
            yield replace(last, estimates=self._estimates)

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

    def _independent_sample(self) -> Iterator[Step]:
        setup, field, lanes = self._setup, self._field, self._lanes
        index, stream = divmod(self._sample - 1, len(setup.keys))
        key, program, self._states = setup.keys[stream], setup.sampler.program, dict(self._settled)
        field.kernels.run(program, field.sizes, lanes, key, index, 1, DRAW)
        total = _exp(lanes.log_weights[0] + setup.log_offset + field.question.log_scale)
        if setup.method == IMPORTANCE:
            for drawing in (program, field.followers):
                yield from (self._draw(drawing, s, key, index) for s in range(len(drawing.variables)))
        else:
            missed = yield from self._forward(key, index)
            if setup.method == REJECTION:
                yield self._judged(key, index, missed)
                return
        yield self._step("verdict", weight=total)

    def _forward(self, key: int, index: int) -> Generator[Step, None, list[int]]:
        """Parents first. For rejection it ends at a node that contradicts its finding, and returns that."""
        field, weighs = self._field, self._setup.method != REJECTION
        programs = (field.weighting, field.followers)
        draws = {v: (p, step) for p in programs for step, v in enumerate(p.variables.tolist())}
        gains: dict[int, list[int]] = {}
        for t, v in enumerate(field.owners):
            gains.setdefault(v, []).append(t)
        weight = 1.0
        for v in self._parents:
            if v in draws:
                yield self._draw(*draws[v], key, index, weight if weighs else None)
            if v in gains:
                state = self._lanes.states[:, 0].astype(np.int64)
                ratio = _exp(sum(field.factors.values[cell_at(field.factors, t, state)] for t in gains[v]))
                ratio *= self._peaks.get(v, 1.0)
                weight *= ratio
                if weighs:
                    yield self._step(
                        "weigh", [v], () if v in draws else self._parents[v], ratio=ratio, weight=weight
                    )
                elif not ratio:
                    return [v]
        return []

    def _judged(self, key: int, index: int, missed: list[int]) -> Step:
        field, lanes = self._field, self._lanes
        field.kernels.run(field.weighting, field.sizes, lanes, key, index, 1, DRAW)
        ratio = _exp(lanes.log_weights[0])
        field.kernels.reject(lanes, key, index, 1)
        by_chance = {"ratio": ratio, "random": int(lanes.bits[0]) / WHOLE} if 0 < ratio < 1 else {}
        return self._step("verdict", missed, (), accepted=bool(lanes.log_weights[0] == 0), **by_chance)

    def _sweep(self, chain: Chain) -> Iterator[Step]:
        field, sampler, key, index = self._field, self._setup.sampler, self._setup.keys[0], self._sample - 1
        moves, followers = sampler.moves, field.followers
        for v in followers.variables.tolist():
            self._states.pop(self._nodes[v].name, None)
        if moves.jumps and len(field.variables):
            field.kernels.run(sampler.program, field.sizes, chain.offers, key, index, 1, DRAW)
            field.kernels.jump(sampler.program, field.sizes, chain, 0)
            self._note(field.variables, chain.state)
            yield self._step("jump", field.variables, **self._decision(chain))
        for _ in range(0 if index % moves.spacing else moves.sweeps):
            for move in range(len(moves.singles) + len(moves.block_starts) - 1):
                yield self._move(chain, move)
        self._lanes.states[:, 0] = chain.state
        yield from (self._draw(followers, step, key, index) for step in range(len(followers.variables)))

    def _decision(self, chain: Chain) -> dict[str, Any]:
        notes = chain.notes.tolist()
        return {"ratio": _exp(notes[LOG_RATIO]), "random": notes[RANDOM], "accepted": bool(notes[ACCEPTED])}

    def _move(self, chain: Chain, move: int) -> Step:
        field, moves = self._field, self._setup.sampler.moves
        block = move - len(moves.singles)
        if block < 0:
            moved = [int(moves.singles[move])]
        else:
            moved = chain.blocks.variables[moves.block_starts[block] : moves.block_starts[block + 1]].tolist()
        v, before = moved[0], self._state_name(moved[0], chain.state[moved[0]])
        field.kernels.make_moves(moves, field.sizes, chain, move, move + 1)
        self._note(moved, chain.state)
        if block >= 0:
            return self._step("block", moved, self._blanket(moved))
        chances = chain.room[: field.size_of[v]].copy()
        facts: dict[str, Any] = {"random": float(chain.notes[RANDOM])}
        if moves.proposes:
            to_chances(chances, 0.0)
            facts = self._decision(chain) | {"proposed": self._state_name(v, int(chain.notes[PROPOSED]))}
        kind, shown = "propose" if moves.proposes else "update", self._over_all_states(v, chances)
        return self._step(kind, moved, self._blanket(moved), before=before, chances=shown, **facts)

    def _blanket(self, moved: list[int]) -> list[int]:
        """Within what the chain holds, so without the nodes that merely follow."""
        moves, owners = self._setup.sampler.moves, self._field.owners
        children = {
            owners[f] for v in moved for f in moves.uses[moves.use_starts[v] : moves.use_starts[v + 1]]
        }
        return sorted({u for child in children for u in (child, *self._parents[child])} - set(moved))
