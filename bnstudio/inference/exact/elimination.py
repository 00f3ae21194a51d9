"""Variable elimination in NumPy. It needs no compiling; a pass back gives every marginal at once."""

import math

import numpy as np

from bnstudio.errors import ImpossibleFindings
from bnstudio.inference.exact.factor import Factor, product
from bnstudio.inference.exact.plan import Plan, good_order, make_plan, starting_factors
from bnstudio.inference.memory import ALWAYS_ALLOWED, byte_limit, chosen_limit, too_large
from bnstudio.inference.question import Answer, Question
from bnstudio.kernels.exact.factors import JOINT, MAXIMISED, WANTED
from bnstudio.kernels.marks import Floats
from bnstudio.progress import Progress

_HOPELESS_CELLS = 1e15


def plan_for(question: Question, most_cells: float) -> Plan | None:
    start = starting_factors(question)
    order = good_order(question, start, most_cells)
    return None if order is None else make_plan(start, order, question.graph.sizes)


def required_plan(question: Question, memory_limit: float | None) -> Plan:
    plan = plan_for(question, _HOPELESS_CELLS)
    if plan is None:
        raise too_large(_HOPELESS_CELLS, byte_limit(memory_limit), at_least=True)
    return plan


def solve(question: Question, memory_limit: float | None, progress: Progress) -> Answer:
    return run(question, required_plan(question, memory_limit), memory_limit, progress)


def eliminate(question: Question, plan: Plan, memory_limit: float | None, progress: Progress) -> list[Factor]:
    """The starting factors, followed by each bucket's message."""
    sizes = question.graph.sizes
    needed = plan.bytes_needed(sizes)
    may_not_fit = chosen_limit(memory_limit) is not None or needed > ALWAYS_ALLOWED
    if may_not_fit and needed > (limit := byte_limit(memory_limit)):
        raise too_large(needed, limit)
    factors = list(plan.start.factors)
    done, total = 0, 2 * plan.cells
    for variable, inputs, clique, cells in plan.buckets:
        joined = product((factors[f] for f in inputs), clique, sizes)
        maximise = question.roles[variable] & MAXIMISED
        factors.append(joined.maximised_over(variable) if maximise else joined.summed_to(clique[1:]))
        done += cells
        progress.report(done / total)
    return factors


def run(question: Question, plan: Plan, memory_limit: float | None, progress: Progress) -> Answer:
    graph, roles, settled = question.graph, question.roles, plan.start.settled
    factors = eliminate(question, plan, memory_limit, progress)
    together = np.flatnonzero(roles & JOINT).tolist()
    rest = product(
        (factors[f] for f in plan.left_over), tuple(v for v in together if v not in settled), graph.sizes
    )
    log_total = float(rest.summed_to(()).logs)
    if log_total == -math.inf:
        raise ImpossibleFindings
    beliefs = np.zeros(graph.state_starts[-1] + question.joint_cells)
    if together:
        joint = beliefs[graph.state_starts[-1] :].reshape([graph.sizes[v] for v in together])
        joint[tuple(settled.get(v, slice(None)) for v in together)] = rest.probabilities()
    elif (roles & MAXIMISED).any():
        settled = settled | _best_states(question, plan, factors)
    else:
        _pass_back(question, plan, factors, beliefs, progress)
    for v, state in settled.items():
        beliefs[graph.state_starts[v] + state] = 1.0
    return Answer(beliefs, log_total + question.log_scale)


def _best_states(question: Question, plan: Plan, factors: list[Factor]) -> dict[int, int]:
    best: dict[int, int] = {}
    for variable, inputs, _, _ in reversed(plan.buckets):
        if question.roles[variable] & MAXIMISED:
            held = (factors[f] for f in inputs)
            scores = sum(f.logs[tuple(best.get(v, slice(None)) for v in f.variables)] for f in held)
            best[variable] = int(np.argmax(scores))
    return best


def _pass_back(
    question: Question, plan: Plan, factors: list[Factor], beliefs: Floats, progress: Progress
) -> None:
    graph, first_message = question.graph, len(plan.start.factors)
    asked: set[int] = set()
    for message, bucket in enumerate(plan.buckets, first_message):
        if question.roles[bucket.variable] & WANTED or asked.intersection(bucket.inputs):
            asked.add(message)
    from_above: dict[int, Factor] = {}
    done = total = plan.cells
    for message in sorted(asked, reverse=True):
        variable, inputs, clique, cells = plan.buckets[message - first_message]
        above = [from_above.pop(message)] if message in from_above else []
        smallest = belief = product([*(factors[f] for f in inputs), *above], clique, graph.sizes)
        for child in asked.intersection(inputs):
            shared = belief.summed_to(factors[child].variables)
            from_above[child] = shared.divided_by(factors[child])
            smallest = min(smallest, shared, key=lambda factor: factor.logs.size)
        marginal = smallest.summed_to((variable,)).probabilities()
        beliefs[graph.state_starts[variable] : graph.state_starts[variable + 1]] = marginal
        done += cells
        progress.report(done / (2 * total))
