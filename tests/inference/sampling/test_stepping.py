"""The steps that a teacher shows are the sampler's own, and their numbers are the textbook's."""

from itertools import islice, pairwise, takewhile

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.inference.sampling.options import CHAINS, SAMPLERS
from tests.support import each_seed, full_joint, grid

FINDINGS = {"xray": "yes", "bronc": {"yes": 0.9, "no": 0.3}}


def steps_of(network, findings, method, samples, **options):
    steps = bn.sampling_steps(network, findings, method=method, options=bn.SamplingOptions(**options))
    return list(takewhile(lambda step: step.sample <= samples, steps))


def picked(network, step):
    return network.states(step.nodes[0])[np.searchsorted(np.cumsum(step.chances), step.random, "right")]


@pytest.mark.parametrize("textbook", [False, True])
@pytest.mark.parametrize("method", SAMPLERS)
def test_the_steps_add_up_to_what_infer_gives(asia, method, textbook):
    steps = steps_of(asia, FINDINGS, method, 120, seed=5, textbook=textbook)
    ends = list({step.sample: step for step in steps}.values())
    weights = [
        1 if method in CHAINS else step.accepted if method == "rejection" else step.weight for step in ends
    ]
    run = bn.infer(asia, FINDINGS, method=method, samples=120, seed=5, textbook=textbook, chains=1, burn_in=0)
    for name in asia.names:
        share = np.average([step.states.get(name) == "yes" for step in ends], weights=weights)
        assert share == pytest.approx(run[name]["yes"]) == ends[-1].estimates[name]["yes"]
    for step in steps:
        if step.kind in ("draw", "update"):
            assert step.states[step.nodes[0]] == picked(asia, step)


def test_likelihood_weighting_draws_from_the_tables_and_weighs_by_the_findings(asia):
    steps = steps_of(asia, FINDINGS, "likelihood-weighting", 20)
    for before, step in pairwise(steps):
        if step.kind == "verdict":
            assert step.weight == pytest.approx(before.weight)
        elif step.nodes == ("bronc",) and step.kind == "weigh":
            assert step.ratio == pytest.approx(FINDINGS["bronc"][step.states["bronc"]])
        else:
            assert list(step.given) == asia.parents(step.nodes[0])
            row = asia.table(step.nodes[0])[tuple(int(step.states[p] == "no") for p in step.given)]
            assert (step.chances or step.ratio) == pytest.approx(
                tuple(row) if step.chances else row[0], abs=1e-8
            )


@each_seed(8)
@pytest.mark.parametrize("method", CHAINS)
def test_a_chain_shows_the_true_conditional_and_ratio(problem, method, seed):
    network = problem(seed, nodes=6, zeros=0, density=0.5, fewest_states=2).network
    table = full_joint(network, {"N5": "s0"})
    steps = steps_of(network, {"N5": "s0"}, method, 6, textbook=True, seed=seed)
    assert [step.kind for step in steps] == ["start", *["update" if method == "gibbs" else "propose"] * 30]
    for before, step in pairwise(steps):
        [name], states = step.nodes, network.states(step.nodes[0])
        row = table[
            tuple(
                slice(None) if n == name else network.states(n).index(before.states[n]) for n in network.names
            )
        ]
        assert step.chances == pytest.approx(row / row.sum())
        children = [child for parent, child in network.arcs if parent == name]
        blanket = {*children, *(p for child in [name, *children] for p in network.parents(child))} - {name}
        assert (set(step.given), step.before) == (blanket, before.states[name])
        if step.kind == "propose":
            assert step.ratio == pytest.approx(
                row[states.index(step.proposed)] / row[states.index(step.before)]
            )
            assert step.accepted == (step.random < step.ratio)
            assert step.states[name] == (step.proposed if step.accepted else step.before)


def test_a_dense_network_shows_jumps_and_blocks():
    network, findings = grid(24, states=3), {"G23_23": "s0"}
    steps = list(
        islice(bn.sampling_steps(network, findings, method="gibbs", options=bn.SamplingOptions()), 700)
    )
    block = next(i for i, step in enumerate(steps) if step.kind == "block")
    changed = {name for name, state in steps[block].states.items() if steps[block - 1].states[name] != state}
    assert steps[1].kind == "jump"
    assert changed <= set(steps[block].nodes)
    assert len(steps[block].nodes) > 1
