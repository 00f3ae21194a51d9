"""The scores of a given graph, against closed forms and two other programs."""

import math
from itertools import permutations

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.data.dataset import dataset_of
from bnstudio.learning.structure.scores import TITLES
from tests.learning.case_support import _, cases_of, drawn_cases, pair
from tests.learning.graph_support import plain_score, related_table
from tests.support import SHARED, each_seed, needs_shared, seeded_network

FIT = 3 * math.log(3 / 4) + math.log(1 / 4) + 2 * math.log(2 / 3) + math.log(1 / 3)


def four_rows():
    return dataset_of(cases_of(pair(), [[0, 0], [0, 0], [0, 1], [1, 1]]))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("log-likelihood", FIT),
        ("aic", FIT - 3),
        ("bic", FIT - 1.5 * math.log(4)),
        # The Bayesian scores are the chance of each row in turn, given those before it.
        ("k2", math.log((1 / 2 * 2 / 3 * 3 / 4 * 1 / 5) * (1 / 2 * 2 / 3 * 1 / 4) * 1 / 2)),
        ("bdeu", math.log(1 / 4 * 1.25 / 2 * 0.25 / 3 * 0.25 / 4)),
    ],
)
def test_closed_forms(name, expected):
    assert bn.score(pair(), four_rows(), name) == pytest.approx(expected)


@each_seed(8)
def test_scores_follow_their_definitions_with_and_without_interventions(seed):
    rng, network = seeded_network(seed)
    cases = drawn_cases(rng, network, 60, interventions=seed % 2)
    for name in TITLES:
        families = ([*map(network.position, network.parents(n))] for n in network.names)
        expected = sum(plain_score(cases, v, parents, name, prior=2.5) for v, parents in enumerate(families))
        assert bn.score(network, dataset_of(cases), name, prior=2.5) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "method"),
    [("bic", "BIC"), ("log-likelihood", "Log2Likelihood"), ("bdeu", "BDeu"), ("k2", "K2")],
)
def test_scores_are_those_of_pyagrum(name, method, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    cases, path = related_table(1, 6, 500), tmp_path / "rows.csv"
    np.savetxt(path, cases.codes.T, "s%d", ",", header=",".join(n.name for n in cases.nodes), comments="")
    network, peer = bn.learn(path), pyagrum.BNLearner(str(path))
    getattr(peer, f"useScore{method}")()
    peer.useNoPrior()
    bits = sum(peer.score(node, list(network.parents(node))) for node in network.names)
    # pyAgrum looks up the gamma function in a coarse table.
    close = 1e-3 if name == "bdeu" else 1e-6
    assert bn.score(network, path, name) == pytest.approx(bits * math.log(2), rel=close)


@needs_shared
@pytest.mark.parametrize(
    ("name", "choices", "expected"),
    [
        ("log-likelihood", {}, -38723.10043233),
        ("aic", {}, -38901.10043233),
        ("bic", {}, -39487.98015903),
        ("k2", {}, -39263.34545842),
        ("bdeu", {}, -39323.88955325),
        ("bdeu", {"prior": 10}, -39183.51988798),
        ("bdeu", {"interventions": "INT"}, -34507.97967909),
        ("bdeu", {"interventions": "INT", "prior": 10}, -34400.1099705),
    ],
)
def test_scores_are_those_of_bnlearn(name, choices, expected):
    """The figures are from `score` of bnlearn 5.1, by Marco Scutari; with interventions, from its mbde."""
    data, truth = SHARED / "data/sachs_interventional.txt", bn.load(SHARED / "networks/sachs.bif.gz")
    others = set(permutations(truth.names, 2)) - set(truth.arcs)
    network = bn.learn(data, ignore="INT", required=truth.arcs, forbidden=others)
    assert bn.score(network, data, name, **choices) == pytest.approx(expected, abs=1e-6)


def test_with_gaps_the_likelihood_is_that_of_the_known_cells():
    rows = [[0, 0], [0, 0], [0, 1], [1, 1], [1, _], [1, _]]
    expected = 6 * math.log(1 / 2) + 2 * math.log(2 / 3) + math.log(1 / 3)
    assert bn.score(pair(), dataset_of(cases_of(pair(), rows)), "aic") == pytest.approx(
        expected - 3, abs=1e-4
    )


@pytest.mark.parametrize("name", ["bic", "bdeu", "k2"])
def test_a_learned_network_with_gaps_has_one_score_whatever_the_order_of_the_columns(name):
    data = dataset_of(related_table(2, 7, 120, missing=0.3).of_nodes([3, 6, 0, 5, 1, 4, 2]))
    learned = bn.learn_in_full(data, score=name)
    assert learned.score == pytest.approx(bn.score(learned.network, data, name), abs=1e-9)


def test_each_arc_adds_its_prior_log_odds():
    plain = bn.score(pair(), four_rows())
    assert bn.score(pair(), four_rows(), arc_prior=0.2) == pytest.approx(plain + math.log(1 / 4))
    priors = {("A", "B"): 0.9, ("B", "A"): 0.01}
    assert bn.score(pair(), four_rows(), arc_prior=0.2, arc_priors=priors) == pytest.approx(
        plain + math.log(9)
    )


def test_bdeu_is_right_up_to_its_largest_prior_and_refuses_more():
    assert bn.score(pair(), four_rows(), "bdeu", prior=1e6) == pytest.approx(4 * math.log(1 / 4), abs=1e-4)
    for prior, words in ((1e18, "at most 1,000,000"), (0, "above 0")):
        with pytest.raises(bn.Error, match=words):
            bn.score(pair(), four_rows(), "bdeu", prior=prior)
