"""The score of a given graph."""

from collections.abc import Sequence
from dataclasses import replace

from bnstudio.data.cases import Cases
from bnstudio.errors import TooLarge
from bnstudio.learning.counts import count_tables
from bnstudio.learning.parameters.density import rows_to_sample
from bnstudio.learning.parameters.expectation import expected_counts
from bnstudio.learning.parameters.families import Families
from bnstudio.learning.parameters.fitting import FitOptions, fit_cases
from bnstudio.learning.structure.equivalence import Graph
from bnstudio.learning.structure.scores import Score
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.progress import Progress

# All but maximum likelihood, and with no zero that EM could never leave. A score is never sampled.
_SLIGHT_PRIOR = FitOptions(prior=1e-9, monte_carlo="never")


def network_of(nodes: Sequence[Node], graph: Graph) -> Network:
    """With no tables yet."""
    return Network(
        replace(node, parents=tuple([nodes[v].id for v in parents]), definition=None)
        for node, parents in zip(nodes, graph, strict=True)
    )


def graph_in(network: Network) -> Graph:
    place = {node.id: v for v, node in enumerate(network.nodes)}
    return [[place[parent] for parent in node.parents] for node in network.nodes]


def by_name(cases: Cases) -> list[int]:
    """The nodes' places, in an order that does not depend on that of the columns."""
    return sorted(range(len(cases.nodes)), key=lambda v: cases.nodes[v].name)


def is_too_dense_to_score(graph: Graph, cases: Cases, progress: Progress) -> bool:
    if not cases.has_gaps.any():
        return False
    families = Families.of(network_of(cases.nodes, graph), cases)
    return len(rows_to_sample(families, cases, "auto", progress, barren_too=True)) > 0


def scores_of_graph(graph: Graph, cases: Cases, scores: Sequence[Score], progress: Progress) -> list[float]:
    """With missing cells, the likelihood is that of the known cells, at the tables that EM finds.

    That is exact for the likelihood, AIC and BIC. For BDeu and K2 it is Cheeseman and Stutz's approximation.
    """
    if cases.has_gaps.any():
        # EM's start goes by the layout of the tables, so one graph is always laid out in one way.
        order = by_name(cases)
        place = {v: now for now, v in enumerate(order)}
        cases = cases.of_nodes(order)
        cases = replace(cases, nodes=tuple(replace(node, id=v) for v, node in enumerate(cases.nodes)))
        graph = [sorted(place[parent] for parent in graph[v]) for v in order]
        fitted = fit_cases(network_of(cases.nodes, graph), cases, _SLIGHT_PRIOR, progress).network
        counts, observed = expected_counts(fitted, cases, progress)
        unseen = observed - sum(Score("log-likelihood").of_counts(table, cases.rows) for table in counts)
    else:
        families = [[*parents, v] for v, parents in enumerate(graph)]
        counts, unseen = count_tables(cases, families, progress), 0.0
    return [unseen + sum(score.of_counts(table, cases.rows) for table in counts) for score in scores]


def score_graph(graph: Graph, cases: Cases, score: Score, progress: Progress) -> float:
    try:
        return scores_of_graph(graph, cases, [score], progress)[0]
    except TooLarge as error:
        text = f"The graph cannot be scored, though its tables can be learned by sampling. {error}"
        raise TooLarge(text, error.needed, error.limit) from None
