"""Says which findings are impossible together."""

import contextlib
from collections.abc import Callable, Iterator, Mapping

from bnstudio.errors import ImpossibleFindings, NoSamples, TooLarge
from bnstudio.inference.conflict import smallest_conflict
from bnstudio.inference.question import Findings, Question, pose
from bnstudio.kernels.exact.factors import NO_FINDING, WANTED
from bnstudio.model.findings import describe, weights_of
from bnstudio.model.network import Network
from bnstudio.progress import Progress
from bnstudio.wording import listed


@contextlib.contextmanager
def naming_conflicts(
    network: Network,
    findings: Findings | None,
    do: Mapping[str, str | float] | None,
    memory_limit: float | None,
    progress: Progress,
) -> Iterator[None]:
    """Explains impossible findings without exact inference, which may not fit."""
    from bnstudio.inference.sampling.starts import require_possible

    try:
        yield
    except ImpossibleFindings:
        raise explain_impossible(network, findings, do, require_possible, memory_limit, progress) from None


def explain_impossible(
    network: Network,
    findings: Findings | None,
    do: Mapping[str, str | float] | None,
    engine: Callable[[Question, float | None, Progress], object],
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
        progress.check()
        codes = without.copy()
        codes[subset] = whole.findings[subset]
        try:
            engine(whole._replace(findings=codes), memory_limit, progress)
        except ImpossibleFindings:
            return True
        except (TooLarge, NoSamples):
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
