"""Findings as they are spelt on the command line."""

from collections.abc import Sequence

from bnstudio.cli.output import note
from bnstudio.errors import ImpossibleFindings, QueryError
from bnstudio.formats.files import load
from bnstudio.model.findings import FindingValue, weights_of
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.problems import problems
from bnstudio.wording import counted, listed, quoted


def _readings(text: str) -> list[tuple[str, bool, str]]:
    """Each way to cut the text at a sign: the name, whether the sign is `!=`, and the rest."""
    readings = []
    for place in (i for i, character in enumerate(text) if character == "="):
        name, rest = text[:place], text[place + 1 :]
        if name.endswith("!"):
            readings.append((name[:-1], True, rest))
        readings.append((name, False, rest))
    if not readings:
        raise QueryError(f"{quoted(text)} has no equals sign. Write NODE=STATE or NODE!=STATE.")
    return readings


def _split(network: Network, text: str, *, numbers: bool = False) -> tuple[Node, bool, str]:
    """The reading that fits the network. Names and states may themselves hold `=`, `!` and spaces."""
    exact = _readings(text)
    trimmed = [(name.strip(), negated, rest.strip()) for name, negated, rest in exact]

    def fits(name: str, negated: bool, rest: str) -> bool:
        if name not in network.positions:
            return False
        return not negated and "=" not in rest if numbers else rest in network.states(name)

    fitting = [r for r in exact if fits(*r)] or [r for r in trimmed if fits(*r)]
    if len(fitting) > 1:
        ways = " or ".join(quoted(f"{name} {'!' * negated}= {rest}") for name, negated, rest in fitting)
        raise QueryError(f"{quoted(text)} can be read in more than one way. Write {ways}.")
    named = [reading for reading in trimmed + exact if reading[0] in network.positions]
    name, negated, rest = (fitting or named or trimmed)[0]
    return network.node(name), negated, rest


def _state_in(network: Network, text: str) -> tuple[Node, bool, str]:
    """As `_split`, with a measurement turned into its state."""
    node, negated, rest = _split(network, text)
    return node, negated, node.states[node.state_for(rest)]


def numbers_for_states(network: Network, text: str) -> tuple[Node, dict[str, float]]:
    node, negated, rest = _split(network, text, numbers=True)
    try:
        numbers = dict(zip(node.states, map(float, rest.split(",")), strict=True))
    except ValueError:
        numbers = {}
    if negated or not numbers:
        raise QueryError(
            f"{quoted(text)} needs “=” and {counted(len(node.states), 'number')} between commas, "
            f"for {listed(node.states)}."
        )
    return node, numbers


def parse_findings(
    network: Network, evidence: Sequence[str], likelihoods: Sequence[str]
) -> dict[str, FindingValue]:
    """Several findings on one node all hold."""
    given: list[tuple[Node, FindingValue, str]] = []
    for text in evidence:
        node, negated, state = _state_in(network, text)
        given.append((node, set(node.states) - {state} if negated else state, text))
    for text in likelihoods:
        given.append((*numbers_for_states(network, text), text))
    findings: dict[str, FindingValue] = {}
    for node, value, _ in given:
        if node.name in findings:
            both = [
                a * b
                for a, b in zip(weights_of(node, findings[node.name]), weights_of(node, value), strict=True)
            ]
            if not any(both):
                texts = listed(text for other, _, text in given if other is node)
                raise ImpossibleFindings(f"These findings are impossible together: {texts}.", (node.name,))
            value = dict(zip(node.states, both, strict=True))
        findings[node.name] = value
    return findings


def parse_interventions(network: Network, texts: Sequence[str]) -> dict[str, str]:
    done: dict[str, str] = {}
    for text in texts:
        node, negated, state = _state_in(network, text)
        if negated or done.setdefault(node.name, state) != state:
            raise QueryError(
                f"An intervention sets {quoted(node.name)} to one state; {quoted(text)} does not."
            )
    return done


def load_case(
    file: str, evidence: Sequence[str] | None, likelihoods: Sequence[str] | None, do: Sequence[str] | None
) -> tuple[Network, dict[str, FindingValue], dict[str, str]]:
    network = load(file)
    if unchecked := [problem.node.name for problem in problems(network) if not problem.blocks]:
        note(f"Note: the tables of these nodes are marked as needing a check: {listed(unchecked)}.")
    return (
        network,
        parse_findings(network, evidence or (), likelihoods or ()),
        parse_interventions(network, do or ()),
    )


def parse_score(network: Network, texts: Sequence[str]) -> dict[str, dict[str, float]]:
    score: dict[str, dict[str, float]] = {}
    for text in texts:
        node, numbers = numbers_for_states(network, text)
        if score.setdefault(node.name, numbers) is not numbers:
            raise QueryError(f"{quoted(node.name)} is given a score twice. Keep one.")
    return score
