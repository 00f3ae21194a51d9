import numpy as np
import pytest

import bnstudio as bn
from tests.support import full_joint, random_findings, seeded_network, summed_to


class Problem:
    """A random network with findings of every kind, and the answer from its full joint table."""

    def __init__(self, seed, **options):
        rng, self.network = seeded_network(seed, **options)
        self.findings, self.do = random_findings(rng, self.network)
        self.table = full_joint(self.network, self.findings, self.do)
        self.total = self.table.sum()

    @property
    def exact(self):
        return self.flat(lambda name: summed_to(self.network, self.table, [name])) / self.total

    def flat(self, of_node):
        return np.concatenate([of_node(name) for name in self.network.names])

    def infer(self, method, **options):
        return bn.infer(self.network, self.findings, do=self.do, method=method, **options)


@pytest.fixture(scope="session")
def problem():
    return Problem


@pytest.fixture(scope="session")
def asia():
    return bn.load("asia")


@pytest.fixture(scope="session")
def parity():
    """C says whether A and B differ, so given C neither can change alone."""
    return (
        bn.NetworkBuilder()
        .add("A", ["y", "n"], [0.3, 0.7])
        .add("B", ["y", "n"], [0.6, 0.4])
        .add("C", ["y", "n"], [[0, 1], [1, 0], [1, 0], [0, 1]], parents=["A", "B"])
        .add("Again", ["y", "n"], [[0, 1], [1, 0], [1, 0], [0, 1]], parents=["A", "B"])
        .build()
    )


@pytest.fixture(scope="session")
def rare_disease():
    builder = bn.NetworkBuilder().add("D", ["y", "n"], [1e-7, 1 - 1e-7])
    for k in range(6):
        builder.add(f"S{k}", ["y", "n"], [[0.9, 0.1], [0.06, 0.94]], parents=["D"])
    return builder.build(), {f"S{k}": "y" for k in range(6)}
