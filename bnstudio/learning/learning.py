"""A whole network from a table, and a network's graph judged against one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bnstudio.checks import check_number, check_share
from bnstudio.data.cases import Cases
from bnstudio.data.dataset import Dataset
from bnstudio.data.encoding import encode
from bnstudio.data.matching import encode_for
from bnstudio.errors import QueryError
from bnstudio.kernels.loader import CASES
from bnstudio.learning.parameters.em import MonteCarlo
from bnstudio.learning.parameters.fitting import FitOptions, Fitted, fit_cases
from bnstudio.learning.parameters.from_data import as_dataset, network_and_data, warn_of
from bnstudio.learning.structure.claims import Verdict, check_claims
from bnstudio.learning.structure.options import SearchOptions
from bnstudio.learning.structure.rules import log_prior
from bnstudio.learning.structure.scores import Score
from bnstudio.learning.structure.scoring import graph_in, is_too_dense_to_score, network_of, score_graph
from bnstudio.learning.structure.search import Found, find_graph
from bnstudio.learning.structure.searcher import Watch
from bnstudio.model.knowledge import Knowledge, NamedArc
from bnstudio.model.network import Network
from bnstudio.model.project import Project
from bnstudio.progress import UNWATCHED, Progress

_Naming = Callable[[str], str]


@dataclass(frozen=True, eq=False)
class Learned:
    """A learned network, with what else is known of it."""

    data: Dataset
    _found: Found
    _fitted: Fitted

    @property
    def network(self) -> Network:
        return self._fitted.network

    @property
    def project(self) -> Project:
        """For saving: it has the recipe and the expert's knowledge too."""
        return Project(self.network, recipe=self.data.recipe, knowledge=self._found.options.knowledge)

    @property
    def rows(self) -> int:
        return self._found.task.cases.rows

    @cached_property
    def score(self) -> float | None:
        """As `score` gives it; None where the empty cells are too dense for an exact one."""
        found, progress = self._found, Progress()
        if self.monte_carlo or is_too_dense_to_score(found.graph, found.task.cases, progress):
            return None
        return found.score_of(found.graph, progress)

    @property
    def converged(self) -> bool:
        return self._fitted.converged

    @property
    def monte_carlo(self) -> MonteCarlo | None:
        """None unless the tables are Monte Carlo estimates."""
        return self._fitted.monte_carlo

    @property
    def undirected(self) -> list[NamedArc]:
        """The arcs whose direction the data cannot tell."""
        return self._found.undirected

    @property
    def strengths(self) -> dict[NamedArc, float]:
        """After a bootstrap: for each pair, in its usual direction, the share of resamples that join it."""
        return {arc: joined for arc, (joined, _) in self._found.confidence.items()}

    @property
    def directions(self) -> dict[NamedArc, float]:
        """Of the resamples that join a pair, the share in which the arc points that way."""
        return {arc: share for arc, (_, share) in self._found.confidence.items()}

    @property
    def notes(self) -> tuple[str, ...]:
        return self._fitted.notes


def _each(given: object) -> list[Any]:
    """None is an empty list, and a name is a list of one."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _pairs(arcs: object, what: str, name_of: _Naming) -> tuple[NamedArc, ...]:
    pairs = [_each(arc) for arc in _each(arcs)]
    if any(len(pair) != 2 for pair in pairs):
        raise QueryError(f'Give {what} as (parent, child) pairs, such as [("smoke", "lung")].')
    return tuple((name_of(parent), name_of(child)) for parent, child in pairs)


def _priors(
    arc_priors: Mapping[NamedArc, float] | None, name_of: _Naming
) -> tuple[tuple[str, str, float], ...]:
    given = {} if arc_priors is None else arc_priors
    if not isinstance(given, Mapping):
        raise QueryError("""Give the arcs' priors as a mapping, such as {("smoke", "lung"): 0.9}.""")
    priors = list(zip(_pairs(given, "the arcs of the priors", name_of), given.values(), strict=True))
    for (parent, child), probability in priors:
        check_share(probability, f"The prior probability of {parent} → {child}")
    return tuple((*arc, float(probability)) for arc, probability in priors)


def learn_in_full(
    data: object,
    *,
    method: str = "auto",
    score: str = "bic",
    prior: float = 1.0,
    target: str | None = None,
    interventions: str | None = None,
    ignore: Iterable[str] = (),
    required: Iterable[Sequence[str]] = (),
    forbidden: Iterable[Sequence[str]] = (),
    tiers: Iterable[Iterable[str]] = (),
    max_parents: int | None = None,
    arc_prior: float = 0.5,
    arc_priors: Mapping[NamedArc, float] | None = None,
    order: Iterable[str] = (),
    alpha: float = SearchOptions.alpha,
    blanket: bool = False,
    bootstrap: int = 0,
    threshold: float = SearchOptions.threshold,
    seed: int | None = 0,
    progress: Progress = UNWATCHED,
) -> Learned:
    """As `learn`, with the score, the bootstrap's confidence, and a project that remembers the recipe.

    `prior` is the equivalent sample size of the tables' prior and of BDeu's; with 0, the tables are by
    maximum likelihood and BDeu takes 1. `SearchOptions` and `Knowledge` explain the other choices.
    """
    check_number(prior, "The prior's equivalent sample size")
    fitting = FitOptions(float(prior), seed=0 if seed is None else seed)
    dataset = as_dataset(data, progress).with_roles(target, interventions, _each(ignore), progress)

    def name_of(name: str) -> str:
        return dataset.column(name).name

    knowledge = Knowledge(
        _pairs(required, "the required arcs", name_of),
        _pairs(forbidden, "the forbidden arcs", name_of),
        tuple(tuple(map(name_of, _each(tier))) for tier in _each(tiers)),
        _priors(arc_priors, name_of),
    )
    options = SearchOptions(
        method, Score(score, prior or 1.0), outcome.name if (outcome := dataset.recipe.outcome) else None,
        knowledge, max_parents, arc_prior, [name_of(name) for name in _each(order)], alpha, blanket,
        bootstrap, threshold, fitting.seed,
    )  # fmt: skip
    cases = encode(dataset, progress)
    if cases.has_gaps.any() and not CASES.is_cached:
        CASES.warm_in_background()  # to compile beside the search's kernels, and not after them
    found = find_graph(cases, options, Watch(progress))
    progress.check()
    # Back from the order of the names to that of the columns, which the nodes' ids keep.
    searched = network_of(found.task.cases.nodes, found.graph)
    network = Network(sorted(searched.nodes, key=lambda node: node.id))
    return Learned(dataset, found, fit_cases(network, cases.of_nodes(list(network.by_id)), fitting, progress))


def learn(
    data: object, *, method: str = "auto", score: str = "bic", seed: int | None = 0, **choices: Any
) -> Network:
    """A network's graph and tables from `data`: a Dataset, or anything that `read_table` takes.

    `choices` are those of `learn_in_full`, such as `target`, `max_parents`, `required` and `forbidden`.
    """
    learned = learn_in_full(data, method=method, score=score, seed=seed, **choices)
    warn_of(learned._fitted)
    return learned.network


def _matched(
    model: Network | Project, data: object, interventions: str | None, progress: Progress
) -> tuple[Network, Cases]:
    network, dataset = network_and_data(model, data, progress)
    dataset = dataset.with_roles(interventions=interventions, progress=progress)
    return network, encode_for(dataset, network, progress=progress)


def score(
    network: Network | Project,
    data: object,
    score: str = "bic",
    *,
    prior: float = 1.0,
    interventions: str | None = None,
    arc_prior: float = 0.5,
    arc_priors: Mapping[NamedArc, float] | None = None,
    progress: Progress = UNWATCHED,
) -> float:
    """The score of the network's graph, in natural logarithms; higher is better. Its tables play no part.

    `prior` is BDeu's equivalent sample size. Each arc adds the logarithm of its prior odds.
    """
    formula = Score(score, prior)
    check_share(arc_prior, "The prior probability of an arc")
    network, cases = _matched(network, data, interventions, progress)
    knowledge = Knowledge(priors=_priors(arc_priors, lambda name: network.node(name).name))
    odds = log_prior(network.arcs, knowledge, arc_prior)
    return score_graph(graph_in(network), cases, formula, progress) + odds


def check_graph(
    network: Network | Project,
    data: object,
    *,
    alpha: float = 0.05,
    interventions: str | None = None,
    progress: Progress = UNWATCHED,
) -> Verdict:
    """Test each independence that the graph claims by leaving out an arc, with G² at the level `alpha`."""
    return check_claims(*_matched(network, data, interventions, progress), alpha, progress)
