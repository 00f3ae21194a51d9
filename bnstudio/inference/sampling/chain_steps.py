"""The steps of one chain, from its start and with no burn-in."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bnstudio.inference.sampling.moves import new_chain
from bnstudio.inference.sampling.steps import Step, Stepper, capped_exp
from bnstudio.kernels.sampling.choosing import to_chances
from bnstudio.kernels.sampling.moves import ACCEPTED, LOG_RATIO, PROPOSED, RANDOM, Chain
from bnstudio.kernels.sampling.programs import DRAW


class ChainStepper(Stepper):
    def __iter__(self) -> Iterator[Step]:
        first = self._setup.chains[0]
        self._chain = new_chain(
            self._field, first.blocks, first.state.copy(), int(first.chance.view(np.int64)[0]), 1
        )
        self._note(self._field.variables, self._chain.state)
        yield self._step("start")
        yield from super().__iter__()

    def _steps_of_a_sample(self) -> Iterator[Step]:
        field, sampler, key, index = self._field, self._setup.sampler, self._setup.keys[0], self._sample - 1
        moves, followers, chain = sampler.moves, field.followers, self._chain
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
        return {
            "ratio": capped_exp(notes[LOG_RATIO]),
            "random": notes[RANDOM],
            "accepted": bool(notes[ACCEPTED]),
        }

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
