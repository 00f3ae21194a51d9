"""What holds for all ten searches: the expert's rules, missing cells, repeatability and Stop."""

import os
import subprocess
import sys

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.data.dataset import dataset_of
from bnstudio.kernels.marks import MISSING
from bnstudio.learning.structure import bootstrap
from bnstudio.learning.structure.options import CLASSIFIERS, METHODS, UNSCORED
from bnstudio.learning.structure.searcher import Searcher, Watch
from bnstudio.model.knowledge import Knowledge
from tests.learning.graph_support import arcs_in, found_on, is_acyclic, related_table, table_of

each_method = pytest.mark.parametrize("method", METHODS)
RULES = Knowledge(
    required=(("N0005", "N0001"), ("N0002", "N0006")),
    forbidden=(("N0000", "N0003"), ("N0003", "N0000"), ("N0004", "N0002")),
    tiers=(("N0005", "N0007"), ("N0000", "N0001"), ("N0004",)),
)
CHOICES = {"target": "N0000", "knowledge": RULES, "max_parents": 2}


def assert_obeys(found):
    arcs, tier = set(found.named(arcs_in(found.graph))), RULES.tier_of
    assert {arc for arc in RULES.required if set(arc) <= set(found.names)} <= arcs
    assert not arcs & set(RULES.forbidden)
    assert all(tier[a] <= tier[b] for a, b in arcs if a in tier and b in tier)
    assert is_acyclic(arcs) and max(map(len, found.graph)) <= 2


@each_method
@pytest.mark.parametrize("extra", [{}, {"bootstrap": 2}, {"blanket": True}])
def test_the_rules_hold_with_missing_cells_and_interventions(method, extra):
    cases = related_table(len(method), 8, 300, missing=0.15, interventions=True)
    cases.codes[6, 2:] = MISSING
    assert_obeys(found_on(cases, "aic", method=method, **CHOICES, **extra))


@each_method
def test_the_order_of_the_columns_makes_no_difference(method):
    cases = related_table(1, 7, 200, missing=0.1, interventions=True)
    cases = table_of([*cases.codes, cases.codes[0]], [*cases.sizes, cases.sizes[0]], cases.set_in)
    first, second = (
        bn.learn_in_full(dataset_of(cases.of_nodes(order)), method=method, target="N0002", seed=3)
        for order in (list(range(8)), [7, 3, 5, 0, 6, 2, 1, 4])
    )
    assert set(first.network.arcs) == set(second.network.arcs) != set()
    assert first.score == second.score


def test_hashing_makes_no_difference():
    program = """
from tests.learning.test_every_search import *
for method in METHODS:
    found = found_on(related_table(0, 8, 200), method=method, bootstrap=2, **CHOICES)
    print(found.graph, found.confidence, found.undirected)
"""
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", program],
            env=os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": os.pathsep.join(sys.path)},
            stdout=subprocess.PIPE,
        )
        for seed in "12"
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second and len(first.splitlines()) == len(METHODS)


def test_the_bootstrap_goes_by_its_seed_and_not_by_its_threads(monkeypatch):
    def confidence(threads, seed):
        monkeypatch.setattr(bootstrap.os, "cpu_count", lambda: threads)
        return found_on(related_table(0, 8, 200), bootstrap=12, seed=seed).confidence

    assert confidence(1, 0) == confidence(5, 0) != confidence(5, 1)


def test_a_higher_threshold_keeps_only_the_surer_arcs():
    found = found_on(related_table(0, 8, 200), bootstrap=20)
    for threshold in (0.5, 0.8, 1):
        sure = {frozenset(arc) for arc, (share, _) in found.confidence.items() if share >= threshold}
        assert set(map(frozenset, found.named(arcs_in(found.at_threshold(threshold).graph)))) == sure


@pytest.mark.parametrize("method", [m for m in METHODS if m not in ("chow-liu", *CLASSIFIERS)])
@pytest.mark.parametrize("missing", [0, 0.3])
def test_noise_gives_next_to_no_arcs(method, missing):
    rng = np.random.default_rng(0)
    sizes = rng.integers(2, 5, 12)
    codes = np.where(rng.random((12, 1000)) < missing, MISSING, rng.integers(sizes[:, None], size=(12, 1000)))
    assert len(arcs_in(found_on(table_of(codes, sizes), method=method).graph)) <= 2


@each_method
@pytest.mark.parametrize("extra", [{}, {"bootstrap": 3}, {"blanket": True}])
@pytest.mark.parametrize("steps", [0, 2, 9])
def test_stop_leaves_a_graph_that_obeys_the_rules(method, extra, steps, monkeypatch):
    progress, left = bn.Progress(), iter(range(steps, -(10**9), -1))

    def counting(step):
        def counted(*arguments, **named):
            if next(left) <= 0:
                progress.cancel()
            return step(*arguments, **named)

        return counted

    monkeypatch.setattr(Searcher, "_do", counting(Searcher._do))
    monkeypatch.setattr(Watch, "report", counting(Watch.report))
    found = found_on(
        related_table(2, 8, 100, missing=0.1), "bic", progress, method=method, **CHOICES, **extra
    )
    assert found.was_stopped == progress.cancelled
    assert_obeys(found)


@pytest.mark.parametrize("method", [m for m in METHODS if m not in UNSCORED])
@pytest.mark.parametrize("blanket", [False, True])
def test_stop_keeps_what_the_first_climb_found(method, blanket, monkeypatch):
    progress, climb = bn.Progress(), Searcher.climb
    monkeypatch.setattr(Searcher, "climb", lambda *arguments, **_: (climb(*arguments), progress.cancel()))
    cases = related_table(2, 8, 500, missing=0.1)
    found = found_on(cases, progress=progress, method=method, target="N0001", blanket=blanket)
    assert found.was_stopped and len(arcs_in(found.graph)) >= len(found.graph) / 2 >= 1


@each_method
def test_learn_raises_when_it_is_cancelled(method):
    progress, data = bn.Progress(), dataset_of(related_table(0, 4, 50))
    bn.learn(data)  # encodes the table, so that it is the search that meets the cancellation
    progress.cancel()
    with pytest.raises(bn.Cancelled):
        bn.learn(data, method=method, target=data.names[0], progress=progress)


@each_method
@pytest.mark.parametrize(
    "text", ["A x y x", "A,B x,u", "A,B x,u y,v", "A,B,C x,x,k y,y,k x,x,k", "A,B,C x,?,x ?,y,y y,?,? ?,x,x"]
)
def test_tiny_tables_give_a_network_with_a_finite_score(method, text, tmp_path):
    (tmp_path / "tiny.csv").write_text(text.replace(" ", "\n"))
    learned = bn.learn_in_full(bn.read_table(tmp_path / "tiny.csv", header=1), method=method, target="A")
    assert learned.rows == text.count(" ") and -np.inf < learned.score <= 0
    assert learned.network.names[0] == "A"
