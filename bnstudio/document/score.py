"""Numbers, such as costs, that the user gives to states. They live in memory only."""

from collections.abc import Iterator

from bnstudio.model.network import Network
from bnstudio.model.node import Node


class Score:
    """A number follows its state through renaming and reordering, and is back when a deletion is undone."""

    def __init__(self) -> None:
        self._numbers: dict[object, float] = {}

    def number(self, node: Node, state: int) -> float:
        return self._numbers.get(node.state_keys[state], 0.0)

    def assign(self, node: Node, state: int, number: float) -> None:
        self._numbers[node.state_keys[state]] = number

    def entries(self, network: Network) -> Iterator[tuple[Node, str, float]]:
        """The states that have a number other than 0."""
        for node in network.nodes if self._numbers else ():
            for place, state in enumerate(node.states):
                if number := self.number(node, place):
                    yield node, state, number

    def by_name(self, network: Network) -> dict[str, dict[str, float]]:
        """As `Posteriors.expectation` takes it."""
        named: dict[str, dict[str, float]] = {}
        for node, state, number in self.entries(network):
            named.setdefault(node.name, {})[state] = number
        return named
