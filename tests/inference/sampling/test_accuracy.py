"""The samplers against full joint tables, closed forms and exact inference."""

import math

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.inference.sampling.options import APPROXIMATE, CHAINS, SAMPLERS
from tests.support import SHARED, each_seed, grid, needs_shared

# With no memory to spare, buckets are split and chains need their blocks, as on a dense network.
VARIANTS = [
    *((method, {}) for method in SAMPLERS),
    *((method, {"memory_limit": 1}) for method in ("importance", *CHAINS)),
    *((method, {"textbook": True}) for method in ("importance", *CHAINS)),
    ("gibbs", {"thin": 3, "chains": 2, "burn_in": 7}),
]


@pytest.mark.parametrize("zeros", [0, 0.3])
@pytest.mark.parametrize(("method", "options"), VARIANTS, ids=str)
def test_about_95_in_100_intervals_hold_the_exact_value(problem, method, options, zeros):
    held = []
    for seed in range(120):
        asked = problem(seed, nodes=8, zeros=zeros, density=0.5)
        if not asked.total:
            continue
        try:
            estimates = asked.infer(method, samples=4000, seed=seed, **options)
        except bn.NoSamples:
            continue
        beliefs, errors, exact = asked.flat(estimates.array), asked.flat(estimates.errors), asked.exact
        assert beliefs[errors == 0] == pytest.approx(exact[errors == 0])
        assert not beliefs[exact == 0].any()
        if estimates.converged:
            assert (abs(beliefs - exact) <= 5.5 * errors + 1e-12).all()
            held += (abs(beliefs - exact) <= 1.96 * errors)[(exact > 0.01) & (exact < 0.99)].tolist()
            if asked.findings and estimates.log_evidence_error is not None:
                slack = 5 * estimates.log_evidence_error + 1e-3
                assert estimates.log_evidence == pytest.approx(math.log(asked.total), abs=slack)
    assert len(held) > 500
    # A short, slow chain errs on the side of caution.
    assert 0.925 < np.mean(held) < (0.985 if options.get("textbook") else 0.975)


@pytest.mark.parametrize("method", APPROXIMATE)
def test_impossible_findings_are_named_as_exact_inference_names_them(problem, method):
    impossible = [asked for seed in range(150) if not (asked := problem(seed, nodes=8, zeros=0.4)).total]
    assert len(impossible) > 10
    for asked in impossible:
        with pytest.raises(bn.ImpossibleFindings) as exactly:
            asked.infer("exact")
        with pytest.raises(bn.ImpossibleFindings, match="impossible") as sampled:
            asked.infer(method, samples=10**12, memory_limit=1)
        assert len(sampled.value.conflict) == len(exactly.value.conflict)


@pytest.mark.parametrize("method", APPROXIMATE)
def test_a_conflict_round_a_loop_is_found_by_search(method):
    builder = bn.NetworkBuilder()
    for k in range(9):
        builder.add(f"X{k}", ["0", "1"], [0.5, 0.5])
        builder.add(
            f"Differ{k}", ["y", "n"], [[0, 1], [1, 0], [1, 0], [0, 1]], parents=[f"X{k}", f"X{(k + 1) % 9}"]
        )
    with pytest.raises(bn.ImpossibleFindings) as caught:
        bn.infer(builder.build(), {f"Differ{k}": "y" for k in range(9)}, method=method, memory_limit=1)
    assert len(caught.value.conflict) == 9


@pytest.mark.parametrize("method", ["importance", *CHAINS])
def test_a_rare_disease_is_found(rare_disease, method):
    ill, well = 1e-7 * 0.9**6, (1 - 1e-7) * 0.06**6
    estimates = bn.infer(*rare_disease, method=method)
    assert estimates.converged
    assert estimates["D"]["y"] == pytest.approx(ill / (ill + well), abs=0.01)
    assert estimates.log_evidence == pytest.approx(math.log(ill + well))


@pytest.mark.parametrize("method", ["likelihood-weighting", "importance", *CHAINS, "belief-propagation"])
def test_thousands_of_findings_do_not_underflow(method):
    builder = bn.NetworkBuilder().add("D", ["y", "n"], [0.3, 0.7])
    for k in range(1600):
        builder.add(f"S{k}", ["y", "n"], [[0.9, 0.1], [0.1, 0.9]], parents=["D"])
    findings = {f"S{k}": "y" if k < 800 else "n" for k in range(1600)}
    estimates = bn.infer(builder.build(), findings, method=method, samples=10_000)
    assert estimates["D"]["y"] == pytest.approx(0.3, abs=0.02)
    assert estimates.log_evidence == pytest.approx(800 * math.log(0.09))


@each_seed(40)
def test_a_proposal_that_locks_on_to_one_disease_does_not_hide_the_other(seed):
    rng, builder = np.random.default_rng(seed), bn.NetworkBuilder()
    for d in range(14):
        builder.add(f"D{d}", ["n", "y"], [1 - (prior := 10 ** rng.uniform(-4, -1.3)), prior])
    for s in range(30):
        causes, spared = rng.permutation(14)[:5], np.array(1 - 10 ** rng.uniform(-4, -2))
        for _ in causes:
            spared = np.multiply.outer(spared, [1, rng.uniform(0.05, 0.8)])
        builder.add(
            f"S{s}", ["n", "y"], np.stack([spared, 1 - spared], -1), parents=[f"D{d}" for d in causes]
        )
    network, findings = builder.build(), {f"S{s}": "ny"[int(rng.random() < 0.4)] for s in range(30)}
    exact = bn.infer(network, findings)
    estimates = bn.infer(network, findings, method="importance", samples=40_000, memory_limit=1)
    worst = max(
        (abs(estimates.array(d) - exact.array(d)) / estimates.errors(d)).max() for d in network.names[:14]
    )
    assert worst < 5 or not estimates.converged


def test_a_grid_too_dense_for_exact_inference_gets_one_answer_from_two_methods():
    network = grid(24, states=3)
    findings = {f"G23_{j}": "s0" for j in (11, 22, 23)}
    with pytest.raises(bn.TooLarge):
        bn.infer(network, findings)
    one, other = (bn.infer(network, findings, method=m, samples=12_000) for m in ("importance", "gibbs"))
    assert one.converged
    assert other.converged
    for name in set(network.names) - set(findings):
        assert (
            abs(one.array(name) - other.array(name)) < 5 * np.hypot(one.errors(name), other.errors(name))
        ).all()


@needs_shared
@pytest.mark.parametrize("name", ["alarm", "hailfinder", "pigs", "barley", "munin1"])
@pytest.mark.parametrize("method", ["importance", "gibbs"])
def test_standard_networks_are_within_their_error_or_say_not(name, method):
    network = bn.load(SHARED / "networks" / f"{name}.bif.gz")
    case = bn.simulate(network, 1, seed=1)
    leaves = [node.name for node in network.nodes if not network.children[node.id]][:8]
    findings = {leaf: case.column(leaf).text(0) for leaf in leaves}
    exact, estimates = bn.infer(network, findings), bn.infer(network, findings, method=method, samples=20_000)
    assert estimates.converged or method == "gibbs"
    for node in network.names if estimates.converged else ():
        assert (abs(estimates.array(node) - exact.array(node)) <= 5.5 * estimates.errors(node) + 1e-9).all()


@pytest.mark.parametrize("method", SAMPLERS)
def test_the_error_of_an_expected_cost_allows_for_its_parts_going_together(asia, method):
    cost, findings = {"lung": {"yes": 500}, "either": {"yes": 400, "no": -5}}, {"dysp": "yes"}
    pairs = bn.joint(asia, ["lung", "either"], findings)
    exact = sum(p * (500 * (a == "yes") + cost["either"][b]) for (a, b), p in pairs.items())
    assert bn.infer(asia, findings).expectation(cost) == (pytest.approx(exact), 0)
    runs = [bn.infer(asia, findings, method=method, samples=4000, seed=seed) for seed in range(150)]
    scores = [(mean - exact) / error for mean, error in (run.expectation(cost) for run in runs)]
    assert abs(np.mean(scores)) < 0.3
    assert 0.8 < np.std(scores) < 1.2
