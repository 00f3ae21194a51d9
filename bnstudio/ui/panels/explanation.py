"""The most probable explanation, of all nodes or of some."""

from bnstudio.inference.queries import most_probable
from bnstudio.inference.results import Explanation
from bnstudio.kernels.loader import SAMPLING
from bnstudio.ui.panels.question import Work
from bnstudio.ui.panels.ticked_question import TickedQuestion
from bnstudio.ui.session import Session, Spotlight
from bnstudio.wording import chance, counted


class ExplanationPanel(TickedQuestion):
    title = "Most probable explanation"

    def __init__(self, session: Session) -> None:
        super().__init__(
            session, "Only over these nodes", "Most probable states", "Search by simulated annealing"
        )
        self.result.horizontalHeader().setStretchLastSection(True)

    def start(self) -> None:
        self.take(sorted(self.session.selection.nodes))

    def ask(self) -> None:
        self.compute(self._search("exact"), self._show, self.offer_to_approximate)

    def approximate(self) -> None:
        SAMPLING.warm_in_background()
        self.compute(self._search("annealing"), self._show)

    def _search(self, method: str) -> Work[Explanation]:
        over = self.nodes.show_nodes(self.session.network) or None
        return lambda network, seen, do, p: most_probable(
            network, seen, over, do=do, method=method, progress=p
        )

    def _show(self, best: Explanation) -> None:
        network, findings = self.session.network, self.session.case.findings
        states = [(network.node(name), state) for name, state in best.states.items()]
        states.sort(key=lambda pair: pair[0].id in findings)
        scope = (
            f"these {counted(len(states), 'node')}, with the rest summed out"
            if self.nodes.ticked
            else "all nodes"
        )
        self.verdict.setText(
            f"The likeliest joint state of {scope}. "
            f"Given the findings, its probability is {chance(best.log_probability)}."
            if best.is_exact
            else f"Simulated annealing found this joint state of {scope}. It is not proven best. "
            f"Given the findings, its probability is estimated at {chance(min(best.log_probability, -1e-9))}."
        )
        rows = [(node.label, state, "has a finding" if node.id in findings else "") for node, state in states]
        self.result.show_rows(("Node", "State", ""), len(rows), rows.__getitem__)
        self.session.set_spotlight(Spotlight({node.id: state for node, state in states}))
