"""The entry point of every search for a graph."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.errors import QueryError
from bnstudio.learning.structure import scored, trees
from bnstudio.learning.structure.blanket import find_blanket, task_on
from bnstudio.learning.structure.bootstrap import Strengths, bootstrap, is_open
from bnstudio.learning.structure.equivalence import Arc, Graph, Pattern, arcs_of, graph_of, pattern_of
from bnstudio.learning.structure.options import CLASSIFIERS, UNSCORED, SearchOptions
from bnstudio.learning.structure.pc import pc
from bnstudio.learning.structure.rules import check_knowledge, log_prior, place_in
from bnstudio.learning.structure.scoring import by_name, score_graph
from bnstudio.learning.structure.searcher import Task, Watch
from bnstudio.learning.structure.structural_em import structural_em
from bnstudio.model.knowledge import NamedArc
from bnstudio.progress import Progress
from bnstudio.wording import counted, listed, quoted

_EFFORT_ON_A_RESAMPLE = 0.15


@dataclass(frozen=True, eq=False)
class Found:
    """A graph over `task.cases.nodes`, which are in the order of their names.

    `on_all_rows` is the search's own graph. After a bootstrap, `graph` is the averaged one instead.
    Where the data cannot tell an arc's direction, that among the `present` arcs stays.
    """

    task: Task
    options: SearchOptions
    on_all_rows: Graph
    strengths: Strengths | None
    was_stopped: bool
    present: frozenset[Arc] = frozenset()

    @cached_property
    def names(self) -> list[str]:
        return [node.name for node in self.task.cases.nodes]

    @cached_property
    def graph(self) -> Graph:
        if self.strengths is None:
            return self.on_all_rows
        like = {(a, b) for a, b in arcs_of(self.on_all_rows) if (b, a) not in self.present} | self.present
        return self.strengths.averaged(
            self.options.threshold, self.task.rules, graph_of(like, len(self.names))
        )

    def at_threshold(self, threshold: float) -> "Found":
        return replace(self, options=replace(self.options, threshold=threshold))

    def score_of(self, graph: Graph, progress: Progress) -> float:
        odds = log_prior(self.named(arcs_of(graph)), self.options.knowledge, self.options.arc_prior)
        return score_graph(graph, self.task.cases, self.options.score, progress) + odds

    def named(self, arcs: Collection[Arc]) -> list[NamedArc]:
        return [(self.names[parent], self.names[child]) for parent, child in arcs]

    @cached_property
    def undirected(self) -> list[NamedArc]:
        """The arcs whose direction neither the data nor the expert's knowledge tells."""
        if strengths := self.strengths:
            return self.named([arc for arc in arcs_of(self.graph) if is_open(strengths.direction(*arc))])
        return self.named(sorted(_undirected(self.task, self.graph)))

    @cached_property
    def confidence(self) -> dict[NamedArc, tuple[float, float]]:
        """For each pair that a resample links, in its usual direction: that share, and the direction's."""
        if not (strengths := self.strengths):
            return {}
        shares = ((strengths.joined(*arc), strengths.direction(*arc)) for arc in strengths.arcs)
        return dict(zip(self.named(strengths.arcs), shares, strict=True))


def _pattern(task: Task, graph: Graph) -> Pattern:
    """An intervention shows the direction of every arc at its node."""
    was_set = set(np.unique(task.cases.set_in).tolist())
    return pattern_of(graph, [a for a in arcs_of(graph) if was_set & {*a} or task.rules.is_one_way(*a)])


def _undirected(task: Task, graph: Graph) -> set[Arc]:
    pattern = _pattern(task, graph)
    return {arc for arc in arcs_of(graph) if pattern.is_open(*arc)}


def _order(options: SearchOptions, places: dict[str, int]) -> list[int]:
    order = [places[name] for name in options.order if name in places]
    if order and len(order) < len(places):
        lacking = [quoted(name) for name in places if name not in options.order]
        raise QueryError(f"K2's order must name every node, and lacks {listed(lacking)}.")
    if len(set(order)) < len(order):
        raise QueryError("K2's order names a node twice.")
    return order


def _search(options: SearchOptions, effort: float, task: Task) -> Graph:
    places = {node.name: v for v, node in enumerate(task.cases.nodes)}
    target = None if options.target is None else places[options.target]
    match options.method:
        case "hill-climbing":
            return scored.climb(task)
        case "tabu":
            return scored.tabu(task)
        case "annealing":
            return scored.anneal(task)
        case "k2":
            return scored.k2(task, _order(options, places))
        case "pc":
            return pc(task, options.alpha)
        case "chow-liu":
            return trees.chow_liu(task)
        case "naive-bayes" if target is not None:
            return trees.naive_bayes(task, target)
        case "tan" if target is not None:
            return trees.tan(task, target)
        case "structural-em":
            return structural_em(task, effort)
    return scored.search_orders(task, effort)


def find_graph(
    cases: Cases, options: SearchOptions, watch: Watch, present: Collection[NamedArc] = ()
) -> Found:
    """When the watcher's progress is cancelled, the best graph so far is returned."""
    if not cases.nodes or not cases.rows:
        have = f"{counted(len(cases.nodes), 'usable column')} and {counted(cases.rows, 'row')}"
        raise QueryError(f"There is nothing to learn from: the table has {have}.")
    cases = cases.of_nodes(by_name(cases))
    places = {node.name: v for v, node in enumerate(cases.nodes)}
    for name in [*sorted(options.knowledge.names), *options.order]:
        place_in(places, name)
    check_knowledge(options.knowledge)
    chosen, target, draft = list(places.values()), options.target, list[Arc]()
    if target is not None:
        place = place_in(places, target)
        if options.blanket:
            chosen, draft = find_blanket(cases, place, options, watch)
    task = task_on(cases, chosen, options, watch)
    graph = _search(options, 1.0, task)
    if watch.progress.cancelled and options.method not in UNSCORED and len(arcs_of(graph)) < len(draft):
        graph = task.rules.graph_from(draft)
    tells_equals_apart = options.score.name == "k2" and options.method not in UNSCORED
    place_now = {name: v for v, name in enumerate(watch.names)}
    like = frozenset((place_now[a], place_now[b]) for a, b in present if a in place_now and b in place_now)
    if (like or target is not None) and options.method not in ("k2", *CLASSIFIERS) and not tells_equals_apart:
        # Of graphs that say the same, the one in which the outcome explains its findings reads best.
        graph = _pattern(task, graph).completed([] if target is None else [place_now[target]], like)
    strengths = None
    if options.bootstrap:
        on_resample = partial(_search, options, _EFFORT_ON_A_RESAMPLE)
        strengths = bootstrap(task, options.bootstrap, on_resample, partial(_undirected, task), graph)
    return Found(task, options, graph, strengths, watch.progress.cancelled, like)
