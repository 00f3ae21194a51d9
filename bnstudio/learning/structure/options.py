"""The choices in learning a graph, checked once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bnstudio.checks import check_choice, check_number, check_share, check_whole
from bnstudio.errors import QueryError
from bnstudio.learning.structure.scores import Score
from bnstudio.model.knowledge import Knowledge

METHODS = {
    "auto": "Order search",
    "hill-climbing": "Hill climbing",
    "tabu": "Tabu search",
    "annealing": "Simulated annealing",
    "k2": "K2",
    "pc": "PC-stable",
    "chow-liu": "Chow-Liu tree",
    "naive-bayes": "Naive Bayes",
    "tan": "Tree-augmented naive Bayes",
    "structural-em": "Structural EM",
}
CLASSIFIERS = ("naive-bayes", "tan")
UNSCORED = ("pc", "chow-liu", *CLASSIFIERS)


@dataclass(frozen=True)
class SearchOptions:
    """`arc_prior` is the probability of every arc that `knowledge` gives none. `order` is K2's, and `alpha`
    is the level of PC's tests. `blanket` keeps only the target's Markov blanket. `bootstrap` is a number of
    resamples, whose averaged graph has the arcs that at least `threshold` of them hold.
    """

    method: str = "auto"
    score: Score = field(default_factory=Score)
    target: str | None = None
    knowledge: Knowledge = field(default_factory=Knowledge)
    max_parents: int | None = None
    arc_prior: float = 0.5
    order: Sequence[str] = ()
    alpha: float = 0.01
    blanket: bool = False
    bootstrap: int = 0
    threshold: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice(self.method, METHODS, "method")
        check_whole(0 if self.max_parents is None else self.max_parents, 0, "The limit on parents")
        check_share(self.arc_prior, "The prior probability of an arc")
        check_share(self.alpha, "The significance level")
        check_whole(self.bootstrap, 0, "The number of resamples")
        check_number(self.threshold, "The threshold")
        if not 0 < self.threshold <= 1:
            raise QueryError(f"The threshold must be above 0 and at most 1, not {self.threshold:g}.")
        check_whole(self.seed, 0, "The seed")
        if self.target is None and (self.blanket or self.method in CLASSIFIERS):
            what = "A Markov blanket" if self.blanket else METHODS[self.method]
            raise QueryError(f"{what} needs an outcome. Name one as the target.")
        if self.order and self.method != "k2":
            raise QueryError("Only K2 takes an order of the nodes. For the other methods, give tiers.")
