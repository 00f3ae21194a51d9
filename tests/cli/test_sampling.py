"""The approximate methods and simulate, as a user of the commands meets them."""

import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bnstudio as bn
from bnstudio.cli.commands import app
from bnstudio.inference.sampling.options import APPROXIMATE

LUNG = 0.6212527966776288
ASK = "query asia -e xray=yes -e dysp=yes -t lung"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


@pytest.mark.parametrize("method", APPROXIMATE)
def test_each_method_answers_in_json_and_in_a_table(method):
    answer = json.loads(run(f"{ASK} --method {method} --samples 200000 --seed 1 --json").stdout)
    assert (answer["converged"], answer["exact"], list(answer["posteriors"])) == (True, False, ["lung"])
    assert answer["posteriors"]["lung"]["yes"] == pytest.approx(LUNG, abs=0.015)
    assert answer["log_evidence"] == pytest.approx(-2.6497, abs=0.04)
    table = run(f"{ASK} --method {method}").stdout
    assert f"Approximate, by {method}" in table
    assert "Exact" not in table
    assert ("standard error" in table) == (method != "belief-propagation") == bool(answer["standard_errors"])


def test_the_options_reach_the_sampler():
    line = f"{ASK} --method gibbs --samples 600 --chains 3 --burn-in 9 --thin 2 --seed 4 --json"
    options = {"samples": 600, "chains": 3, "burn_in": 9, "thin": 2, "seed": 4}
    same = bn.infer(bn.load("asia"), {"xray": "yes", "dysp": "yes"}, method="gibbs", **options)
    assert json.loads(run(line).stdout)["posteriors"]["lung"] == same["lung"]
    precise = json.loads(run(f"{ASK} --method importance --precision 0.002 --seconds 50 --json").stdout)
    assert 0.0005 < precise["standard_errors"]["lung"]["yes"] <= 0.002 / 1.96
    damped = [
        json.loads(run(f"{ASK} --method belief-propagation --damping {d} --json").stdout) for d in (0, 0.9)
    ]
    assert damped[0]["iterations"] < damped[1]["iterations"]


def test_a_trapped_chain_is_flagged_everywhere():
    result = run(f"{ASK} --method gibbs --textbook")
    assert "NOT converged" in result.stdout
    assert "stuck in different states" in result.stderr
    answer = json.loads(run(f"{ASK} --method gibbs --textbook --json").stdout)
    assert (answer["converged"], answer["r_hat"]) == (False, None)


def test_a_score_may_be_on_nodes_that_are_not_shown():
    line = "query asia -e smoke=yes -t xray --score lung=500,0 --score bronc=10,-10 --json"
    exact, sampled = (json.loads(run(line + more).stdout) for more in ("", " --method importance"))
    assert list(exact["posteriors"]) == ["xray"]
    assert exact["expectation"] == {"mean": pytest.approx(52), "error": 0}
    assert sampled["expectation"]["mean"] == pytest.approx(52, abs=4 * sampled["expectation"]["error"])


def test_annealing_is_not_called_exact():
    exact, found = (
        json.loads(run(f"most-probable asia -e dysp=yes --json {m}").stdout)
        for m in ("", "--method annealing")
    )
    assert (found["states"], found["exact"], exact["exact"]) == (exact["states"], False, True)
    assert "Not proven best" in run("most-probable asia --method annealing").stdout


def test_simulate_names_its_seed_and_repeats_with_it():
    line = "simulate asia -n 2000 -e smoke=yes --do lung=yes --missing 0.2"
    seed = json.loads(run(f"{line} -o one.csv --json").stdout)["seed"]
    assert f"seed {seed}" in run(f"{line} -o two.csv --seed {seed}").stderr
    assert Path("one.csv").read_bytes() == Path("two.csv").read_bytes()
    rows = list(csv.DictReader(Path("one.csv").read_text().splitlines()))
    assert {row[name] for row in rows for name in ("smoke", "lung", "either")} == {"yes", ""}
    assert sum(not row["tub"] for row in rows) == pytest.approx(400, abs=80)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate model.bif -n 5 -o model.bif", "is an input"),
        ("simulate asia -n 5 -o model.bnstudio", "CSV"),
        ("simulate asia -n 5 -o out.xlsx", "CSV"),
        ("simulate asia -n 5 -e lung=yes -e either=no -o out.csv", "impossible together"),
        ("simulate asia -n 0 -o out.csv", "number of cases"),
        (f"{ASK} --joint --method gibbs", "only computed exactly"),
        (f"{ASK} --score lung=1", "2 numbers"),
        (f"{ASK} --score lung=nan,1", "finite"),
        ("most-probable asia --method gibbs", "annealing"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(line, words):
    for name in ("model.bif", "model.bnstudio"):
        bn.save(bn.load("asia"), name)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(bn.Error, match=words):
        run(line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
