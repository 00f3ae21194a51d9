"""The expert's knowledge as the searches use it, checked against the columns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.errors import ModelError, QueryError
from bnstudio.kernels.marks import Codes, Floats, Ints
from bnstudio.kernels.structure.families import FORBIDDEN, FREE, REQUIRED
from bnstudio.learning.structure.equivalence import Arc, Graph
from bnstudio.learning.structure.options import SearchOptions
from bnstudio.model.graph import reach
from bnstudio.model.knowledge import Knowledge, NamedArc
from bnstudio.model.network import Cycle, Network
from bnstudio.model.node import Node
from bnstudio.wording import amount, counted, quoted, suggestion

MOST_NODES = 5000
MOST_PARENTS = 16
# Of a table: one that required arcs make, and one that a search grows.
MOST_CELLS, MOST_GROWN_CELLS = 1 << 20, 1 << 16


@dataclass(frozen=True, eq=False)
class Rules:
    """The arrays go by child and parent."""

    arcs: Codes  # FREE, REQUIRED or FORBIDDEN
    log_odds: Floats
    sizes: Ints
    most_parents: int
    most_cells: int

    @cached_property
    def required(self) -> Graph:
        graph: Graph = [[] for _ in self.arcs]
        for child, parent in np.argwhere(self.arcs == REQUIRED).tolist():
            graph[child].append(parent)
        return graph

    def forbidding(self, arcs: np.typing.NDArray[np.bool_]) -> "Rules":
        return replace(self, arcs=np.where(arcs & (self.arcs == FREE), np.uint8(FORBIDDEN), self.arcs))

    def is_one_way(self, parent: int, child: int) -> bool:
        """Whether what is known beforehand tells this arc from its reverse."""
        there, back = (child, parent), (parent, child)
        return bool(self.arcs[there] != self.arcs[back] or self.log_odds[there] != self.log_odds[back])

    def graph_from(self, arcs: Iterable[Arc], *, or_reversed: bool = False) -> Graph:
        """The required arcs, and each of these in turn unless it breaks a rule or closes a cycle."""
        graph, sizes = [list(parents) for parents in self.required], self.sizes.tolist()

        def fits(parent: int, child: int) -> bool:
            return (
                self.arcs[child, parent] == FREE
                and len(graph[child]) < self.most_parents
                and math.prod(sizes[v] for v in (*graph[child], parent, child)) <= MOST_GROWN_CELLS
                and child not in reach([parent], graph.__getitem__)
            )

        for a, b in arcs:
            for parent, child in [(a, b), (b, a)][: 1 + or_reversed]:
                if a not in graph[b] and b not in graph[a] and fits(parent, child):
                    graph[child].append(parent)
        return [sorted(parents) for parents in graph]


def place_in(places: dict[str, int], name: str) -> int:
    if name not in places:
        hint = suggestion(str(name), places)
        raise QueryError(f"No column that is learned from is called {quoted(str(name))}.{hint}")
    return places[name]


def log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))


def log_prior(arcs: Iterable[NamedArc], knowledge: Knowledge, arc_prior: float) -> float:
    """Of a graph, against the graph with no arcs. A required arc is certain, and adds nothing."""
    rulings = knowledge.rulings
    probabilities = (rulings.get(arc, arc_prior) for arc in arcs)
    return sum(log_odds(float(p)) for p in probabilities if p is not None and not isinstance(p, str))


def check_knowledge(knowledge: Knowledge) -> None:
    """Refuse what contradicts itself."""
    tier_of = knowledge.tier_of
    for parent, child in knowledge.rulings:
        if parent == child:
            raise ModelError(f"{quoted(child)} cannot be its own parent: that is a cycle.")
    for parent, child in knowledge.required:
        if tier_of.get(parent, 0) > tier_of.get(child, math.inf):
            raise ModelError(f"{parent} → {child} is required, but points back to an earlier tier.")
    ids = {name: i for i, name in enumerate(sorted({name for arc in knowledge.required for name in arc}))}
    parents: dict[str, set[int]] = {name: set() for name in ids}
    for parent, child in knowledge.required:
        parents[child].add(ids[parent])
    try:
        Network(Node(ids[name], name, ("any",), tuple(parents[name])) for name in ids)
    except Cycle as cycle:
        raise ModelError(f"The required arcs form a cycle: {' → '.join(cycle.names)}.") from None


def rules_for(cases: Cases, options: SearchOptions) -> Rules:
    count, knowledge = len(cases.nodes), options.knowledge
    if count > MOST_NODES:
        raise QueryError(
            f"A graph can be learned over {MOST_NODES:,} columns, and this table has {count:,}. "
            "Choose an outcome and learn its Markov blanket, or leave columns out."
        )
    places = {node.name: v for v, node in enumerate(cases.nodes)}
    arcs, odds = np.zeros((count, count), np.uint8), np.zeros((count, count))
    if options.arc_prior != 0.5:
        odds[:] = log_odds(options.arc_prior)
    tiers = [[place_in(places, name) for name in tier] for tier in knowledge.tiers]
    for place, tier in enumerate(tiers):
        arcs[np.ix_(tier, [v for later in tiers[place + 1 :] for v in later])] = FORBIDDEN
    for (parent, child), ruling in knowledge.rulings.items():
        arc = place_in(places, child), place_in(places, parent)
        if isinstance(ruling, float):
            odds[arc] = log_odds(ruling)
        else:
            arcs[arc] = REQUIRED if ruling == "required" else FORBIDDEN
    np.fill_diagonal(arcs, FORBIDDEN)
    most_parents = MOST_PARENTS if options.max_parents is None else min(options.max_parents, MOST_PARENTS)
    # A large table with more cells than there are rows is never worth its parameters.
    most_cells = min(max(cases.rows, 4096, int(cases.sizes.max()) ** 2), MOST_GROWN_CELLS)
    rules = Rules(arcs, odds, cases.sizes, int(most_parents), most_cells)
    if knowledge.required:
        _check_required(rules, cases)
    return rules


def _check_required(rules: Rules, cases: Cases) -> None:
    most_parents = rules.most_parents
    for child, parents in enumerate(rules.required):
        name = quoted(cases.nodes[child].name)
        if len(parents) > most_parents:
            raise ModelError(
                f"{name} has {counted(len(parents), 'required parent')}; the limit is {most_parents}."
            )
        if (cells := math.prod(cases.sizes[[*parents, child]].tolist())) > MOST_CELLS:
            raise ModelError(
                f"Required arcs give {name} a table of {amount(cells)} cells; the limit is {MOST_CELLS:,}."
            )
