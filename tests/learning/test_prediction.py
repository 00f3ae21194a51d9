import numpy as np
import pytest

import bnstudio as bn
from bnstudio.learning import prediction
from bnstudio.learning.prediction import predict, predict_cases
from bnstudio.model.recipe_edits import label_values
from tests.learning.case_support import _, cases_of, drawn_cases, pair, row_joint, tug_of_war
from tests.support import SHARED, each_seed, needs_shared, seeded_network, summed_to


@pytest.mark.parametrize("most_cells", [prediction._MOST_CELLS, 9], ids=["row kernel", "clique tree"])
@each_seed(40)
def test_beliefs_match_the_joint(seed, most_cells, monkeypatch):
    monkeypatch.setattr(prediction, "_MOST_CELLS", most_cells)
    rng, network = seeded_network(seed)
    cases = drawn_cases(rng, network, 12, rng.choice([0, 0.3, 0.8]), seed % 2)
    # Cells that the network did not draw make some rows impossible.
    spoiled = rng.random(cases.codes.shape) < 0.1
    cases.codes[spoiled] = rng.integers(cases.sizes[:, None], size=spoiled.shape)[spoiled]
    target = network.names[rng.integers(len(network))]
    weights = np.array(
        [summed_to(network, row_joint(network, cases, r, target), [target]) for r in range(12)]
    )
    with np.errstate(invalid="ignore"):
        expected = weights / weights.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(predict_cases(network, cases, target), expected, atol=1e-12)


def test_findings_that_are_impossible_far_from_the_target():
    asia = bn.load("asia")
    rows = np.full((2, len(asia)), _)
    rows[:, asia.position("tub")] = 0
    rows[:, asia.position("either")] = 1, 0
    beliefs = predict_cases(asia, cases_of(asia, rows), "asia")
    assert np.isnan(beliefs[0]).all()
    assert beliefs[1, 0] == pytest.approx(0.01 * 0.05 / (0.01 * 0.05 + 0.99 * 0.01))


def test_hundreds_of_findings_do_not_underflow():
    network, row = tug_of_war(600)
    np.testing.assert_allclose(predict_cases(network, cases_of(network, [row]), "B"), [[0.41, 0.59]])


@needs_shared
@pytest.mark.parametrize(("name", "missing"), [("alarm", 0.3), ("andes", 0.7), ("pigs", 0.9)])
def test_standard_networks_agree_with_single_queries(name, missing):
    network = bn.load(SHARED / "networks" / f"{name}.bif.gz")
    cases = drawn_cases(np.random.default_rng(1), network, 400, missing)
    target = max(network.nodes, key=lambda node: len(network.children[node.id]))
    beliefs = predict_cases(network, cases, target.name)
    for row in range(0, cases.rows, 21):
        cells = zip(network.nodes, cases.codes[:, row], strict=True)
        findings = {node.name: node.states[code] for node, code in cells if code != _ and node is not target}
        expected = bn.infer(network, findings, targets=[target.name]).array(target.name)
        np.testing.assert_allclose(beliefs[row], expected, atol=1e-9)


def test_no_rows_an_unknown_target_and_cancelling():
    asia, progress = bn.load("asia"), bn.Progress()
    assert predict_cases(asia, cases_of(asia, []), "lung").shape == (0, 2)
    with pytest.raises(bn.QueryError, match="Did you mean “lung”"):
        predict_cases(asia, cases_of(asia, []), "lungs")
    progress.cancel()
    with pytest.raises(bn.Cancelled):
        predict_cases(asia, cases_of(asia, [[_] * 8]), "lung", progress)


def test_predict_takes_a_table_and_never_reads_the_targets_column(tmp_path):
    (path := tmp_path / "cases.csv").write_text("B,A\nyes,no\n?,unheard of\n")
    np.testing.assert_allclose(predict(pair(), path, "A"), [[0.27 / 0.41, 0.14 / 0.41], [0.3, 0.7]])


def test_a_project_brings_its_recipe(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b\n" + "0,x\n1,y\n2,y\n" * 9)
    data = bn.read_table(path)
    data = data.with_recipe(label_values(data.recipe, "a", ["1", "2"], "ill"))
    project = bn.learn_in_full(data).project
    assert np.array_equal(bn.predict(project, path, "b"), bn.predict(project.network, data, "b"))
    assert bn.fit(project, path) == project.network
    assert bn.score(project, path) == bn.score(project.network, data)
    with pytest.raises(bn.QueryError, match="first argument"):
        bn.fit(data, project)
