"""Says why there are no beliefs, or none to be trusted, and offers the way out."""

from collections.abc import Callable
from functools import partial

from bnstudio.document.estimate_words import METHOD_NAMES, shortfall
from bnstudio.errors import Cancelled, Error, ImpossibleFindings, ModelError, NoSamples, TooLarge
from bnstudio.model.findings import Kind
from bnstudio.model.graph import reach
from bnstudio.model.problems import Problem, problems
from bnstudio.ui.session import Message, Session
from bnstudio.wording import listed


def belief_message(session: Session, show_problem: Callable[[Problem], None] | None) -> Message | None:
    """Without `show_problem` an unfinished table goes unmentioned, for where it is being typed."""
    error, network, findings = session.beliefs.error, session.network, session.case.findings
    if not session.beliefs_are_current:
        return None
    if error is None or isinstance(error, TooLarge):
        return _about_sampling(session, error) if session.keeper.shown is session.beliefs else None
    if isinstance(error, ImpossibleFindings) and error.conflict:
        nodes = [network.node(name) for name in error.conflict]
        named = listed(f"“{node.label}: {findings[node.id].text}”" for node in nodes)
        text = (
            f"These findings are impossible together: {named}."
            if len(nodes) > 1
            else f"The finding {named} is impossible."
        )
        above = reach((node.id for node in nodes), lambda key: network.by_id[key].parents)
        set_by_hand = [key for key, finding in findings.items() if finding.kind is Kind.INTERVENED]
        if forced := [network.by_id[key] for key in set_by_hand if key in above]:
            text += f" That is with the intervention on {listed(node.label for node in forced)}."
        offers = [
            (f"Retract {node.label}", partial(session.set_finding, node.id, None))
            for node in [*nodes, *forced][:9]
        ]
        return Message(text, True, offers)
    if isinstance(error, ModelError):
        if not show_problem:
            return None
        problem = problems(network)[0]
        text = f"There are no beliefs yet: {problem.node.label} {problem.text}."
        return Message(text, True, [("Go to its table", partial(show_problem, problem))])
    if isinstance(error, NoSamples):
        return Message(str(error), True, [("Sample for longer", session.keeper.sample_for_longer)])
    return Message(
        str(error), True, [("Compute again", session.keeper.update_beliefs)] * isinstance(error, Cancelled)
    )


def failure_text(error: Error) -> str:
    """For beside a sampler. Where the banner has the details, with the nodes' titles, this is brief."""
    if isinstance(error, ImpossibleFindings):
        return "The findings are impossible. Retract one."
    return "A table is unfinished." if isinstance(error, ModelError) else str(error)


def _about_sampling(session: Session, refusal: Error | None) -> Message | None:
    if refusal:
        text = f"{shortfall(refusal)} Sampling needs little memory, and gives approximate beliefs."
        return Message(text, True, [("Estimate by sampling", session.keeper.sample_when_too_large)])
    estimates = session.beliefs.estimates
    if not estimates or estimates.converged or session.beliefs.is_refining:
        return None
    text = (
        "Sampling has not converged, so these beliefs may be far off, even beyond their whiskers. "
        f"Shown is the best attempt, {METHOD_NAMES[estimates.method]}. {' '.join(estimates.doubts[:2])}"
    )
    return Message(text, True, [("Sample for longer", session.keeper.sample_for_longer)])
