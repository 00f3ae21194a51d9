"""A learned graph as a difference from the open project's, to accept in whole or in part."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from bnstudio.data.dataset import Dataset
from bnstudio.data.matching import encode_for
from bnstudio.document.fitting import still_lockable, with_notes_on_locks
from bnstudio.layout.layered import placed, tidied
from bnstudio.learning.parameters.fitting import FitOptions, Fitted, fit_cases
from bnstudio.learning.structure.equivalence import arcs_of, graph_of
from bnstudio.learning.structure.search import Found
from bnstudio.model.edits import unused_ids
from bnstudio.model.knowledge import Knowledge, NamedArc
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.project import Project
from bnstudio.progress import Progress


class Change(NamedTuple):
    """A reversed arc is given in its new direction."""

    kind: Literal["add", "remove", "reverse"]
    parent: str
    child: str


@dataclass(frozen=True, eq=False)
class Proposal:
    """`network` is the present one. A node that the search did not see keeps its arcs, unless it was made
    from a column of this table that is no longer used; then it goes."""

    found: Found
    network: Network
    has_column: Callable[[str], bool]
    declined: frozenset[Change] = frozenset()

    @cached_property
    def _searched(self) -> dict[str, Node]:
        return {node.name: node for node in self.found.task.cases.nodes}

    @cached_property
    def new_nodes(self) -> list[str]:
        nodes = sorted(self._searched.values(), key=lambda node: node.id)
        return [node.name for node in nodes if node.name not in self.network.positions]

    @cached_property
    def dropped_nodes(self) -> list[str]:
        return [
            node.name
            for node in self.network.nodes
            if node.name not in self._searched and self.has_column(node.column)
        ]

    @cached_property
    def restated_nodes(self) -> list[str]:
        """Those whose states would change."""
        pairs = ((node, self._searched.get(node.name, node)) for node in self.network.nodes)
        return [old.name for old, new in pairs if (old.states, old.bins) != (new.states, new.bins)]

    @cached_property
    def names(self) -> list[str]:
        """Of the nodes, once it is accepted."""
        dropped = set(self.dropped_nodes)
        return [name for name in self.network.names if name not in dropped] + self.new_nodes

    @cached_property
    def unsearched_nodes(self) -> list[str]:
        return [name for name in self.names if name not in self._searched]

    def breaches(self, knowledge: Knowledge) -> list[str]:
        """Of what is known now, which may be more than the search knew."""
        return knowledge.breaches(
            [arc for arc in self.arcs if self._searched.keys() >= {*arc}], self._searched
        )

    @cached_property
    def present_arcs(self) -> list[NamedArc]:
        staying = set(self.names)
        return [arc for arc in self.network.arcs if staying.issuperset(arc)]

    @cached_property
    def changes(self) -> list[Change]:
        present, proposed = set(self.present_arcs), self.found.named(arcs_of(self.found.graph))
        joined = {frozenset(arc) for arc in proposed}
        changes = [
            Change("reverse" if (b, a) in present else "add", a, b)
            for a, b in proposed
            if (a, b) not in present
        ]
        lost = (arc for arc in present if self._searched.keys() >= set(arc) and frozenset(arc) not in joined)
        return sorted([*changes, *(Change("remove", *arc) for arc in lost)])

    @cached_property
    def taken(self) -> list[Change]:
        return [change for change in self.changes if change not in self.declined]

    @cached_property
    def arcs(self) -> list[NamedArc]:
        """Of the graph, once what is not declined is accepted. They may form a cycle."""
        gone = {(a, b) if kind == "remove" else (b, a) for kind, a, b in self.taken if kind != "add"}
        new = [(parent, child) for kind, parent, child in self.taken if kind != "remove"]
        return [arc for arc in self.present_arcs if arc not in gone] + new

    @cached_property
    def whole_graph(self) -> list[NamedArc]:
        """The arcs with nothing declined."""
        return replace(self, declined=frozenset()).arcs

    @property
    def changes_anything(self) -> bool:
        return bool(self.taken or self.new_nodes or self.dropped_nodes or self.restated_nodes)

    def declining(self, changes: Collection[Change], declined: bool) -> "Proposal":
        return replace(
            self, declined=self.declined.union(changes) if declined else self.declined - {*changes}
        )

    def score_with(self, arcs: Collection[NamedArc], progress: Progress) -> float:
        """Of those of the arcs that join nodes which the search saw."""
        place = {name: v for v, name in enumerate(self.found.names)}
        inside = [(place[a], place[b]) for a, b in arcs if a in place and b in place]
        return self.found.score_of(graph_of(inside, len(place)), progress)

    def graph(self) -> Network:
        """A table is left out where its node's family changes. Raises if the arcs form a cycle."""
        old, restated = self.network, set(self.restated_nodes)
        nodes = {name: old.node(name) for name in self.names if name in old.positions}
        for name in restated:
            column = self._searched[name]
            nodes[name] = replace(nodes[name], states=column.states, bins=column.bins, state_keys=())
        for name, key in zip(self.new_nodes, unused_ids(old.by_id), strict=False):
            nodes[name] = replace(self._searched[name], id=key, parents=(), definition=None)
        parents: dict[str, list[str]] = {name: [] for name in nodes}
        for parent, child in self.arcs:
            parents[child].append(parent)
        for name, node in nodes.items():
            ids = tuple(nodes[parent].id for parent in parents[name])
            is_same = ids == node.parents and restated.isdisjoint([name, *parents[name]])
            nodes[name] = replace(node, parents=ids, definition=node.definition if is_same else None)
        return Network(nodes.values())


def accept(
    project: Project, proposal: Proposal, dataset: Dataset, options: FitOptions, progress: Progress
) -> tuple[Project, Fitted]:
    """The project with the proposed graph, and with tables learned for it.

    A locked table stays if its family does. A drawing stays if it had arcs and no node changes size.
    """
    network = proposal.graph()
    locked = still_lockable(network, options)
    cases = encode_for(dataset, network, progress=progress)
    fitted = fit_cases(network, cases, replace(options, locked=locked), progress)
    fitted = with_notes_on_locks(fitted, locked)
    diagram = project.diagram.without(project.network.by_id.keys() - network.by_id.keys(), ())
    changed = replace(project, network=fitted.network, diagram=diagram)
    return (placed if project.network.arcs and not proposal.restated_nodes else tidied)(
        changed, progress
    ), fitted
