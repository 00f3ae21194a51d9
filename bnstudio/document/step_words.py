"""A sampler's step as a teacher would tell it."""

from collections.abc import Mapping

from bnstudio.inference.sampling.options import CHAINS, IMPORTANCE, REJECTION
from bnstudio.inference.sampling.steps import Step
from bnstudio.model.findings import Finding, Kind
from bnstudio.model.graph import reach
from bnstudio.model.network import Network
from bnstudio.wording import listed, quoted, significant

_INTRODUCTIONS = {
    "rejection": "Rejection sampling draws each node given its parents, and throws away any sample that "
    "disagrees with the findings.",
    "likelihood-weighting": "Likelihood weighting draws each node given its parents. Observed nodes are not "
    "drawn: they weigh the sample by how probable they are.",
    "importance": "Importance sampling draws each node from a proposal that looks ahead to the findings, and "
    "corrects for that with a weight.",
    "gibbs": "Gibbs sampling keeps a state for every node, and redraws one node at a time given its Markov "
    "blanket: its parents, its children and their other parents.",
    "metropolis-hastings": "Metropolis-Hastings keeps a state for every node, proposes a change, and accepts "
    "it with a chance that depends on how much more or less probable it is.",
}
_JUMPS = " It also tries jumps to whole new states, which the textbook version does not."


def introduction(method: str, *, textbook: bool) -> str:
    return _INTRODUCTIONS[method] + _JUMPS * (method in CHAINS and not textbook)


def ends_sample(step: Step) -> bool:
    return step.kind == "verdict" or (step.estimates is not None and step.estimates.samples >= step.sample)


class Story:
    def __init__(self, network: Network, findings: Mapping[int, Finding], method: str, step: Step) -> None:
        self._network, self._findings, self._method, self._step = network, findings, method, step
        self._who = listed((network.node(name).label for name in step.nodes), most=4)
        self._given = f", given {self._states(step.given)}," if step.given else ""
        self._state = quoted(step.states.get(step.nodes[0], "") if step.nodes else "")

    def _states(self, names: tuple[str, ...]) -> str:
        pairs = (f"{self._network.node(name).label}\xa0=\xa0{self._step.states[name]}" for name in names)
        return listed(pairs, most=3)

    @property
    def _has_finding_below(self) -> bool:
        seen = (key for key, finding in self._findings.items() if finding.kind is not Kind.INTERVENED)
        above = reach(seen, lambda key: self._network.by_id[key].parents)
        return self._network.node(self._step.nodes[0]).id in above

    @property
    def _is_proposal(self) -> bool:
        return self._method == IMPORTANCE and self._has_finding_below

    @property
    def sentence(self) -> str:
        step, who, state = self._step, self._who, self._state
        before, proposed = quoted(step.before or ""), quoted(step.proposed or "")
        match step.kind:
            case "start":
                return "The chain starts from a state that agrees with the findings."
            case "draw" if self._method in CHAINS:
                return f"No finding lies below {who}, so it is drawn from its table{self._given} as {state}."
            case "draw":
                source = "the proposal" if self._is_proposal else "its table"
                return f"{who} is drawn from {source}{self._given} and comes out as {state}."
            case "weigh":
                factor = significant(step.ratio or 0.0)
                return f"The finding on {who}{self._given} multiplies the weight by {factor}."
            case "verdict" if self._method == REJECTION:
                return self._kept_or_not
            case "verdict" if step.weight:
                return f"The sample is complete, and counts with a weight of {significant(step.weight)}."
            case "verdict":
                return "The findings are impossible in this sample, so it has no weight and does not count."
            case "update":
                outcome = f"stays {state}" if state == before else f"changes from {before} to {state}"
                return f"{who} is redrawn{' given its Markov blanket' * bool(step.given)}, and {outcome}."
            case "propose" if step.proposed == step.before:
                return f"The proposal for {who} is its present state, {state}, so nothing changes."
            case "propose":
                return f"Changing {who} from {before} to {proposed} is proposed, and {self._verdict}."
            case "block":
                drawn = self._states(step.nodes)
                return f"These nodes are too tied to move alone, so they are redrawn together: {drawn}."
        return f"To avoid getting stuck, a jump to a whole new state is proposed, and {self._verdict}."

    @property
    def _verdict(self) -> str:
        if (self._step.ratio or 0.0) >= 1:
            return "accepted, as is any move with a ratio of 1 or more"
        if self._step.accepted:
            return "accepted, as the random number is below the ratio"
        return "rejected, as the random number is not below the ratio"

    @property
    def _kept_or_not(self) -> str:
        if self._step.accepted:
            return "The sample comes out as the findings say, so it is kept."
        if self._who:
            return (
                f"{self._who} came out as {self._state}, against its finding, so the sample is thrown away."
            )
        return "The sample does not come out as the findings say, so it is thrown away."

    @property
    def distribution(self) -> str:
        """What the step's chances are of."""
        step = self._step
        if not step.chances:
            return ""
        if self._is_proposal:
            return f"The proposal for {self._who}"
        given = "its parents" if step.kind == "draw" else "its Markov blanket"
        return f"{self._who}, given {given}" if step.given else self._who

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The two things that the random number chose between, if it was held against the ratio."""
        if self._step.accepted is None or self._step.random is None:
            return ()
        return ("keep", "throw away") if self._method == REJECTION else ("accept", "reject")

    @property
    def figures(self) -> dict[str, str]:
        """The step's numbers and its verdict, by their headings."""
        step, is_chain = self._step, self._method in CHAINS
        ratio = "Ratio" if is_chain else "Chance of the findings" if self._method == REJECTION else "Factor"
        weight = "Weight" if step.kind == "verdict" else "Weight so far"
        verdicts = ("rejected", "accepted") if is_chain else ("thrown away", "kept")
        found = {
            "Proposal": step.proposed,
            ratio: step.ratio is not None and significant(step.ratio),
            "Random number": step.random is not None and f"{step.random:.3f}",
            weight: step.weight is not None and significant(step.weight),
            "Verdict": step.accepted is not None and verdicts[step.accepted],
        }
        return {heading: text for heading, text in found.items() if text}
