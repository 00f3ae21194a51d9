"""The fit and predict commands as a user meets them."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import bnstudio as bn
from bnstudio.cli.commands import app
from bnstudio.data.reading import read_table
from bnstudio.inference import memory
from bnstudio.learning.parameters import density
from bnstudio.model.recipe_edits import set_missing
from tests.learning.case_support import drawn_cases, pair
from tests.support import grid


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bn.save(
        bn.Project(pair(), description="Two nodes").with_positions({0: (5, 6), 1: (70, 80)}), "pair.bnstudio"
    )
    bn.save(pair(b=[[1, 0], [1, 0]]), "strict.bnstudio")
    Path("gaps.csv").write_text("A,B\nyes,yes\nno,no\nno,no\n?,yes\n,yes\n")


def run(line):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout or "null"), result.stderr


def written(path):
    return list(csv.reader(Path(path).read_text().splitlines()))


def test_fit_uses_incomplete_rows_and_keeps_the_drawing():
    summary, _notes = run("fit pair.bnstudio gaps.csv -o out.bnstudio --prior 0 --json")
    before, after = bn.load_project("pair.bnstudio"), bn.load_project("out.bnstudio")
    assert after.network.table("A")[0] == pytest.approx(0.6, abs=1e-4)
    assert replace(after, network=before.network) == before
    assert (summary["rows"], summary["converged"]) == (5, True)
    assert summary["curve"][-1] == summary["log_likelihood"]


def test_fit_says_what_it_could_not_do():
    Path("other.csv").write_text("B,C\nyes,x\nno,y\nyes,x\n")
    summary, notes = run("fit strict.bnstudio other.csv -o out.bif --lock B --max-iterations 1 --json")
    assert (summary["rows"], summary["impossible_lines"], summary["converged"]) == (2, [3], False)
    for words in ("no node for “C”", "no column for “A”", "zero to case 2", "not converged", "cannot hold"):
        assert words in notes and any(words in sentence for sentence in summary["notes"])


def test_predict_writes_a_row_for_each_case_and_marks_the_impossible():
    summary, notes = run("predict strict.bnstudio gaps.csv -t A -o out.csv --json")
    heading, first, second, *others = written("out.csv")
    assert heading == ["line", "P(A=yes)", "P(A=no)", "most probable", "note"]
    assert (first, second) == (["2", "0.3", "0.7", "no", ""], ["3", "", "", "", "impossible findings"])
    assert len(others) == 3 and summary["impossible_lines"] == [3, 4]
    assert "2 cases impossible, the first in line 3" in notes


def test_predict_names_the_file_of_each_case_among_several():
    Path("more.csv").write_text("A,B\nunheard of,no\n")
    run("predict pair.bnstudio gaps.csv more.csv -t A -o out.csv")
    file, line, yes, *_ = written("out.csv")[-1]
    assert (file, line, float(yes)) == ("more.csv", "2", pytest.approx(0.03 / 0.59))


def test_both_replay_the_recipe_of_the_model():
    Path("coded.csv").write_text("A,B\nyes,yes\nno,no\nno,unknown\n")
    recipe = set_missing(read_table("gaps.csv").recipe, ["unknown"])
    bn.save(bn.Project(pair(), recipe=recipe), "coded.bnstudio")
    with pytest.raises(bn.FormatError, match="unknown"):
        run("fit pair.bnstudio coded.csv -o out.bnstudio")
    run("fit coded.bnstudio coded.csv -o out.bnstudio --prior 0")
    run("predict out.bnstudio coded.csv -t A -o out.csv")
    assert float(written("out.csv")[-1][1]) == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("predict pair.bnstudio gaps.csv -t A -o ./gaps.csv", "would replace"),
        ("predict pair.bnstudio gaps.csv -t A -o pair.bnstudio", "would replace"),
        ("predict pair.bnstudio gaps.csv -t C -o out.csv", "no node called"),
        ("fit pair.bnstudio gaps.csv -o gaps.csv", "would replace"),
        ("fit pair.bnstudio gaps.csv -o out.txt", "known format"),
        ("fit pair.bnstudio gaps.csv -o out.bif --prior -1", "sample size"),
    ],
)
def test_mistakes_are_refused_and_change_no_file(line, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(bn.Error, match=words):
        run(line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_monte_carlo_em_says_so_and_gives_no_likelihood():
    line = "fit pair.bnstudio gaps.csv -o out.bnstudio --prior 0 --monte-carlo always --samples 6"
    summary, notes = run(f"{line} --max-iterations 4 --json")
    assert (summary["log_likelihood"], summary["curve"], summary["converged"]) == (None, None, False)
    assert (summary["monte_carlo"]["rows"], summary["monte_carlo"]["samples"]) == (2, 24)
    assert "The tables are estimates" in notes and "not converged" in notes
    assert "5 cases by Monte Carlo EM." in run(line)[1]
    assert bn.load("out.bnstudio").table("A")[0] == pytest.approx(0.6, abs=0.01)


def test_structural_em_samples_where_it_must_and_gives_no_score(monkeypatch):
    network = grid(3)
    rows = drawn_cases(np.random.default_rng(0), network, 3000, 0.3).codes.T
    lines = [",".join(f"s{code}" if code < 2 else "" for code in row) for row in rows]
    Path("grid.csv").write_text("\n".join([",".join(network.names), *lines]))
    line = "learn grid.csv -o out.bnstudio --method structural-em --json"
    exact = run(line)[0]
    monkeypatch.setattr(density, "MOST_MEASURED", 30)
    sampled, notes = run(line)
    assert exact["score"] < 0 and exact["monte_carlo"] is None
    assert sampled["score"] is None and sampled["monte_carlo"]["rows"] > 0 and "Monte Carlo EM" in notes
    assert {*map(frozenset, sampled["arcs"])} == {*map(frozenset, exact["arcs"])}
    monkeypatch.setattr(memory, "_SETTING", "3e-7")
    with pytest.raises(bn.TooLarge, match="cannot be scored"):
        bn.score(network, "grid.csv")
