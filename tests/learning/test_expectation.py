import numpy as np
import pytest

import bnstudio as bn
from bnstudio.inference import memory
from bnstudio.learning.parameters import solver
from bnstudio.learning.parameters.expectation import completed, expected_counts
from tests.learning.case_support import _, cases_of, drawn_cases, log_likelihood, row_joint, tug_of_war
from tests.support import each_seed, grid, seeded_network, summed_to


def assert_counts_match_the_joint(network, cases):
    counts, total = expected_counts(network, cases)
    joints = np.array([row_joint(network, cases, row) for row in range(cases.rows)])
    for v, name in enumerate(network.names):
        used = joints[cases.set_in != v] if len(cases.set_in) else joints
        posterior = sum((joint / joint.sum() for joint in used), np.zeros(joints.shape[1:]))
        expected = summed_to(network, posterior, [*network.parents(name), name])
        np.testing.assert_allclose(counts[v], expected, atol=1e-10)
    assert total == pytest.approx(log_likelihood(network, cases))


@each_seed(40)
def test_counts_and_likelihood_match_the_joint(seed):
    rng, network = seeded_network(seed)
    missing = rng.choice([0, 0.2, 0.6, 0.95])
    assert_counts_match_the_joint(network, drawn_cases(rng, network, 12, missing, seed % 2))


def test_a_group_dense_enough_to_be_reordered():
    rng, network = seeded_network(3, nodes=7, most_states=7, fewest_states=5, density=0.6)
    assert_counts_match_the_joint(network, drawn_cases(rng, network, 4, 0.9))


def test_findings_that_pull_both_ways_past_the_range_of_floats():
    network, row = tug_of_war(400)
    counts, total = expected_counts(network, cases_of(network, [row]))
    np.testing.assert_allclose(counts[1], [[0.27, 0.03], [0.14, 0.56]])
    assert total == pytest.approx(200 * np.log(0.999 * 0.001))


@each_seed(8)
def test_draws_match_the_joint_posterior(seed):
    rng, network = seeded_network(seed, nodes=5, most_states=3, density=0.6)
    cases, copies = drawn_cases(rng, network, 4, 0.7, seed % 2), 20_000
    drawn = completed(network, cases, copies, seed)
    assert drawn.set_in.tolist() == cases.set_in.tolist() * copies
    for row in range(cases.rows):
        joint = row_joint(network, cases, row)
        shares = np.zeros(joint.shape)
        np.add.at(shares, tuple(drawn.codes[:, row :: cases.rows]), 1 / copies)
        assert not shares[joint == 0].any()
        np.testing.assert_allclose(shares, joint / joint.sum(), atol=0.015)


def test_draws_survive_underflow():
    network, row = tug_of_war(400)
    drawn = completed(network, cases_of(network, [row]), 5000, 1)
    assert np.mean((drawn.codes[0] == 1) & (drawn.codes[1] == 1)) == pytest.approx(0.56, abs=0.03)


def test_results_depend_on_the_seed_and_not_on_the_threads(monkeypatch):
    network = grid(4)
    cases, results = drawn_cases(np.random.default_rng(0), network, 9000, 0.4), []
    for threads in (1, 3):
        monkeypatch.setattr(solver, "THREADS", threads)
        counts, total = expected_counts(network, cases)
        results.append(([c.tolist() for c in counts], total, completed(network, cases, 2, 5).codes.tobytes()))
    assert results[0] == results[1]
    assert results[0][2] != completed(network, cases, 2, 6).codes.tobytes()
    assert all(table.sum() == pytest.approx(9000) for table in counts)


def test_impossible_rows_are_named():
    asia = bn.load("asia")
    rows = np.full((3, len(asia)), _)
    rows[1, [asia.position("lung"), asia.position("either")]] = 0, 1
    for work in (expected_counts, lambda *given: completed(*given, 1, 0)):
        with pytest.raises(bn.ImpossibleFindings, match="case 2"):
            work(asia, cases_of(asia, rows))


def test_a_row_gets_more_memory_up_to_the_limit(monkeypatch):
    network = grid(7)
    cases = cases_of(network, [[0] * 49, [_] * 48 + [0]])
    monkeypatch.setattr(solver, "ALWAYS_ALLOWED", 100)
    corner = expected_counts(network, cases)[0][0] - [1, 0]
    np.testing.assert_allclose(corner, bn.infer(network, {"G6_6": "s0"}).array("G0_0"))
    monkeypatch.setattr(memory, "_SETTING", "1e-6")
    with pytest.raises(bn.TooLarge, match=r"case 2 .* limit is 1 kB"):
        expected_counts(network, cases)


def test_exact_counts_refuse_a_hopeless_row():
    network = grid(32, states=4)
    with pytest.raises(bn.TooLarge, match="more than"):
        expected_counts(network, cases_of(network, [[_] * 1023 + [0]]))
