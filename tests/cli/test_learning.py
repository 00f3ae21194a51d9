"""The learn, score and check commands as a user meets them."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import bnstudio as bn
from bnstudio.cli.commands import app
from tests.learning.graph_support import noisy_copy

LEARN = "learn rows.csv -o out.bnstudio"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """A chain from A to C, and noise under a name that looks like an arc."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(1)
    a, noise = rng.integers(2, size=(2, 400))
    b = noisy_copy(rng, a, 0.1)
    rows = np.array(["no", "yes"])[np.array([a, b, noisy_copy(rng, b, 0.1), noise]).T]
    np.savetxt("rows.csv", rows, "%s", ",", header="A,B,C,x->y", comments="")


def printed(line):
    result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def answer(line):
    return json.loads(printed(f"{line} --json"))


def test_learn_saves_the_network_that_it_reports_and_score_agrees():
    learned = answer(f"{LEARN} --score bdeu --prior 5 -t c")
    assert sorted(learned["arcs"]) == sorted(learned["undirected"]) == [["B", "A"], ["C", "B"]]
    assert learned["arcs"] == [list(arc) for arc in bn.load("out.bnstudio").arcs]
    scored = answer("score out.bnstudio rows.csv --score bdeu --prior 5")
    assert (scored["score"], scored["rows"]) == (pytest.approx(learned["score"]), learned["rows"])


def test_the_rules_are_obeyed_and_saved():
    arcs = answer(f"{LEARN} --require 'x->y->A' --forbid 'a → b' --tier B,A --tier C --max-parents 2")["arcs"]
    assert sorted(arcs) == [["B", "A"], ["B", "C"], ["x->y", "A"]]
    knowledge = bn.load_project("out.bnstudio").knowledge
    assert (knowledge.forbidden, knowledge.tiers) == ((("A", "B"),), (("B", "A"), ("C",)))


@pytest.mark.parametrize(
    ("options", "arcs"),
    [
        ("--method k2 --order C,B,A --ignore 'x->y'", [["B", "A"], ["C", "B"]]),
        ("--blanket -t A", [["A", "B"]]),
        ("--arc-prior 1e-200 --arc-prior 'C->B=0.5'", [["C", "B"]]),
        ("--method pc --alpha 1e-300", []),
    ],
)
def test_options_reach_the_search(options, arcs):
    assert sorted(answer(f"{LEARN} {options}")["arcs"]) == arcs


def test_the_bootstrap_gives_strengths():
    strengths = answer(f"{LEARN} --bootstrap 8")["strengths"]
    assert sorted(sorted(pair) for *pair, share in strengths if share == 1) == [["A", "B"], ["B", "C"]]
    text = printed(f"{LEARN} --bootstrap 8")
    assert all(
        words in text for words in ("1.00", "the data cannot tell", "4 nodes and 2 arcs from 400 rows")
    )


def test_check_names_the_independence_that_fails():
    answer(f"{LEARN} --method naive-bayes -t A")
    (failed,) = answer("check out.bnstudio rows.csv")["failed"]
    assert ({failed["first"], failed["second"]}, failed["given"]) == ({"B", "C"}, ["A"])
    assert "rejects 1 of 3 independences" in printed("check out.bnstudio rows.csv")


def test_score_says_what_it_means_with_missing_cells():
    answer(LEARN)
    Path("gaps.csv").write_text(Path("rows.csv").read_text() + "yes,?,no,no\n")
    assert any("approximate" in note for note in answer("score out.bnstudio gaps.csv --score k2")["notes"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--require A-", "is no arc"),
        ("--require 'A->Q'", "no column called “Q”"),
        ("--require 'A->B' --forbid 'A->B'", "both required and forbidden"),
        ("--arc-prior likely", "is no prior"),
        ("--method climbing", "The choices are"),
        ("--seed -1", "0 or more"),
        ("--blanket", "needs an outcome"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(options, words):
    with pytest.raises(bn.Error, match=words):
        printed(f"{LEARN} {options}")
    assert not Path("out.bnstudio").exists()
