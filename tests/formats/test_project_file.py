"""The project file keeps everything exactly, and explains what it refuses."""

import difflib
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnstudio as bn
from bnstudio.formats import files, project_file
from bnstudio.model import edits
from bnstudio.model.node import Node
from bnstudio.model.project import Diagram, Note
from bnstudio.model.table import Table
from tests.support import AWKWARD, INPUTS

FROZEN = INPUTS / "version_1.bnstudio"
texts = st.text(min_size=1) | st.sampled_from(AWKWARD)
points = st.tuples(st.floats(-1e7, 1e7), st.floats(-1e7, 1e7))


def through_bytes(project, name):
    path = INPUTS / name  # only its suffix is used
    return files.parse(path, files.serialise(project, path))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(texts, st.lists(texts, min_size=1, max_size=4, unique=True), texts, points)
@pytest.mark.parametrize("name", ["model.bnstudio", "model.bif"])
def test_any_text_and_position_survives(name, node_name, states, text, point):
    node = Node(0, node_name, tuple(states), (), Table(np.eye(len(states))[0]), text, text + text)
    project = bn.Project(bn.Network([node]), Diagram({0: point}), text, node_name, states[0])
    assert through_bytes(project, name) == project


def test_every_float_survives_to_the_bit():
    bits = np.random.default_rng(0).integers(0, np.float64(1).view(np.int64), 20_000, endpoint=True)
    numbers = np.concatenate([bits.view(np.float64), [0.0, -0.0, 5e-324, 1 - 2**-53, 1.0]])
    node = Node(0, "A", tuple(map(str, range(len(numbers)))), (), Table(numbers, np.array(1e300 / 3)))
    table = through_bytes(bn.Project(bn.Network([node])), "model.bnstudio").network.node("A").definition
    assert table.probabilities.tobytes() == numbers.tobytes()
    assert table.cases == 1e300 / 3


def test_version_1_opens_whole():
    rows = [[0.1, 0.9], [1 / 3, 2 / 3], [5e-324, 1], [0, 1], [0.25, 0.75], [0.5, 0.5]]
    table = Table(np.reshape(rows, (2, 3, 2)), np.array([10, 3, 0, 0, 2.5, 0]))
    nodes = [
        Node(
            7,
            'pH "arterial"',
            ("<7.5", "≥7.5"),
            (3, 0),
            table,
            "Acidité",
            "A child, listed before its parents.",
        ),
        Node(0, "Cause", ("a", "b", "c"), (), Table(np.full(3, 0.2), needs_checking=True)),
        Node(3, "名前", ("yes", "no")),
    ]
    notes = {0: Note("", (0, 300)), 4: Note("Two\nlines 😀", (10, 400), "#ffcc00")}
    assert bn.load_project(FROZEN) == bn.Project(
        bn.Network(nodes),
        Diagram({7: (-120.5, 0.1), 0: (0, 0)}, {7: "#3b82d6"}, notes),
        "Every field of version 1",
        "Never edit this file.\nEvery later BN Studio must open it whole.",
        "Invented for the tests.",
    )


def test_saving_an_unchanged_project_changes_no_byte():
    assert project_file.write(bn.load_project(FROZEN)) == FROZEN.read_text("utf-8")


def test_one_changed_row_is_one_line_of_a_diff():
    before = bn.load_project("asia")
    lung = before.network.node("lung")
    table = Table(np.array([[0.25, 0.75], lung.definition.rows[1]]))
    after = before.with_network(edits.set_definition(before.network, lung.id, table))
    lines = difflib.ndiff(*(project_file.write(project).splitlines() for project in (before, after)))
    assert [line[1:].strip() for line in lines if line[0] in "+-"] == ["[0.1, 0.9],", "[0.25, 0.75],"]


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("version", 3, "newer BN Studio .format version 3"),
        ("version", 0, "not a BN Studio project"),
        ("format", "other", "not a BN Studio project"),
        ("findings", {}, "unknown field `findings`"),
        ("nodes 1 name", "名前", "Two nodes are called “名前”"),
        ("nodes 1 id", 3, "“名前” has the same id"),
        ("nodes 1 id", 2**31, r"nodes\[1\].id"),
        ("nodes 2 states", [], "“名前”|“pH"),
        ("nodes 2 states", ["a", "a"], "“名前” cannot have two states"),
        ("nodes 2 parents", ["Nobody"], "“名前” has an unknown parent, “Nobody”"),
        ("nodes 2 parents", ['pH "arterial"'], "cycle: .*名前"),
        ("nodes 1 position", [1e300, 0], "“Cause”.*from the origin"),
        ("nodes 1 colour", "red", "“Cause”.*not a colour"),
        ("nodes 1 table rows", [[0.5, 0.5]], "“Cause” needs 1 row of 3 numbers"),
        ("nodes 1 table rows", [[0.5, 0.5, 1.5]], "“Cause”.*from 0 to 1"),
        ("nodes 1 table rows", [[0.5, 0.5, None]], r"nodes\[1\].table.rows\[0\]\[2\]"),
        ("nodes 1 table cases", [], "“Cause” needs one number of cases"),
        ("nodes 1 table cases", [-1], "“Cause”.*not negative"),
        ("notes 0 id", 4, "Two notes have the id 4"),
        ("notes 1 colour", "#12", "note with id 4.*not a colour"),
    ],
)
def test_a_wrong_field_is_named(tmp_path, place, value, message):
    part = whole = json.loads(FROZEN.read_bytes())
    *steps, key = place.split()
    for step in steps:
        part = part[int(step) if step.isdigit() else step]
    part[key] = value
    (path := tmp_path / "wrong.bnstudio").write_text(json.dumps(whole))
    with pytest.raises(bn.FormatError, match=f"wrong.bnstudio: .*({message})"):
        bn.load(path)


def test_a_merge_conflict_is_reported_with_its_line():
    lines = FROZEN.read_text("utf-8").splitlines()
    lines.insert(20, "<<<<<<< HEAD")
    with pytest.raises(bn.FormatError, match="line 21: The file is damaged"):
        project_file.read("\n".join(lines))


def test_a_file_cut_off_anywhere_is_refused():
    content = FROZEN.read_bytes().rstrip()
    for end in range(0, len(content), 7):
        with pytest.raises(bn.FormatError):
            files.parse(FROZEN, content[:end])
