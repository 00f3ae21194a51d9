"""Cases for the tests of tables and predictions, and each row's posterior from the full joint table."""

import numpy as np

import bnstudio as bn
from bnstudio.data.cases import Cases
from bnstudio.kernels.marks import MISSING
from tests.support import full_joint

_ = MISSING


def cases_of(network, rows, set_in=()):
    codes = np.array(rows, np.uint8).reshape(-1, len(network))
    return Cases(network.nodes, np.ascontiguousarray(codes.T), np.array(set_in, np.int16))


def drawn_cases(rng, network, count, missing=0.0, interventions=False):
    """Drawn one node at a time, so that it serves networks of any size."""
    rows, set_in = np.zeros((count, len(network)), np.uint8), np.full(count, -1)
    if interventions:
        set_in = np.where(rng.random(count) < 0.5, rng.integers(len(network), size=count), -1)
    for node in network.parents_first:
        v, size = network.position(node.name), len(node.states)
        given = tuple(rows[:, network.position(parent)] for parent in network.parents(node.name))
        chances = np.broadcast_to(network.table(node.name)[given], (count, size))
        rows[:, v] = np.where(
            set_in == v, rng.integers(size, size=count), rng.multinomial(1, chances).argmax(1)
        )
    rows[rng.random(rows.shape) < missing] = MISSING
    return cases_of(network, rows, set_in if interventions else ())


def row_joint(network, cases, row, ignoring=None):
    """The joint of all nodes and the row's findings. A node set to an unknown state takes each equally."""
    findings = {
        node.name: node.states[code]
        for node, code in zip(network.nodes, cases.codes[:, row], strict=True)
        if code != MISSING and node.name != ignoring
    }
    do = {}
    if len(cases.set_in) and cases.set_in[row] >= 0:
        node = network.nodes[cases.set_in[row]]
        do[node.name] = findings.pop(node.name, dict.fromkeys(node.states, 1 / len(node.states)))
    return full_joint(network, findings, do)


def log_likelihood(network, cases):
    return sum(np.log(row_joint(network, cases, row).sum()) for row in range(cases.rows))


def tug_of_war(findings):
    """A network and a row. The first half of the findings all but rule out a state of B, and the rest the
    other, so A and B end where they began."""
    builder = bn.NetworkBuilder()
    builder.add("A", ["a0", "a1"], [[0.3, 0.7]])
    builder.add("B", ["b0", "b1"], [[0.9, 0.1], [0.2, 0.8]], parents=["A"])
    for i in range(findings):
        builder.add(f"F{i}", ["f0", "f1"], [[0.999, 0.001], [0.001, 0.999]], parents=["B"])
    return builder.build(), [_, _, *[0] * (findings // 2), *[1] * (findings // 2)]


def pair(a=((0.3, 0.7),), b=((0.9, 0.1), (0.2, 0.8))):
    builder = bn.NetworkBuilder()
    builder.add("A", ["yes", "no"], a)
    builder.add("B", ["yes", "no"], b, parents=["A"])
    return builder.build()
