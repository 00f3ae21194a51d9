"""Loopy belief propagation."""

import math

import numpy as np
import pytest

import bnstudio as bn
from tests.support import each_seed, full_joint, random_findings, summed_to


def polytree(rng):
    parents = {v: [] for v in range(9)}
    for v in range(1, 9):
        parent, child = rng.permutation([v, rng.integers(v)])
        parents[child].append(parent)
    sizes, builder = rng.integers(2, 4, 9), bn.NetworkBuilder()
    for v, above in parents.items():
        rows = rng.dirichlet(np.full(sizes[v], 0.3), int(np.prod(sizes[above])))
        builder.add(f"N{v}", list("abc"[: sizes[v]]), rows, parents=[f"N{p}" for p in above])
    return builder.build()


def textbook_beliefs(network, findings):
    """Sum-product on the factor graph, with all messages updated together."""
    families = {name: [*network.parents(name), name] for name in network.names}
    seen = {n: np.array([float(findings.get(n, s) == s) for s in network.states(n)]) for n in network.names}
    said = {(f, v): np.ones(len(seen[v])) for f, family in families.items() for v in family}

    def heard(v, apart_from=None):
        product = math.prod([seen[v], *(m for (f, u), m in said.items() if u == v and f != apart_from)])
        return product / product.sum()

    for _ in range(80):
        for f, v in said:
            family = families[f]
            others = [part for i, u in enumerate(family) if u != v for part in (heard(u, f), [i])]
            said[f, v] = np.einsum(network.table(f), list(range(len(family))), *others, [family.index(v)])
    return {name: heard(name) for name in network.names}


@each_seed(30)
def test_it_is_exact_on_a_polytree(seed):
    rng = np.random.default_rng(seed)
    network = polytree(rng)
    findings, do = random_findings(rng, network)
    table = full_joint(network, findings, do)
    estimates = bn.infer(network, findings, do=do, method="belief-propagation")
    assert (estimates.converged, estimates.is_exact, estimates.errors("N0")) == (True, False, None)
    assert estimates.log_evidence == pytest.approx(math.log(table.sum()) if findings else 0, abs=1e-7)
    for name in network.names:
        assert estimates.array(name) == pytest.approx(
            summed_to(network, table, [name]) / table.sum(), abs=1e-7
        )


@each_seed(6)
def test_on_loops_it_reaches_the_textbook_fixed_point(problem, seed):
    network = problem(seed, nodes=7, zeros=0, density=0.7, fewest_states=2).network
    findings = {"N6": "s0", "N5": "s1"}
    estimates = bn.infer(network, findings, method="belief-propagation", damping=0.2 * (seed % 4))
    assert estimates.converged
    for name, belief in textbook_beliefs(network, findings).items():
        assert estimates.array(name) == pytest.approx(belief, abs=1e-6)


def test_it_says_when_the_messages_swing_and_damping_settles_them():
    def converged(seed, damping):
        rng, builder, findings = np.random.default_rng(seed), bn.NetworkBuilder(), {}
        for a in range(6):
            builder.add(f"X{a}", ["0", "1"], rng.dirichlet([20, 20]))
            for b in range(a):
                rows = [[0.8, 0.2], [0.2, 0.8], [0.2, 0.8], [0.8, 0.2]]
                builder.add(f"Same{a}{b}", ["y", "n"], rows, parents=[f"X{a}", f"X{b}"])
                findings[f"Same{a}{b}"] = rng.choice(["y", "n"])
        estimates = bn.infer(builder.build(), findings, method="belief-propagation", damping=damping)
        assert estimates.converged or "still disagree" in estimates.doubts[0]
        return estimates.converged

    assert sum(converged(seed, 0) for seed in range(20)) < 5
    assert sum(converged(seed, 0.8) for seed in range(20)) > 15
