"""Runs a question through the compiled clique-tree kernels."""

import numpy as np

from bnstudio.errors import Cancelled, ImpossibleFindings
from bnstudio.inference.memory import ALWAYS_ALLOWED, byte_limit, chosen_limit, too_large
from bnstudio.inference.question import Answer, Question
from bnstudio.kernels.exact.query import DONE, FAR_TOO_LARGE, IMPOSSIBLE, STOPPED, TOO_LARGE
from bnstudio.kernels.loader import EXACT
from bnstudio.kernels.marks import Floats, Offsets
from bnstudio.progress import Progress

# Fresh pages cost more than the arithmetic on them, so working memory is kept between queries.
# Only the part that queries have touched is resident. There is one for each thread that is in a query.
_idle: list[tuple[Floats, Offsets]] = []


def _allocate(size: float) -> tuple[Floats, Offsets]:
    try:
        memory = np.empty(max(int(size), 0) // 8)
    except MemoryError:
        raise too_large(size, 0) from None
    return memory, memory.view(np.uint32)


def solve(question: Question, memory_limit: float | None, progress: Progress) -> Answer:
    kernel = EXACT.load(progress).solve
    graph, findings, weights, log_scale, roles, joint_cells = question
    beliefs = np.zeros(graph.state_starts[-1] + joint_cells)
    try:
        kept = _idle.pop()
    except IndexError:
        kept = _allocate(ALWAYS_ALLOWED)
    limit = chosen_limit(memory_limit)
    memory, halves = kept
    if limit is not None:
        memory = memory[: max(int(min(limit, ALWAYS_ALLOWED)), 0) // 8]
    status, number = kernel(*graph.flat, findings, weights, roles, memory, halves, progress.cells, beliefs)
    _idle.append(kept)
    if status in (TOO_LARGE, FAR_TOO_LARGE) and number <= (limit := byte_limit(memory_limit)):
        status, number = kernel(
            *graph.flat, findings, weights, roles, *_allocate(number), progress.cells, beliefs
        )
    if status == DONE:
        return Answer(beliefs, number + log_scale)
    if status == IMPOSSIBLE:
        raise ImpossibleFindings
    if status == STOPPED:
        raise Cancelled("Cancelled.")
    raise too_large(number, limit or 0, at_least=status == FAR_TOO_LARGE)
