"""The choices of a search for a graph."""

from PySide6.QtWidgets import QCheckBox, QFrame

from bnstudio.learning.structure.options import METHODS, UNSCORED, SearchOptions
from bnstudio.learning.structure.scores import TITLES, Score
from bnstudio.ui.learn.fields import NumberField, side_by_side
from bnstudio.ui.table.fields import Choice, reveal, titled
from bnstudio.ui.widgets import column, label, tooltip

_ABOUT = {
    "auto": "The best all round: it gets out of the traps that stop hill climbing.",
    "hill-climbing": "Adds, removes or reverses one arc while the score rises.",
    "tabu": "Climbs on through worse graphs, and does not undo a recent move.",
    "annealing": "Takes worse graphs at random, less and less often.",
    "k2": "Adds parents in an order, which hill climbing finds within the tiers.",
    "pc": "Keeps the links that no G² test can explain away.",
    "chow-liu": "The best graph in which each node has one parent.",
    "naive-bayes": "The outcome is the only parent of every other node.",
    "tan": "The outcome and one other node are each node's parents.",
    "structural-em": "Fills in missing cells and searches again. Slower, and better where many are missing.",
}


class SearchForm(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._method, self._score = "auto", "bic"
        self.method, self.score = Choice("Search", self._set_method), Choice("Score", self._set_score)
        self._about = label(role="status", wrap=True)
        self.max_parents = NumberField("Parent limit", "none", "The most parents that any node may have.")
        self.resamples = NumberField(
            "Resamples", "none", "Learn again on this many resamples, such as 200, to see how sure arcs are."
        )
        self.alpha = NumberField("Level of the tests", "0.01", "A lower level leaves fewer arcs.")
        self.arc_prior = NumberField(
            "Arc prior", "0.5", "Each arc's prior probability. Lower gives fewer arcs."
        )
        self.blanket = QCheckBox("Only the outcome's Markov blanket")
        self.blanket.setToolTip(tooltip("For very many columns: keep those that tell about the outcome."))
        self.setLayout(column(
            column(titled(self.method), self._about, spacing=4),
            side_by_side(self.score, self.arc_prior, self.alpha),
            side_by_side(self.max_parents, self.resamples),
            self.blanket, spacing=10,
        ))  # fmt: skip
        self._show()

    def _set_method(self, method: str) -> None:
        self._method = method
        self._show()

    def _set_score(self, score: str) -> None:
        self._score = score

    def _show(self) -> None:
        self.method.show_options(((title, name) for name, title in METHODS.items()), self._method)
        self.score.show_options(((title, name) for name, title in TITLES.items()), self._score)
        self._about.setText(_ABOUT[self._method])
        for field in (self.score, self.arc_prior):
            reveal(field, self._method not in UNSCORED)
        reveal(self.alpha, self._method == "pc")

    def options(self, prior: float, seed: int, target: str | None) -> SearchOptions:
        """A field that is out of sight counts for nothing."""
        is_scored = self._method not in UNSCORED
        return SearchOptions(
            self._method,
            Score(self._score if is_scored else "bic", prior or 1.0),
            target,
            max_parents=self.max_parents.whole(),
            arc_prior=self.arc_prior.number(0.5) if is_scored else 0.5,
            alpha=self.alpha.number(SearchOptions.alpha) if self._method == "pc" else SearchOptions.alpha,
            blanket=self.blanket.isChecked(),
            bootstrap=self.resamples.whole() or 0,
            seed=seed,
        )
