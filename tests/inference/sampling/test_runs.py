"""Seeds, threads, pauses, limits and options."""

import time
import tracemalloc

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.inference.sampling import streams
from bnstudio.inference.sampling.options import APPROXIMATE, SAMPLERS

FINDINGS = {"HRBP": "HIGH", "BP": {"LOW", "NORMAL"}}


@pytest.fixture(scope="module")
def alarm():
    return bn.load("alarm")


def numbers(estimates):
    return np.concatenate([part(name) for name in estimates for part in (estimates.array, estimates.errors)])


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_seed_gives_the_same_result_on_any_number_of_threads(alarm, method):
    def run(**options):
        return bn.infer(alarm, FINDINGS, method=method, samples=30_001, memory_limit=1, **options)

    first = run(seed=3, threads=1)
    for threads in (2, 3, 8):
        again = run(seed=3, threads=threads)
        assert numbers(again).tolist() == numbers(first).tolist()
        assert (again.log_evidence, again.effective_samples) == (first.log_evidence, first.effective_samples)
    assert run(seed=4)["HR"] != first["HR"]
    assert run(seed=None)["HR"] != run(seed=None)["HR"]


@pytest.mark.parametrize("method", SAMPLERS)
def test_pauses_change_nothing_and_a_snapshot_stays_as_it_was(alarm, method):
    run = bn.start_sampling(alarm, FINDINGS, method=method, options=bn.SamplingOptions(samples=50_000))
    run.advance(samples=999, seconds=60)
    early = run.estimates()
    trace, before = early.trace("HR").copy(), numbers(early)
    for samples in (1000, 1001, 9000, 33_333, 10**6):
        run.advance(samples=samples, seconds=60)
        run.estimates()
    whole = bn.infer(alarm, FINDINGS, method=method, samples=50_000)
    assert (run.is_finished, run.fraction, run.samples) == (True, 1, 50_000)
    assert numbers(run.estimates()) == pytest.approx(numbers(whole), rel=1e-9)
    assert (run.estimates().trace("HR") == whole.trace("HR")).all()
    assert (early.trace("HR") == trace).all()
    assert (numbers(early) == before).all()


@pytest.mark.parametrize("method", SAMPLERS)
def test_a_run_for_a_precision_stops_soon_after_reaching_it(asia, method):
    estimates = bn.infer(asia, {"dysp": "yes"}, method=method, precision=0.005)
    assert estimates.converged
    assert 0.003 < 1.96 * estimates.largest_error <= 0.005
    assert (
        bn.infer(asia, {"dysp": "yes"}, method=method, precision=0.005, threads=1).samples
        == estimates.samples
    )
    assert "was asked for" in bn.infer(asia, method=method, precision=1e-200, samples=5000).doubts[0]


def test_a_run_for_a_time_lasts_that_long(alarm):
    started = time.perf_counter()
    estimates = bn.infer(alarm, FINDINGS, method="gibbs", seconds=0.2)
    assert 0.2 <= estimates.seconds <= time.perf_counter() - started
    assert bn.infer(alarm, FINDINGS, method="gibbs", seconds=0).samples > 0


@pytest.mark.parametrize("method", ["importance", "gibbs"])
def test_memory_does_not_grow_with_the_samples(asia, method):
    def peak(samples):
        tracemalloc.start()
        try:
            bn.infer(asia, {"dysp": "yes"}, method=method, samples=samples)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1_000_000) < 1.2 * peak(50_000)


def test_a_trace_is_thinned_evenly(asia, monkeypatch):
    thinned = bn.infer(asia, {"dysp": "yes"}, method="gibbs", samples=40_000)
    monkeypatch.setattr(streams, "LONGEST_TRACE", 10_000)
    whole = bn.infer(asia, {"dysp": "yes"}, method="gibbs", samples=40_000)
    assert (whole.trace("lung")[:, :: thinned.trace_step] == thinned.trace("lung")).all()
    assert (whole.trace("lung") == 0).mean() == pytest.approx(whole["lung"]["yes"])


def test_autocorrelation_is_that_of_a_known_chain():
    """Gibbs on two nodes that agree with probability p flips each with 2p(1 - p)."""
    pair = (
        bn.NetworkBuilder()
        .add("A", ["y", "n"], [0.5, 0.5])
        .add("B", ["y", "n"], [[0.9, 0.1], [0.1, 0.9]], parents=["A"])
    )
    estimates = bn.infer(pair.build(), method="gibbs", textbook=True, chains=16, samples=32_000)
    assert estimates.autocorrelation("A", "y", 4) == pytest.approx(0.64 ** np.arange(5), abs=0.03)


@pytest.mark.parametrize("method", APPROXIMATE)
def test_cancelling_targets_and_networks_with_nothing_to_draw(asia, method):
    progress = bn.Progress()
    progress.cancel()
    with pytest.raises(bn.Cancelled):
        bn.infer(asia, {"dysp": "yes"}, method=method, samples=10**12, progress=progress)
    some = bn.infer(asia, {"smoke": "yes"}, targets=["lung"], method=method)
    assert (list(some), some.is_exact) == (["lung"], False)
    assert some["lung"]["yes"] == pytest.approx(0.1, abs=0.01)
    known = bn.infer(asia, do=dict.fromkeys(asia.names, "no"), method=method, samples=1000)
    assert (known["tub"], known.log_evidence, known.converged) == ({"yes": 0, "no": 1}, 0, True)
    assert len(bn.infer(bn.NetworkBuilder().build(), method=method, samples=1000)) == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"samples": 0}, "number of samples"),
        ({"samples": 1.5}, "whole number"),
        ({"seconds": -1}, "time in seconds"),
        ({"precision": 5}, "precision"),
        ({"seed": -1}, "seed"),
        ({"chains": 1000}, "at most 64"),
        ({"thin": 0}, "thinning"),
        ({"damping": 1}, "below 1"),
        ({"method": "gibs"}, "Did you mean “gibbs”"),
        ({"sample": 10}, "Did you mean “samples”"),
    ],
)
def test_a_bad_option_is_named(asia, options, words):
    with pytest.raises(bn.QueryError, match=words):
        bn.infer(asia, **{"method": "gibbs"} | options)


def test_a_long_burn_in_can_be_paused(asia):
    run = bn.start_sampling(
        asia, method="gibbs", options=bn.SamplingOptions(burn_in=10**12, thin=np.uint8(3))
    )
    run.advance(seconds=0.01)
    assert (run.samples, run.is_finished) == (0, False)
    with pytest.raises(bn.NoSamples, match="yet"):
        run.estimates()
