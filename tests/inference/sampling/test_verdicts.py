"""When a run may say that it has converged."""

import numpy as np
import pytest
from arviz_stats.base import array_stats

import bnstudio as bn
from bnstudio.inference.sampling.options import CHAINS, SAMPLERS
from bnstudio.inference.sampling.streams import LONGEST_TRACE
from tests.support import each_seed


@each_seed(24)
def test_the_diagnostics_agree_with_arviz_on_the_trace(problem, seed):
    asked = problem(seed, nodes=7, zeros=0, density=0.7, fewest_states=2)
    chains, samples = (2, 3, 4)[seed % 3], (60, 1001, 5000, 40_000)[seed % 4]
    estimates = asked.infer(CHAINS[seed % 2], textbook=seed % 5 > 0, chains=chains, samples=samples)
    compared = []
    for name in asked.network.names:
        trace = estimates.trace(name)
        assert len(trace) == chains
        assert trace.shape[1] == -(-estimates.samples // (chains * estimates.trace_step)) <= LONGEST_TRACE
        series = [(trace == state).astype(float) for state in np.unique(trace)]
        if len(series) > 1:
            with np.errstate(all="ignore"):
                r_hat = max(array_stats.rhat(each, method="rank") for each in series)
                effective = min(array_stats.ess(each, method="bulk") for each in series)
            assert max(estimates.diagnostics(name)[0], 1) == pytest.approx(max(r_hat, 1))
            assert estimates.diagnostics(name)[1] == pytest.approx(effective)
            compared.append(effective)
    assert estimates.effective_samples == pytest.approx(min(compared))


@pytest.mark.parametrize("method", CHAINS)
def test_the_textbook_chain_is_trapped_and_says_so_and_the_default_is_not(parity, method):
    trapped = bn.infer(parity, {"C": "y"}, method=method, textbook=True)
    assert not trapped.converged
    assert "stuck in different states" in trapped.doubts[0]
    free = bn.infer(parity, {"C": "y"}, method=method)
    assert free["A"]["y"] == pytest.approx(0.12 / (0.12 + 0.42), abs=0.01)
    # "Again" never moves, but only a proof shows that the finding fixes it.
    assert free["Again"]["y"] == 1
    assert free.converged


def test_one_trapped_chain_agrees_with_itself_and_is_still_no_pass(parity):
    estimates = bn.infer(parity, {"C": "y"}, method="gibbs", textbook=True, chains=1)
    assert estimates.r_hat == 1
    assert "never moved" in estimates.doubts[0]


@pytest.mark.parametrize("method", CHAINS)
def test_blocks_cross_between_modes_without_any_jump(method, monkeypatch):
    from bnstudio.inference.sampling import samplers

    def without_jumps(*arguments, planned=samplers.mixed_moves, **options):
        moves, blocks, cost = planned(*arguments, **options)
        return moves._replace(jumps=False, spacing=1), blocks, cost

    monkeypatch.setattr(samplers, "mixed_moves", without_jumps)
    asia, findings = bn.load("asia"), {"xray": "yes", "dysp": "yes"}
    estimates = bn.infer(asia, findings, method=method, memory_limit=1, samples=20_000)
    assert estimates.converged
    assert estimates.jump_acceptance is None
    assert estimates["either"]["yes"] == pytest.approx(bn.infer(asia, findings)["either"]["yes"], abs=0.015)


@pytest.mark.parametrize("method", SAMPLERS)
@pytest.mark.parametrize("samples", [1, 5, 20, 390])
def test_few_samples_are_not_convergence(asia, method, samples):
    estimates = bn.infer(asia, {"xray": {"yes": 1, "no": 0.99}}, method=method, samples=samples, chains=8)
    assert not estimates.converged
    assert np.isfinite(estimates.errors("lung")).all()
    assert estimates.errors("lung").all()


def test_independent_samplers_need_400_effective_samples(asia):
    assert bn.infer(asia, method="rejection", samples=400).converged
    assert not bn.infer(asia, method="rejection", samples=399).converged
    estimates = bn.infer(asia, {"asia": "yes"}, method="rejection", samples=20_000)
    assert estimates.effective_samples == estimates.acceptance * 20_000 == pytest.approx(200, rel=0.25)
    assert not estimates.converged


def test_even_weights_that_missed_a_rare_cause_are_no_pass(rare_disease):
    estimates = bn.infer(*rare_disease, method="likelihood-weighting")
    assert estimates["D"]["y"] == 0
    assert estimates.effective_samples == pytest.approx(100_000)
    assert "only 46.7 %" in estimates.doubts[0]


def test_rare_findings_are_not_called_impossible(rare_disease):
    with pytest.raises(bn.NoSamples, match=r"None of 100,000 samples .* possible but rare"):
        bn.infer(*rare_disease, method="rejection")


def test_a_state_that_was_never_drawn_has_an_error_and_an_impossible_one_has_none(asia):
    estimates = bn.infer(asia, {"lung": "yes"}, method="importance", samples=8, seed=1)
    assert estimates["asia"]["yes"] == 0
    assert estimates.errors("asia")[0] > 0.1
    assert estimates.errors("either").tolist() == [0, 0]


@each_seed(4)
def test_a_missed_cause_is_caught_even_where_the_findings_probability_looks_right(seed):
    network = (
        bn.NetworkBuilder()
        .add("Cause", ["n", "y"], [1 - 1e-7, 1e-7])
        .add("Alarm", ["n", "y"], [[1 - 6e-7, 6e-7], [0, 1]], parents=["Cause"])
        .add("B", ["n", "y"], [0.994, 0.006])
        .add("Copy", ["n", "y"], np.eye(2), parents=["B"])
        .build()
    )
    estimates = bn.infer(network, {"Alarm": "y", "Copy": "y"}, method="likelihood-weighting", seed=seed)
    assert estimates["Cause"]["y"] == 0
    assert "missed" in estimates.doubts[0]


@each_seed(4)
def test_a_chain_that_moves_within_one_mode_is_no_pass(seed):
    builder = bn.NetworkBuilder().add("X", list("abcd"), [0.05, 0.05, 0.45, 0.45])
    builder.add("Y", list("abcd"), np.kron(np.eye(2), np.full((2, 2), 0.5)), parents=["X"])
    estimates = bn.infer(builder.build(), method="gibbs", textbook=True, chains=1, seed=seed)
    assert estimates.r_hat < 1.01
    assert "a check by importance sampling" in estimates.doubts[0]


@pytest.mark.parametrize("method", ["importance", "gibbs"])
def test_a_state_that_only_a_needle_in_a_haystack_supports_is_not_passed_over(method):
    """With the switch on, all checks are even for 1 in 2^100 sets of bits; with it off, 1 time in 2^147."""
    rng, builder = np.random.default_rng(0), bn.NetworkBuilder().add("Switch", ["on", "a", "b"], [1 / 3] * 3)
    rows = np.tile([0.6, 0.4], (48, 1))
    rows[:16] = np.eye(2)[np.indices([2] * 4).sum(0).ravel() % 2]
    for k in range(100):
        builder.add(f"B{k}", ["0", "1"], [0.5, 0.5])
    for k in range(200):
        builder.add(
            f"C{k}", ["even", "odd"], rows, parents=["Switch", *(f"B{b}" for b in rng.permutation(100)[:4])]
        )
    findings = {f"C{k}": "even" for k in range(200)}
    estimates = bn.infer(builder.build(), findings, method=method, samples=8000, memory_limit=5e6)
    assert "No sample had “Switch = on”" in estimates.doubts[0]


@pytest.mark.parametrize("memory_limit", [None, 1])
def test_many_nodes_that_only_a_proof_fixes_do_not_spoil_a_chain(memory_limit):
    builder, count = bn.NetworkBuilder(), 30 if memory_limit else 500
    for k in range(count):
        builder.add(f"X{k}", ["0", "1"], [0.5, 0.5]).add(f"Copy{k}", ["0", "1"], np.eye(2), parents=[f"X{k}"])
        builder.add(f"Differ{k}", ["0", "1"], np.eye(2)[[0, 1, 1, 0]], parents=[f"X{k}", f"Copy{k}"])
        builder.add(f"Seen{k}", ["0", "1"], [[0.6, 0.4], [0.3, 0.7]], parents=[f"Differ{k}"])
    findings = {f"Seen{k}": "0" for k in range(count)}
    assert bn.infer(
        builder.build(), findings, method="gibbs", samples=8000, memory_limit=memory_limit
    ).converged


@pytest.mark.parametrize(
    "options", [{"method": "gibbs", "textbook": True}, {"method": "rejection", "samples": 300}]
)
def test_the_score_of_one_state_has_that_states_error(asia, options):
    estimates = bn.infer(asia, {"xray": "yes"}, **options)
    for name in ("lung", "asia"):
        assert estimates.expectation({name: {"yes": 1e200}}).error == pytest.approx(
            1e200 * estimates.errors(name)[0]
        )
