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
        moves, blocks = planned(*arguments, **options)
        return moves._replace(jumps=False, spacing=1), blocks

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
