"""Simulated cases against the full joint table."""

import csv

import numpy as np
import pytest
from scipy.stats import chi2

import bnstudio as bn
from bnstudio import simulation
from bnstudio.inference import memory
from bnstudio.kernels.marks import MISSING
from bnstudio.simulation import simulate_cases
from tests.support import each_seed, full_joint, grid, random_findings, seeded_network


def assert_drawn_from(table, codes):
    seen = np.bincount(np.ravel_multi_index(codes, table.shape), minlength=table.size)
    expected = table.ravel() * codes.shape[1] / table.sum()
    assert not seen[expected == 0].any()
    common = expected > 10
    statistic = ((seen - expected)[common] ** 2 / expected[common]).sum()
    assert chi2.sf(statistic, common.sum()) > 1e-5


@each_seed(40)
@pytest.mark.parametrize("by_rejection", [False, True])
def test_cases_follow_the_joint_distribution_given_any_findings(seed, by_rejection, monkeypatch):
    rng, network = seeded_network(seed, nodes=6, density=0.7)
    findings, do = random_findings(rng, network)
    table = full_joint(network, findings, do)
    monkeypatch.setattr(memory, "_SETTING", "1e-9" if by_rejection else None)
    if table.any():
        assert_drawn_from(table, simulate_cases(network, 20_000, findings, do=do, seed=seed).codes)
    else:
        with pytest.raises(bn.ImpossibleFindings, match="Retract"):
            bn.simulate(network, 10, findings, do=do)


def test_the_random_numbers_of_nodes_and_of_nearby_cases_are_unrelated():
    builder = bn.NetworkBuilder()
    for v in range(4):
        builder.add(f"U{v}", list(map(str, range(16))), np.full(16, 1 / 16))
    codes = simulate_cases(builder.build(), 2**22, seed=1).codes
    assert_drawn_from(np.ones((16,) * 4), codes)
    for gap in (1, 2, 16, 128, 256):
        assert_drawn_from(np.ones((16,) * 4), codes[0].reshape(-1, 4, gap).transpose(1, 0, 2).reshape(4, -1))


def test_cells_are_removed_at_random_and_the_rest_stay():
    asia = bn.load("asia")
    whole, holed = (simulate_cases(asia, 50_000, missing=share, seed=2).codes for share in (0, 0.25))
    lost = holed == MISSING
    assert (holed == whole)[~lost].all()
    assert_drawn_from(
        np.einsum("a,b,c,d->abcd", *[[0.75, 0.25]] * 3, [0.5, 0.5]), np.vstack([lost[:3], whole[2]])
    )


def test_a_seed_gives_the_same_cases_in_memory_in_a_file_and_on_any_threads(tmp_path, monkeypatch):
    monkeypatch.setattr(simulation, "_CELLS_AT_A_TIME", 10_000)
    network, findings = bn.load("alarm"), {"HRBP": "LOW"}
    data = bn.simulate(network, 3001, findings, missing=0.1, seed=7)
    monkeypatch.setattr(simulation, "THREADS", 3)
    bn.simulate_to_file(network, 3001, tmp_path / "cases.csv", findings, missing=0.1, seed=7)
    with open(tmp_path / "cases.csv", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading == data.names == network.names
    assert rows == [[column.text(row) for column in data.columns] for row in range(3001)]
    assert not np.array_equal(simulate_cases(network, 9).codes, simulate_cases(network, 9).codes)


@pytest.mark.parametrize(
    "states",
    [
        ["NA", "None", "?"],
        ["1", "01", "1.0"],
        ["a", "A", "b"],
        ["=1+1", "a,b", 'q"q'],
        ["-", "≥7.5", "<2"],
        ["3", "2", "1"],
        ["-ve", "+ve", "++"],
    ],
    ids=str,
)
def test_cases_with_awkward_states_give_their_network_back(states, tmp_path):
    builder = bn.NetworkBuilder().add("X", states, [0.2, 0.3, 0.5])
    network = builder.add("Y", ["y", "n"], [[0.9, 0.1], [0.5, 0.5], [0.1, 0.9]], parents=["X"]).build()
    bn.simulate_to_file(network, 20_000, tmp_path / "cases.csv", seed=1)
    for data in (bn.simulate(network, 20_000, seed=1), tmp_path / "cases.csv"):
        fitted = bn.fit(network, data)
        assert fitted.table("X") == pytest.approx(network.table("X"), abs=0.02)
        assert fitted.table("Y") == pytest.approx(network.table("Y"), abs=0.02)


def test_what_cannot_be_drawn_is_refused_quickly():
    asia, dense = bn.load("asia"), grid(24, states=3)
    with pytest.raises(bn.TooLarge, match="straight to a file"):
        bn.simulate(asia, 10**13)
    with pytest.raises(bn.TooLarge, match="cannot be drawn exactly"):
        bn.simulate(dense, 10, {f"G{i}_{j}": "s0" for k in range(24) for i, j in ((23, k), (k, 23))})
    with pytest.raises(bn.QueryError, match="A fifth is"):
        bn.simulate(asia, 10, missing=20)
    with pytest.raises(bn.QueryError, match="number of cases"):
        bn.simulate(asia, 0)
