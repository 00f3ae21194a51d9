from dataclasses import replace

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.learning.parameters.fitting import FitOptions, fit_cases
from bnstudio.learning.parameters.mixture import with_hidden_class
from bnstudio.model.edits import confirm
from tests.learning.case_support import _, cases_of, drawn_cases, log_likelihood, pair
from tests.support import each_seed, seeded_network

SHARES = [0.2, 0.3, 0.5]


def mixture(seed):
    """The true network, the same nodes without their class, and cases in which the class is hidden."""
    rng, truth, apart = np.random.default_rng(seed), bn.NetworkBuilder(), bn.NetworkBuilder()
    for i in range(9):
        rows = [[0.9, 0.1] if (i + k) % 3 == 0 else [0.15, 0.85] for k in range(3)]
        truth.add(f"X{i}", ["yes", "no"], rows, parents=["Class"])
        apart.add(f"X{i}", ["yes", "no"], [[0.5, 0.5]])
    truth.add("Class", ["c0", "c1", "c2"], [SHARES])
    cases = drawn_cases(rng, truth.build(), 3000, 0.1)
    cases.codes[-1] = _
    return truth.build(), apart.build(), cases


def test_a_monotone_pattern_has_a_closed_form():
    """B is always known, so the estimate is its share in all rows times A's given B in the complete ones."""
    rows = [[0, 0]] * 3 + [[1, 0]] + [[0, 1]] + [[1, 1]] * 4 + [[_, 0]] * 6 + [[_, 1]]
    start = pair(a=[[0, 1]], b=[[0, 1], [0, 1]])
    result = fit_cases(start, cases_of(start, rows), FitOptions(prior=0, tolerance=1e-14))
    joint = result.network.table("A")[:, None] * result.network.table("B")
    np.testing.assert_allclose(
        joint, np.array([[3 / 4, 1 / 5], [1 / 4, 4 / 5]]) * [10 / 16, 6 / 16], atol=1e-6
    )
    assert result.converged and not result.notes


@each_seed(15)
def test_the_likelihood_never_falls_and_is_that_of_the_joint(seed):
    rng, network = seeded_network(seed, nodes=5)
    cases = drawn_cases(rng, network, 30, 0.4, seed % 2)
    cases.codes[seed % 5, :: 1 + seed % 2] = _
    options = FitOptions(prior=0, locked=network.names[: seed % 3], restarts=1, tolerance=1e-9, seed=seed)
    result = fit_cases(network, cases, replace(options, max_iterations=5000))
    assert all(np.diff(run).min() > -1e-9 for run in result.curves.runs)
    assert result.log_likelihood == pytest.approx(log_likelihood(result.network, cases), abs=1e-6)


@each_seed(5)
def test_the_posterior_never_falls_and_has_no_zeros(seed):
    rng, network = seeded_network(seed, nodes=4, fewest_states=2)
    cases, objectives = drawn_cases(rng, network, 20, 0.4), []
    for iterations in range(1, 6):
        learned = fit_cases(network, cases, FitOptions(prior=3, max_iterations=iterations)).network
        log_prior = sum(3 * np.log(learned.table(name)).mean() for name in learned.names)
        objectives.append(log_likelihood(learned, cases) + log_prior)
    assert np.isfinite(objectives).all() and np.diff(objectives).min() > -1e-9


@pytest.mark.parametrize("restarts", [0, None])
def test_a_mixture_is_recovered_from_the_symmetric_saddle(restarts):
    _truth, apart, cases = mixture(1)
    start = with_hidden_class(apart, "Class", 3)
    result = fit_cases(confirm(start, start.by_id), cases, FitOptions(restarts=restarts))
    order = np.argsort(result.network.table("Class"))
    np.testing.assert_allclose(result.network.table("Class")[order], SHARES, atol=0.03)
    np.testing.assert_allclose(result.network.table("X0")[order, 0], [0.9, 0.15, 0.15], atol=0.05)
    assert len(result.curves.runs) == (1 if restarts == 0 else 10)
    assert result.log_likelihood == pytest.approx(max(run[-1] for run in result.curves.runs), abs=0.1)


@each_seed(3)
def test_hidden_states_keep_the_meaning_that_they_were_given(seed):
    truth, _apart, cases = mixture(seed)
    learned = fit_cases(truth, cases, FitOptions(seed=seed)).network
    np.testing.assert_allclose(learned.table("Class"), SHARES, atol=0.04)


def test_the_seed_decides_and_the_watcher_sees_every_iteration():
    _truth, apart, cases = mixture(2)
    start, seen = with_hidden_class(apart, "Class", ["a", "b", "c"], apart.names), []
    options = FitOptions(restarts=1, max_iterations=3, seed=4)
    result = fit_cases(start, cases, options, watch=seen.append)
    assert [list(map(len, curves.runs)) for curves in seen] == [[1], [2], [3], [3, 1], [3, 2], [3, 3]]
    assert not result.converged and "had not converged after 3 iterations" in result.notes[-1]
    assert fit_cases(start, cases, options).network == result.network
    assert fit_cases(start, cases, replace(options, seed=5)).network != result.network


def test_progress_only_rises_and_cancel_stops():
    (truth, _apart, cases), progress, fractions = mixture(0), bn.Progress(), []
    fit_cases(truth, cases, FitOptions(restarts=2), progress, lambda _: fractions.append(progress.fraction))
    assert fractions == sorted(fractions) and 2 / 3 < fractions[-1] <= 1
    with pytest.raises(bn.Cancelled):
        fit_cases(truth, cases, progress=progress, watch=lambda _: progress.cancel())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("H", 1), "from 2 to"),
        (("H", 2, []), "one child"),
        (("A", 2), "already"),
        (("H", 2, ["C"]), "no node"),
    ],
)
def test_a_hidden_class_that_makes_no_sense(arguments, words):
    with pytest.raises(bn.Error, match=words):
        with_hidden_class(pair(), *arguments)
