"""The command line as a user meets it."""

import json
import math
import os
import signal
import subprocess
import sys
from typing import NamedTuple

import pytest

import bnstudio as bn
from bnstudio import cli
from tests.support import AWKWARD, INPUTS, full_joint, summed_to

ASIA = bn.load("asia")
COMMAND = [sys.executable, "-m", "bnstudio"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Calls the entry point in this process, where a traceback would fail the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["bnstudio", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        code, (out, err) = ending.value.code, capsys.readouterr()
        return Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code, out, err)

    return run


def save_lone_nodes(nodes):
    builder = bn.NetworkBuilder()
    for name, states in nodes.items():
        builder.add(name, states, [1 / len(states)] * len(states))
    bn.save(builder.build(), "odd.bnstudio")


@pytest.mark.parametrize("method", ["exact", "elimination"])
@pytest.mark.parametrize(
    ("options", "findings", "do"),
    [
        ([], {}, {}),
        (["-e", "xray=yes", "--evidence", "smoke = no"], {"xray": "yes", "smoke": "no"}, {}),
        (["-e", "xray!=yes"], {"xray": "no"}, {}),
        (["--likelihood", "xray=0.9,0.3"], {"xray": {"yes": 0.9, "no": 0.3}}, {}),
        (["--likelihood", "xray=2, 1"] * 2, {"xray": {"yes": 4, "no": 1}}, {}),
        (["--do", "lung=yes", "-e", "dysp=no"], {"dysp": "no"}, {"lung": "yes"}),
    ],
)
def test_answers_agree_with_the_joint_table(run, options, findings, do, method):
    table, options = full_joint(ASIA, findings, do), [*options, "--method", method, "--json"]
    answer = run("query", "asia", *options).json
    assert answer["log_evidence"] == pytest.approx(math.log(table.sum()))
    table /= table.sum()
    assert list(answer["posteriors"]) == ASIA.names
    for name, belief in answer["posteriors"].items():
        assert [belief["yes"], belief["no"]] == pytest.approx(summed_to(ASIA, table, [name]))

    pair = summed_to(ASIA, table, ["bronc", "smoke"])
    targeted = run("query", "asia", "-t", "bronc", "--target", "smoke", "--joint", *options).json
    assert list(targeted["posteriors"]) == targeted["joint"]["nodes"] == ["bronc", "smoke"]
    assert [row[-1] for row in targeted["joint"]["rows"]] == pytest.approx(pair.ravel())

    for targets, among in (([], table), (["-t", "bronc", "-t", "smoke"], pair)):
        best = run("most-probable", "asia", *targets, *options).json
        chosen = tuple(ASIA.states(name).index(state) for name, state in best["states"].items())
        assert (best["probability"], among[chosen]) == pytest.approx((among.max(), among.max()))


def test_the_readable_table(run):
    assert run("query", "asia", "-e", "smoke=yes", "-t", "lung").out.splitlines() == [
        "node  state  probability",
        "----  -----  -----------",
        "lung  yes    0.1",
        "      no     0.9",
        "",
        "Exact. Probability of the findings: 50.0 %.",
    ]
    assert (
        "lung  no\n\nProbability given the findings: 94.5 %."
        in run("most-probable", "asia", "-t", "lung").out
    )


def test_likelihoods_may_be_of_any_size(run):
    outcome = run("query", "asia", "--likelihood", "xray=1e300,1e300", "--likelihood", "dysp=1e300,1e300")
    assert outcome.out.endswith("likelihood: 1381.55.\n")


def test_any_name_can_be_a_node_or_a_state(run):
    for name in [*AWKWARD, "a=b=c", "a!=b", "1,2"]:
        save_lone_nodes({name: ["other", name], "x": ["y", "z"]})
        for option, text, expected in (
            ("-e", f"={name}", 1),
            ("-e", f"!={name}", 0),
            ("--do", f"={name}", 1),
            ("--likelihood", "=1,3", 0.75),
        ):
            answer = run("query", "odd.bnstudio", option, name + text, "-t", name, "--json").json
            assert answer["posteriors"][name][name] == pytest.approx(expected)


def test_a_finding_with_two_readings_is_refused_with_both_spellings(run):
    save_lone_nodes({"a": ["yes", "no"], "a!": ["yes", "no"]})
    assert "Write “a != yes” or “a! = yes”" in run("query", "odd.bnstudio", "-e", "a!=yes").err
    beliefs = run("query", "odd.bnstudio", "-e", "a != yes", "-e", "a! = yes", "--json").json["posteriors"]
    assert (beliefs["a"]["no"], beliefs["a!"]["yes"]) == (1, 1)


def test_names_are_printed_as_plain_text_in_straight_columns(run):
    save_lone_nodes({"[bold]x[/]": ["名前"], "\x1b[2J": ["[/oops]"]})
    assert run("query", "odd.bnstudio").out.splitlines()[2:4] == [
        "[bold]x[/]  名前     1",
        "\\x1b[2J     [/oops]  1",
    ]
    assert "“\\x1b[2J” has no state “[red]”" in run("query", "odd.bnstudio", "-e", "\x1b[2J=[red]").err


def test_convert_there_and_back(run):
    assert "cannot hold the notes" in run("convert", "sprinkler", "s.bif.gz").err
    assert run("convert", "s.bif.gz", "s.bnstudio", "--json").json == {
        "file": "s.bnstudio",
        "nodes": 4,
        "left_out": [],
    }
    assert bn.load("s.bnstudio") == bn.load("sprinkler")


def test_convert_replaces_a_newer_file_only_by_force(run, tmp_path):
    (tmp_path / "new.bnstudio").write_text('{"format": "bnstudio", "version": 99}')
    assert "give --force" in run("convert", "asia", "new.bnstudio").err
    assert run("convert", "asia", "new.bnstudio", "--force").status == 0
    assert bn.load("new.bnstudio") == ASIA


def test_a_file_wins_over_an_example_and_a_folder_does_not(run, tmp_path):
    (tmp_path / "asia").mkdir()
    (tmp_path / "alarm").touch()
    assert run("query", "asia").status == 0
    assert "known format" in run("query", "alarm").err


def test_an_empty_network(run):
    bn.save(bn.Network(), "empty.bnstudio")
    assert run("query", "empty.bnstudio", "--json").json["posteriors"] == {}
    assert run("most-probable", "empty.bnstudio", "--json").json["probability"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("query absent.bif", "Cannot open absent.bif"),
        ("query asai", "no file or example called asai. Did you mean “asia”?"),
        ("query cases.csv", "The formats are .bnstudio and .bif"),
        ("query @bad_sum.bif", "bad_sum.bif, line 7"),
        ("query @cut_off.bif", "cut_off.bif, line"),
        ("query @cycle.bif", "cycle.bif, line"),
        ("query @version_1.bnstudio", "unfinished: “Cause”"),
        ("query asia -e smoke", "“smoke” has no equals sign"),
        ("query asia -e smok=yes", "Did you mean “smoke”?"),
        ("query asia -e smoke=Yes", "“smoke” has no state “Yes”. Its states are “yes” and “no”"),
        ("query asia -e smoke=4.2", "no state “4.2”"),
        ("query asia -e smoke=yes -e smoke=no", "impossible together: smoke=yes and smoke=no"),
        ("query asia -e lung=yes -e xray=no -e either=no", "lung = yes and either = no"),
        ("query asia --likelihood xray=0,9,0,3", "2 numbers between commas, for yes and no"),
        ("query asia --likelihood xray=-1,1", "“yes” in “xray” is -1"),
        ("query asia --likelihood xray=0,0", "xray with every state ruled out"),
        ("query asia --do smoke!=yes", "sets “smoke” to one state"),
        ("query asia --do smoke=maybe", "no state “maybe”"),
        ("query asia --do smoke=yes -e smoke=yes", "both a finding and an intervention"),
        ("query asia -t nobody", "no node called “nobody”"),
        ("query asia --joint", "give each with -t"),
        ("query asia --method exat", "Did you mean “exact”?"),
        ("most-probable asia -e lung=yes -e either=no", "impossible together"),
        ("convert asia absent/out.bif", "Cannot save absent"),
        ("convert asia out.txt", "out.txt does not end in a known format"),
        ("convert asia", "Missing argument"),
        ("query asia --evidnce a=b", "--evidence"),
        ("qurey asia", "No such command"),
    ],
)
def test_a_mistake_gives_one_message_and_no_result(run, line, message):
    outcome = run(*(INPUTS / word[1:] if word[0] == "@" else word for word in line.split()))
    assert (outcome.status > 0, outcome.out, outcome.err.count("Error:")) == (True, "", 1)
    assert message in outcome.err


def test_help_waits_for_neither_numpy_nor_qt():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert all(command in done.stdout for command in cli._COMMANDS)
    assert "numpy" not in done.stderr
    assert "PySide6" not in done.stderr


def test_a_terminal_that_cannot_show_a_name(run):
    save_lone_nodes({"名": ["x"]})
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"\\u540d" in subprocess.check_output([*COMMAND, "query", "odd.bnstudio"], env=environment)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "query", "asia"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "Error: Cannot write the result to standard output: No space left on device.\n"
