"""What queries return."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Real
from typing import NamedTuple

import numpy as np

from bnstudio.errors import QueryError
from bnstudio.inference.lower import lower
from bnstudio.kernels.marks import Floats
from bnstudio.model.network import Network
from bnstudio.wording import quoted


class Expectation(NamedTuple):
    mean: float
    error: float | None  # its standard error, where the method has one


class Posteriors(Mapping[str, dict[str, float]]):
    """Each target's distribution given the findings: name → state → probability.

    `log_evidence` is the natural logarithm of the probability of the findings.
    """

    __slots__ = ("_beliefs", "_starts", "_targets", "log_evidence", "network")

    is_exact = True

    def __init__(self, network: Network, targets: Mapping[str, int], beliefs: Floats, log_evidence: float):
        self.network, self._targets, self._beliefs = network, targets, beliefs
        self.log_evidence, self._starts = log_evidence, lower(network).state_starts

    def array(self, name: str) -> Floats:
        """A node's probabilities, in the order of its states."""
        return self._beliefs[self._states_of(name)]

    def _states_of(self, name: str) -> slice:
        if name not in self._targets:
            raise NotATarget(self.network, name)
        v = self._targets[name]
        return slice(self._starts[v], self._starts[v + 1])

    def expectation(self, score: Mapping[str, Mapping[str, float]]) -> Expectation:
        """Of the sum of the numbers that `score` gives to states of targets. Other states count 0."""
        if not isinstance(score, Mapping) or not all(isinstance(part, Mapping) for part in score.values()):
            raise QueryError('Give a score as a mapping, such as {"lung": {"yes": 5000}}.')
        numbers = np.zeros(self._starts[-1])
        for name, part in score.items():
            of_node, node = numbers[self._states_of(name)], self.network.node(name)
            for state, number in part.items():
                if not isinstance(number, Real) or not abs(float(number)) <= 1e300:
                    raise QueryError(
                        f"The score of {quoted(f'{name} = {state}')} must be a finite number, within ±1e300."
                    )
                of_node[node.state_for(state)] = number
        return Expectation(float(numbers @ self._beliefs[: len(numbers)]), self._error_of(numbers))

    def _error_of(self, score: Floats) -> float | None:
        return 0.0

    def __getitem__(self, name: str) -> dict[str, float]:
        probabilities = self.array(name).tolist()
        return dict(zip(self.network.nodes[self._targets[name]].states, probabilities, strict=False))

    def __iter__(self) -> Iterator[str]:
        return iter(self._targets)

    def __len__(self) -> int:
        return len(self._targets)

    def __repr__(self) -> str:
        return f"<Posteriors of {len(self)} nodes, log_evidence={self.log_evidence:.6g}>"


class NotATarget(QueryError, KeyError):
    """Also a KeyError, so that `in` and `get` work as on any mapping."""

    def __init__(self, network: Network, name: str) -> None:
        why = "was not among the targets" if name in network.positions else "is not in the network"
        super().__init__(f"{quoted(str(name))} {why}.")

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, eq=False)
class Joint(Mapping[tuple[str, ...], float]):
    """The joint distribution of several nodes: a tuple of their states → probability."""

    names: Sequence[str]
    states: Sequence[tuple[str, ...]]
    probabilities: Floats  # an axis for each name
    log_evidence: float

    def __getitem__(self, key: tuple[str, ...]) -> float:
        try:
            index = tuple(states.index(state) for states, state in zip(self.states, key, strict=True))
        except ValueError:
            raise KeyError(key) from None
        return float(self.probabilities[index])

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return product(*self.states)

    def __len__(self) -> int:
        return self.probabilities.size


@dataclass(frozen=True)
class Explanation:
    """The most probable states, and their probability given the findings.

    Unless `is_exact`, better states may exist, and the probability is an estimate.
    """

    states: dict[str, str]
    log_probability: float
    is_exact: bool = True
    log_probability_error: float | None = 0.0  # its standard error, where that is known

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)
