"""Chooses the exact engine, and splits a question that is too large to answer in one go."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

import numpy as np

from bnstudio.checks import check_choice
from bnstudio.errors import TooLarge
from bnstudio.inference.exact import clique_tree, elimination
from bnstudio.inference.memory import byte_limit
from bnstudio.inference.question import Answer, Question
from bnstudio.kernels.exact.factors import WANTED
from bnstudio.kernels.loader import EXACT
from bnstudio.progress import Progress

Engine = Callable[[Question, float | None, Progress], Answer]

# What NumPy finishes sooner than the kernels load from the cache, and sooner than they compile.
_CELLS_BEFORE_LOADING, _VARIABLES_BEFORE_LOADING, _CELLS_BEFORE_COMPILING = 5e6, 600, 1e8
# Several nodes share a part only while it stays quick.
_BYTES_FOR_A_PART = 8e6

_impatient = ContextVar("impatient", default=False)


@contextlib.contextmanager
def soonest_answer() -> Iterator[None]:
    """Within this, an exact query uses elimination where that beats waiting for the kernels."""
    token = _impatient.set(True)
    try:
        yield
    finally:
        _impatient.reset(token)


def _exact(question: Question, memory_limit: float | None, progress: Progress) -> Answer:
    if not EXACT.is_loaded and _impatient.get():
        cached = EXACT.is_cached
        if not cached or len(question.roles) <= _VARIABLES_BEFORE_LOADING:
            plan = elimination.plan_for(
                question, _CELLS_BEFORE_LOADING if cached else _CELLS_BEFORE_COMPILING
            )
            if plan:
                with contextlib.suppress(TooLarge):
                    return elimination.run(question, plan, memory_limit, progress)
        EXACT.warm_in_background()
    return clique_tree.solve(question, memory_limit, progress)


METHODS: dict[str, Engine] = {"exact": _exact, "elimination": elimination.solve}


def engine_for(method: str, *others: str) -> Engine:
    """`others` are the further methods that the caller knows, for the message."""
    check_choice(method, (*METHODS, *others), "method")
    return METHODS[method]


def marginals_in_parts(
    engine: Engine, question: Question, memory_limit: float | None, progress: Progress
) -> Answer:
    """Answer a question that was too large whole.

    A marginal depends only on the ancestors of its node and of the findings, so a few at a time may fit.
    The nodes with most ancestors go first, so that a refusal comes early.
    """
    graph = question.graph
    depth = [0] * len(graph.sizes)
    for *parents, child in graph.scopes:
        depth[child] = 1 + sum(depth[parent] for parent in parents)
    wanted = sorted(np.flatnonzero(question.roles & WANTED).tolist(), key=lambda v: -depth[v])
    beliefs = np.zeros(graph.state_starts[-1])
    size, part_limit = 1, min(_BYTES_FOR_A_PART, byte_limit(memory_limit))
    while True:
        try:
            limit = memory_limit if size == 1 else part_limit
            part = engine(question.asking(WANTED, wanted[:size]), limit, progress)
        except TooLarge:
            if size == 1:
                raise
            size //= 2
            continue
        for v in wanted[:size]:
            states = slice(graph.state_starts[v], graph.state_starts[v + 1])
            beliefs[states] = part.beliefs[states]
        wanted, size = wanted[size:], 2 * size
        if not wanted:
            return Answer(beliefs, part.log_total)
