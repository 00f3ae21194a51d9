"""The entry point for every query."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from bnstudio.checks import check_choice
from bnstudio.errors import ImpossibleFindings, QueryError, TooLarge
from bnstudio.inference.exact.engines import engine_for, marginals_in_parts
from bnstudio.inference.impossible import explain_impossible, naming_conflicts
from bnstudio.inference.memory import byte_limit, too_large
from bnstudio.inference.question import Findings, Question, pose
from bnstudio.inference.results import Explanation, Joint, Posteriors
from bnstudio.inference.sampling.options import ANNEALING, APPROXIMATE, CHAINS, SAMPLERS, SamplingOptions
from bnstudio.kernels.exact.factors import JOINT, MAXIMISED, WANTED
from bnstudio.model.network import Network
from bnstudio.model.table import MOST_PARENTS
from bnstudio.progress import UNWATCHED, Progress

if TYPE_CHECKING:
    from bnstudio.inference.sampling.runs import Run
    from bnstudio.inference.sampling.steps import Step

_USUAL = SamplingOptions()


def infer(
    network: Network,
    findings: Findings | None = None,
    *,
    targets: Iterable[str] | None = None,
    do: Mapping[str, str | float] | None = None,
    method: str = "exact",
    memory_limit: float | None = None,
    progress: Progress = UNWATCHED,
    **options: Any,
) -> Posteriors:
    """The posterior of each target, or of every node, given the findings and the interventions in `do`.

    An approximate method returns `Estimates`, and takes the `options` of `SamplingOptions`.
    """
    if method in APPROXIMATE:
        return start_sampling(
            network, findings, targets=targets, do=do, method=method, options=SamplingOptions.named(options),
            memory_limit=memory_limit, progress=progress,
        ).finish(progress)  # fmt: skip
    if options:
        SamplingOptions.named(options)  # an exact answer meets any of them, but a slip should still be told
    engine, (chosen, question) = engine_for(method, *APPROXIMATE), _marginals(network, findings, do, targets)
    try:
        try:
            answer = engine(question, memory_limit, progress)
        except TooLarge:
            if len(chosen) < 2:
                raise
            answer = marginals_in_parts(engine, question, memory_limit, progress)
    except ImpossibleFindings:
        raise explain_impossible(network, findings, do, engine, memory_limit, progress) from None
    return Posteriors(network, chosen, answer.beliefs, answer.log_total if findings else 0.0)


def start_sampling(
    network: Network,
    findings: Findings | None = None,
    *,
    targets: Iterable[str] | None = None,
    do: Mapping[str, str | float] | None = None,
    method: str,
    options: SamplingOptions = _USUAL,
    memory_limit: float | None = None,
    progress: Progress = UNWATCHED,
) -> "Run":
    """A run of an approximate method, ready to be advanced."""
    from bnstudio.inference.sampling.loopy import LoopyRun
    from bnstudio.inference.sampling.runs import Task
    from bnstudio.inference.sampling.sampling import SamplerRun

    check_choice(method, APPROXIMATE, "approximate method")
    task = Task(network, *_marginals(network, findings, do, targets), method, options, memory_limit)
    with naming_conflicts(network, findings, do, memory_limit, progress):
        return SamplerRun(task, progress) if method in SAMPLERS else LoopyRun(task, progress)


def sampling_steps(
    network: Network,
    findings: Findings | None = None,
    *,
    do: Mapping[str, str | float] | None = None,
    method: str,
    options: SamplingOptions = _USUAL,
    progress: Progress = UNWATCHED,
) -> Iterator["Step"]:
    """A sampler's draws, one at a time and without end."""
    from bnstudio.inference.sampling.chain_steps import ChainStepper
    from bnstudio.inference.sampling.independent_steps import IndependentStepper
    from bnstudio.inference.sampling.runs import Task

    check_choice(method, SAMPLERS, "sampler")
    task = Task(network, *_marginals(network, findings, do, None), method, options, None)
    with naming_conflicts(network, findings, do, None, progress):
        return iter(
            ChainStepper(task, progress)
            if method in CHAINS
            else IndependentStepper(task, findings or {}, progress)
        )


def joint(
    network: Network,
    names: Iterable[str],
    findings: Findings | None = None,
    *,
    do: Mapping[str, str | float] | None = None,
    method: str = "exact",
    memory_limit: float | None = None,
    progress: Progress = UNWATCHED,
) -> Joint:
    """The joint posterior of several nodes."""
    if method in APPROXIMATE:
        raise QueryError(f"A joint distribution is only computed exactly, and not by {method}.")
    engine, chosen = engine_for(method), _positions(network, names)
    if not 0 < len(chosen) <= MOST_PARENTS:
        raise QueryError(f"A joint distribution takes from 1 to {MOST_PARENTS} nodes, not {len(chosen)}.")
    variables = sorted(chosen.values())
    question = pose(network, findings, do).asking(JOINT, variables)
    if (needed := 24.0 * question.joint_cells) > (limit := byte_limit(memory_limit)):
        raise too_large(needed, limit)
    try:
        answer = engine(question, memory_limit, progress)
    except ImpossibleFindings:
        raise explain_impossible(network, findings, do, engine, memory_limit, progress) from None
    table = answer.beliefs[-question.joint_cells :].reshape([question.graph.sizes[v] for v in variables])
    return Joint(
        list(chosen),
        [network.nodes[v].states for v in chosen.values()],
        table.transpose([variables.index(v) for v in chosen.values()]),
        answer.log_total if findings else 0.0,
    )


def most_probable(
    network: Network,
    findings: Findings | None = None,
    over: Iterable[str] | None = None,
    *,
    do: Mapping[str, str | float] | None = None,
    method: str = "exact",
    memory_limit: float | None = None,
    progress: Progress = UNWATCHED,
    seed: int | None = 0,
) -> Explanation:
    """The most probable joint state of all nodes; or of those in `over`, with the rest summed out."""
    question = pose(network, findings, do)
    chosen = network.positions if over is None else _positions(network, over)
    maximising = question.asking(MAXIMISED, chosen.values())
    if method == ANNEALING:
        from bnstudio.inference.sampling.annealing import Annealer

        with naming_conflicts(network, findings, do, memory_limit, progress):
            found, log_probability, error = Annealer(maximising, seed, memory_limit, progress).best()
        states = {name: network.nodes[v].states[found[v]] for name, v in chosen.items()}
        return Explanation(states, log_probability, False, error)
    engine = engine_for(method, ANNEALING)
    try:
        best = engine(maximising, memory_limit, progress)
        everything = engine(question.asking(WANTED, ()), memory_limit, progress)
    except ImpossibleFindings:
        raise explain_impossible(network, findings, do, engine, memory_limit, progress) from None
    starts = question.graph.state_starts
    states = {
        name: network.nodes[v].states[best.beliefs[starts[v] : starts[v + 1]].argmax()]
        for name, v in chosen.items()
    }
    return Explanation(states, min(best.log_total - everything.log_total, 0.0))


def _marginals(
    network: Network,
    findings: Findings | None,
    do: Mapping[str, str | float] | None,
    targets: Iterable[str] | None,
) -> tuple[Mapping[str, int], Question]:
    question = pose(network, findings, do)
    if targets is None:
        return network.positions, question
    chosen = _positions(network, targets)
    return chosen, question.asking(WANTED, chosen.values())


def _positions(network: Network, names: Iterable[str]) -> dict[str, int]:
    return {name: network.position(name) for name in ([names] if isinstance(names, str) else names)}
