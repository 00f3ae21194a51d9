"""The joint belief in several nodes."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bnstudio.document.estimate_words import margins_of, origin
from bnstudio.inference.queries import joint
from bnstudio.model.findings import FindingValue
from bnstudio.model.network import Network
from bnstudio.progress import Progress
from bnstudio.ui.panels.rows_view import states_at
from bnstudio.ui.panels.ticked_question import TickedQuestion
from bnstudio.ui.session import Session, Spotlight
from bnstudio.wording import counted, estimated_percent, percent, plus_or_minus

if TYPE_CHECKING:
    from bnstudio.inference.sampling.estimates import Estimates

Ranked = tuple[NDArray[np.float64], NDArray[np.intp]]


def _ranked(probabilities: NDArray[np.float64]) -> Ranked:
    return probabilities, np.argsort(-probabilities, axis=None, kind="stable")


class JointPanel(TickedQuestion):
    title = "Joint belief"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Nodes", "Joint belief", "Estimate this by sampling")
        self._names: list[str] = []

    def start(self) -> None:
        self.nodes.ticked = sorted(self.session.selection.nodes)

    def ask(self) -> None:
        names = self._names = self.nodes.show_nodes(self.session.network)
        if not names:
            self.verdict.setText(
                "Tick nodes, or select them on the canvas, to see how probable each combination of states is."
            )
            return

        def ranked(
            network: Network, seen: dict[str, FindingValue], do: dict[str, str], progress: Progress
        ) -> Ranked:
            return _ranked(joint(network, names, seen, do=do, progress=progress).probabilities)

        self.compute(ranked, self._show, self.offer_to_approximate)

    def approximate(self) -> None:
        from bnstudio.document.joint_estimate import estimate_joint

        names = self._names
        self.compute(
            lambda network, seen, do, p: estimate_joint(network, names, seen, do, p),
            lambda result: self._show_estimates(*result),
        )

    def _show_estimates(self, estimates: "Estimates", name: str) -> None:
        self._show(_ranked(estimates.array(name)), margins_of(estimates, name))
        doubt = "".join(f" {doubt}" for doubt in estimates.doubts[:1])
        self.verdict.setText(f"{self.verdict.text()} Approximate: {origin(estimates)}.{doubt}")

    def _show(self, ranked: Ranked, margins: tuple[float, ...] = ()) -> None:
        probabilities, order = ranked
        nodes = [self.session.network.node(name) for name in self._names]
        self.verdict.setText(
            f"{counted(len(order), 'combination')} given the findings, the most probable first."
        )

        def probability(rank: int) -> float:
            return float(probabilities.flat[order[rank]])

        def cells(rank: int) -> list[str]:
            states = states_at([node.states for node in nodes], order[rank])
            if margins and (margin := margins[order[rank]]):
                return [*states, f"{estimated_percent(probability(rank), margin)} % {plus_or_minus(margin)}"]
            return [*states, f"{percent(probability(rank))} %"]

        headings = [*(node.label for node in nodes), "Estimated probability" if margins else "Probability"]
        self.result.show_rows(headings, len(order), cells, number=probability)
        self.session.set_spotlight(Spotlight({node.id: "" for node in nodes}))
