"""The choices of `learn`, as people write them."""

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.data.dataset import dataset_of
from tests.learning.case_support import drawn_cases

DATA = dataset_of(drawn_cases(np.random.default_rng(0), bn.load("asia"), 500))
ARC = ("smoke", "lung")


@pytest.mark.parametrize(
    ("loose", "plain"),
    [
        ({"seed": np.int64(3), "max_parents": np.uint8(1)}, {"seed": 3, "max_parents": 1}),
        ({"prior": np.float32(2), "score": "bdeu"}, {"prior": 2, "score": "bdeu"}),
        ({"bootstrap": np.int8(3), "threshold": np.float32(1)}, {"bootstrap": 3, "threshold": 1}),
        ({"required": np.array([["XRAY", "Smoke"]])}, {"required": [("xray", "smoke")]}),
        ({"tiers": ["dysp", ["LUNG"]], "target": "Lung"}, {"tiers": [["dysp"], ["lung"]], "target": "lung"}),
        (dict.fromkeys(["seed", "required", "forbidden", "tiers", "ignore", "order", "arc_priors"]), {}),
    ],
)
def test_other_spellings_of_a_choice_mean_the_same(loose, plain):
    first, second = bn.learn_in_full(DATA, **loose), bn.learn_in_full(DATA, **plain)
    assert (first.network.arcs, first.score) == (second.network.arcs, second.score)


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"seed": -1}, "seed must be a whole number, 0 or more"),
        ({"method": "PC"}, "Did you mean “pc”"),
        ({"score": "BDeu"}, "Did you mean “bdeu”"),
        ({"prior": "1"}, "sample size must be a finite number"),
        ({"threshold": 0}, "above 0 and at most 1"),
        ({"arc_prior": 1}, "above 0 and below 1"),
        ({"arc_priors": [(*ARC, 0.3)]}, "as a mapping"),
        ({"required": ARC}, r"as \(parent, child\) pairs"),
        ({"required": [ARC], "forbidden": [("Smoke", "Lung")]}, "both required and forbidden"),
        ({"required": [ARC, ARC[::-1]]}, "form a cycle"),
        ({"required": [ARC], "tiers": ["lung", "smoke"]}, "earlier tier"),
        ({"required": [ARC], "max_parents": 0}, "1 required parent; the limit is 0"),
        ({"required": [ARC], "ignore": "lung"}, "No column that is learned from is called “lung”"),
        ({"required": [ARC], "method": "k2", "order": DATA.names[::-1]}, "goes against the order"),
        ({"method": "k2", "order": ["smoke"]}, "must name every node"),
        ({"order": DATA.names}, "Only K2"),
        ({"method": "tan"}, "needs an outcome"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(choices, words):
    with pytest.raises(bn.Error, match=words):
        bn.learn(DATA, **choices)
