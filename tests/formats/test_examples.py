"""The shipped examples are complete, legibly drawn, and true to their sources."""

import re
from itertools import combinations

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.formats.examples import EXAMPLES
from bnstudio.layout.sizes import node_size
from bnstudio.model.problems import problems
from tests.support import INPUTS, SHARED, needs_shared

each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)


@each_example
def test_example_is_described(example):
    project = bn.load_project(example.name)
    assert project.title == example.title
    assert project.description
    assert project.citation
    assert len({node.title for node in project.network.nodes} - {""}) == len(project.network)


@each_example
def test_example_has_no_problems(example):
    assert problems(bn.load(example.name)) == []


@each_example
def test_summary_counts_the_nodes(example):
    assert int(re.search(r"(\d+) nodes", example.summary)[1]) == len(bn.load(example.name))


@each_example
def test_every_node_has_a_place_of_its_own(example):
    project = bn.load_project(example.name)
    positions = project.diagram.positions
    assert set(positions) == set(project.network.by_id)
    for one, other in combinations(project.network.nodes, 2):
        apart = np.abs(np.subtract(positions[one.id], positions[other.id]))
        gaps = apart - np.add(node_size(one), node_size(other)) / 2
        assert gaps.max() >= 24, (one.name, other.name)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("sprinkler", INPUTS / "sprinkler.bif", id="sprinkler"),
        *(
            pytest.param(name, SHARED / "networks" / f"{name}.bif.gz", id=name, marks=needs_shared)
            for name in ("asia", "child", "alarm", "hepar2")
        ),
    ],
)
def test_tables_equal_those_of_the_source(name, source):
    shipped, original = bn.load(name), bn.load(source)
    assert shipped.names == original.names
    for node in original.names:
        assert shipped.states(node) == original.states(node)
        assert shipped.parents(node) == original.parents(node)
        np.testing.assert_array_equal(shipped.table(node), original.table(node))


@pytest.mark.parametrize(
    ("name", "node", "state", "findings"),
    [
        ("asia", "lung", "yes", {"dysp": "yes", "smoke": "yes", "xray": "yes"}),
        ("burglary", "Burglary", "yes", {"Call": "yes", "Radio": "yes"}),
        ("sprinkler", "Rain", "yes", {"Sprinkler": "yes"}),
        ("wisconsin", "diagnosis", "malignant", {"worst radius": 18, "worst texture": 30}),
        ("motif", "site", "binding", {f"base{k}": base for k, base in enumerate("TATAC", 1)}),
        ("child", "Disease", "PAIVS", {"LVHreport": "yes", "XrayReport": "Oligaemic"}),
        ("alarm", "LVFAILURE", "TRUE", {"BP": "LOW", "HISTORY": "TRUE"}),
        (
            "hepar2",
            "Cirrhosis",
            "decompensate",
            {"spiders": "present", "edema": "present", "spleen": "present"},
        ),
    ],
)
def test_description_quotes_the_right_beliefs(name, node, state, findings):
    project = bn.load_project(name)
    quoted = [float(number) for number in re.findall(r"([\d.]+)%", project.description)]
    for given in ({}, findings):
        assert round(100 * bn.infer(project.network, given, method="elimination")[node][state], 1) in quoted


@pytest.mark.parametrize(("name", "rows"), [("wisconsin", 569), ("motif", 2000)])
def test_an_example_is_learned_again_from_its_table(name, rows):
    project = bn.load_project(name)
    data = bn.read_table(recipe=project.recipe)
    assert data.rows == bn.read_table(name).rows == rows
    assert sorted(bn.learn(data, blanket=name == "wisconsin").arcs) == sorted(project.network.arcs)
