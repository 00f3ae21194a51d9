"""The present graph against the data: its scores, and the independences that fail."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from bnstudio.data.dataset import Dataset
from bnstudio.data.matching import encode_for
from bnstudio.document.following import following_recipe
from bnstudio.learning.structure.claims import Claim, Verdict, check_claims
from bnstudio.learning.structure.scores import TITLES, Score
from bnstudio.learning.structure.scoring import graph_in, scores_of_graph
from bnstudio.model.network import Network
from bnstudio.progress import Progress
from bnstudio.ui.session import Session
from bnstudio.ui.table.source import TableSource
from bnstudio.ui.widgets import STRETCH, button, column, holding, label, row, tooltip, wrapping_list
from bnstudio.wording import listed, signed

_ALPHA, _MOST_LISTED = 0.05, 500


class _Result(NamedTuple):
    network: Network
    dataset: Dataset
    verdict: Verdict
    scores: list[float]
    has_gaps: bool


def _check(network: Network, dataset: Dataset, progress: Progress) -> _Result:
    current = following_recipe(network, dataset)
    cases = encode_for(dataset, current, progress=progress)
    scores = scores_of_graph(graph_in(network), cases, [Score(name) for name in TITLES], progress)
    return _Result(
        network, dataset, check_claims(current, cases, _ALPHA, progress), scores, bool(cases.has_gaps.any())
    )


class CheckPanel(QFrame):
    changed = Signal()
    picked = Signal(object)  # a pair of names, or None

    def __init__(self, session: Session, source: TableSource) -> None:
        super().__init__()
        self._session, self._source = session, source
        self._result: _Result | None = None
        self.about = label(role="hint", wrap=True)
        self.go = button("Test the graph", self.run)
        self.verdict, self._names, self.scores = label(role="strong", wrap=True), label(role="hint"), label()
        self.scores.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.list = wrapping_list("Independences that fail")
        method = label(
            f"G² tests at the level {_ALPHA:g}, with p adjusted by Holm's method.", "status", wrap=True
        )
        self._content = holding(column(
            self.verdict, method, self.list, 4, label("Scores (higher is better)", "heading"),
            row(self._names, STRETCH, self.scores),
        ))  # fmt: skip
        layout = column(self.about, self.go, self._content, STRETCH, spacing=10)
        layout.setStretch(2, 1000)
        self.setLayout(layout)
        self.list.currentRowChanged.connect(self._pick)
        session.edited.connect(self._refresh)
        source.changed.connect(self._refresh)
        self._refresh()

    @property
    def failed(self) -> tuple[Claim, ...]:
        return self._result.verdict.failed[:_MOST_LISTED] if self._result else ()

    def _pick(self, place: int) -> None:
        self.picked.emit(
            (self.failed[place].first, self.failed[place].second) if 0 <= place < len(self.failed) else None
        )

    def run(self) -> None:
        if (dataset := self._source.dataset) is not None:
            work = partial(_check, self._session.network, dataset)
            self._session.jobs.run("check", "Testing the graph", work, self._show, self._source.report)

    def _show(self, result: _Result) -> None:
        self._result = result
        self.verdict.setText(str(result.verdict))
        self._names.setText("\n".join(TITLES.values()))
        rough = [result.has_gaps and Score(name).is_bayesian for name in TITLES]
        texts = (
            f"{'about ' * is_rough}{signed(value)}"
            for value, is_rough in zip(result.scores, rough, strict=True)
        )
        self.scores.setText("\n".join(texts))
        self.list.clear()
        for claim in self.failed:
            given = f"given {listed(claim.given, 3)}; " if claim.given else ""
            self.list.addItem(f"{claim.first} and {claim.second}\n{given}p {claim.p_text}")
            test = (
                f"G² = {claim.statistic:.1f} with {claim.freedom} degrees of freedom, on {claim.rows:,} rows"
            )
            self.list.item(self.list.count() - 1).setToolTip(tooltip(f"The graph says that {claim}.\n{test}"))
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        network, dataset, result = self._session.network, self._source.dataset, self._result
        if result and (result.network is not network or result.dataset is not dataset):
            self._result = None
            self.changed.emit()
        self.about.setText(
            "Two nodes with no arc are a claim of independence. This finds the claims that the data rejects."
            + ("" if network.nodes else " Accept a proposal or draw a graph first.")
        )
        self.go.setEnabled(bool(network.nodes) and dataset is not None)
        for widget in (self.about, self.go):
            widget.setVisible(self._result is None)
        self._content.setVisible(self._result is not None)
