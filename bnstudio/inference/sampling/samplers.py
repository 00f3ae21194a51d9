"""Sets a sampler up for a question."""

import math
from dataclasses import dataclass

import numpy as np

from bnstudio.errors import TooLarge
from bnstudio.inference.lower import starts_of
from bnstudio.inference.question import Question
from bnstudio.inference.sampling.field import Field
from bnstudio.inference.sampling.landscape import NO_TABLES
from bnstudio.inference.sampling.moves import NO_BLOCKS, mixed_moves, new_chain, single_moves
from bnstudio.inference.sampling.options import (
    CHAINS,
    IMPORTANCE,
    METROPOLIS,
    REJECTION,
    SamplingOptions,
)
from bnstudio.inference.sampling.proposal import (
    QUICK,
    TEXTBOOK,
    THOROUGH,
    Proposal,
    exact_proposal,
    propose,
)
from bnstudio.inference.sampling.rivals import with_rivals
from bnstudio.inference.sampling.starts import require_a_state, spread_starts
from bnstudio.kernels.sampling.lanes import LANES
from bnstudio.kernels.sampling.moves import Chain, Moves
from bnstudio.kernels.sampling.programs import Program
from bnstudio.kernels.sampling.streams import REJECTING, WALKING, WEIGHING, Sampler
from bnstudio.progress import Progress
from bnstudio.wording import chance

# Always as many, whatever the number of threads, so that a seed gives one result.
_INDEPENDENT_STREAMS = 8
# Here shortcuts save little, and a chain that holds every node is the one that a course describes.
_FEW_NODES = 12
_BURN_IN_BY_EXACT_JUMPS, _BURN_IN_BY_GOOD_JUMPS, _BURN_IN = 10, 100, 500
# Draws of one node by rejection: what takes about a second, and about ten minutes.
_FEW_DRAWS, _MOST_DRAWS = 5e8, 3e11

_NONE = np.empty(0, np.int64)
_NO_MOVES = Moves(NO_TABLES, _NONE, _NONE, _NONE, _NONE, starts_of([]), False, False, 1, 1)


@dataclass(frozen=True, eq=False)
class Setup:
    """`narrow` is the field with only possible states; the sampler's own `field` may have more."""

    method: str
    field: Field
    narrow: Field
    proposal: Proposal
    sampler: Sampler
    keys: list[int]  # one for each stream
    chains: list[Chain]  # likewise, but idle unless the method is a chain
    log_offset: float = 0.0  # of every weight
    burn_in: int = 0  # in samples


def sampler_over(field: Field, kind: int, program: Program, moves: Moves = _NO_MOVES) -> Sampler:
    return Sampler(kind, field.sizes, field.state_starts, field.sampled, program, field.followers, moves)


def rejecting(question: Question, progress: Progress) -> tuple[Field, Sampler]:
    field = Field(question.softened(), progress, narrow=False)
    return field, sampler_over(field, REJECTING, field.weighting)


def exact_sampler(question: Question, samples: int, progress: Progress) -> tuple[Field, Sampler]:
    """Its samples need no weights: they come from the posterior itself, or else by rejection."""
    field = Field(question, progress)
    proposal = propose(field, QUICK, None, progress)
    require_a_state(field, proposal, progress)
    log_total = proposal.log_total[0]
    log_draws = math.log(samples * len(field.sizes)) - log_total
    if not proposal.is_exact and log_draws > math.log(_FEW_DRAWS):
        proposal = exact_proposal(field, progress) or proposal
    if proposal.is_exact:
        return field, sampler_over(field, WEIGHING, proposal.program)
    if log_draws > math.log(_MOST_DRAWS):
        raise TooLarge(
            "Cases cannot be drawn exactly given these findings: the network is too dense, and only about "
            f"{chance(log_total)} of its cases agree with them. Retract some findings, or draw fewer cases."
        )
    return rejecting(question, progress)


def set_up(
    question: Question, method: str, options: SamplingOptions, memory_limit: float | None, progress: Progress
) -> Setup:
    """Every method gets the informed proposal: at the least it shows whether the findings are possible."""
    is_chain = method in CHAINS
    narrow = field = Field(
        question, progress, whole=is_chain and (options.textbook or len(question.roles) <= _FEW_NODES)
    )
    if method == IMPORTANCE or (is_chain and not options.textbook):
        efforts = TEXTBOOK if options.textbook else QUICK if options.is_hurried else THOROUGH
        proposal = propose(narrow, efforts, memory_limit, progress)
        proposal = proposal if options.is_hurried else with_rivals(narrow, proposal, progress)
    else:
        proposal = propose(narrow, QUICK, memory_limit, progress)
    if is_chain:
        return _chains(narrow, proposal, method, options, progress)
    require_a_state(narrow, proposal, progress)
    if method == IMPORTANCE:
        sampler = sampler_over(narrow, WEIGHING, proposal.program)
    elif method == REJECTION:
        field, sampler = rejecting(question, progress)
    else:
        field = Field(question, progress, narrow=False)
        sampler = sampler_over(field, WEIGHING, field.weighting)
    keys, idle = options.keys(_INDEPENDENT_STREAMS), new_chain(field, NO_BLOCKS, _NONE, 0, 1)
    log_offset = proposal.log_offset if method == IMPORTANCE else 0.0
    return Setup(method, field, narrow, proposal, sampler, keys, [idle] * len(keys), log_offset)


def _chains(
    field: Field, proposal: Proposal, method: str, options: SamplingOptions, progress: Progress
) -> Setup:
    starts = spread_starts(field, proposal, options.keys(options.chains, 1), progress)
    moves, blocks, burn_in = single_moves(field), NO_BLOCKS, _BURN_IN
    if not options.textbook:
        moves, blocks, _ = mixed_moves(field, proposal, progress, hurried=options.is_hurried)
        if proposal.is_telling:
            burn_in = _BURN_IN_BY_EXACT_JUMPS if proposal.is_exact else _BURN_IN_BY_GOOD_JUMPS
    moves = moves._replace(proposes=method == METROPOLIS, sweeps=options.thin)
    chains = [
        new_chain(field, blocks, start, key, LANES)
        for start, key in zip(starts, options.keys(options.chains, 2), strict=True)
    ]
    burn_in = burn_in if options.burn_in is None else options.burn_in
    sampler, keys = sampler_over(field, WALKING, proposal.program, moves), options.keys(options.chains)
    return Setup(method, field, field, proposal, sampler, keys, chains, 0.0, -(-burn_in // options.thin))
