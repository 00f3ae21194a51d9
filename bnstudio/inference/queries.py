"""The entry point for every query."""

from collections.abc import Iterable, Mapping

from bnstudio.errors import ImpossibleFindings, QueryError, TooLarge
from bnstudio.inference.conflict import smallest_conflict
from bnstudio.inference.exact.engines import Engine, engine_for, marginals_in_parts
from bnstudio.inference.memory import byte_limit, too_large
from bnstudio.inference.question import pose
from bnstudio.inference.results import Explanation, Joint, Posteriors
from bnstudio.kernels.exact.factors import JOINT, MAXIMISED, NO_FINDING, WANTED
from bnstudio.model.findings import FindingValue, describe, weights_of
from bnstudio.model.network import Network
from bnstudio.model.table import MOST_PARENTS
from bnstudio.progress import UNWATCHED, Progress
from bnstudio.wording import listed

Findings = Mapping[str, FindingValue]


def infer(
    network: Network,
    findings: Findings | None = None,
    *,
    targets: Iterable[str] | None = None,
    do: Mapping[str, str | float] | None = None,
    method: str = "exact",
    memory_limit: float | None = None,
    progress: Progress = UNWATCHED,
) -> Posteriors:
    """The posterior of each target, or of every node, given the findings and the interventions in `do`."""
    engine, question = engine_for(method), pose(network, findings, do)
    chosen = network.positions
    if targets is not None:
        chosen = _positions(network, targets)
        question = question.asking(WANTED, chosen.values())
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
) -> Explanation:
    """The most probable joint state of all nodes; or of those in `over`, with the rest summed out."""
    engine, question = engine_for(method), pose(network, findings, do)
    chosen = network.positions if over is None else _positions(network, over)
    try:
        best = engine(question.asking(MAXIMISED, chosen.values()), memory_limit, progress)
        everything = engine(question.asking(WANTED, ()), memory_limit, progress)
    except ImpossibleFindings:
        raise explain_impossible(network, findings, do, engine, memory_limit, progress) from None
    starts = question.graph.state_starts
    states = {
        name: network.nodes[v].states[best.beliefs[starts[v] : starts[v + 1]].argmax()]
        for name, v in chosen.items()
    }
    return Explanation(states, min(best.log_total - everything.log_total, 0.0))


def _positions(network: Network, names: Iterable[str]) -> dict[str, int]:
    return {name: network.position(name) for name in ([names] if isinstance(names, str) else names)}


def explain_impossible(
    network: Network,
    findings: Findings | None,
    do: Mapping[str, str | float] | None,
    engine: Engine,
    memory_limit: float | None,
    progress: Progress,
) -> ImpossibleFindings:
    """The error that names a smallest conflicting set. Interventions stay in force throughout."""
    findings = findings or {}
    whole = pose(network, findings, do).asking(WANTED, ())
    variables = [network.position(name) for name in findings]
    without = whole.findings.copy()
    without[variables] = NO_FINDING
    all_checked = True

    def impossible(subset: list[int]) -> bool:
        nonlocal all_checked
        codes = without.copy()
        codes[subset] = whole.findings[subset]
        try:
            engine(whole._replace(findings=codes), memory_limit, progress)
        except ImpossibleFindings:
            return True
        except TooLarge:
            all_checked = False
        return False

    conflict, proven = smallest_conflict(variables, impossible)
    nodes = [network.nodes[v] for v in conflict]
    named = listed((f"{n.name} {describe(n, weights_of(n, findings[n.name]))}" for n in nodes), most=50)
    given = f", with {listed(f'{name} set to {state}' for name, state in do.items())}" if do else ""
    if len(nodes) == 1:
        message = f"The finding {named} is impossible in this network{given}. Retract it."
    else:
        message = f"These findings are impossible together{given}: {named}. Retract one of them."
    if not (proven and all_checked):
        message += " (A smaller set may conflict too.)"
    return ImpossibleFindings(message, tuple(node.name for node in nodes))
