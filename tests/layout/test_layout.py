"""Automatic layout, and the commands that arrange nodes."""

import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.document.document import Document
from bnstudio.layout.align import ACROSS, DOWN, align, distribute, free_spot
from bnstudio.layout.layered import placed, tidied
from bnstudio.layout.pills import arrange_pills, bends, pills_as_drawn, squeezed
from bnstudio.layout.sizes import boxes, node_size, pill_size
from bnstudio.layout.spreading import spread_out
from bnstudio.model import edits, project_edits
from tests.support import SHARED, each_seed, grid, needs_shared, seeded_network


def assert_apart(project, gap=20):
    assert project.diagram.positions.keys() >= project.network.by_id.keys()
    centres, sizes = map(np.array, zip(*boxes(project), strict=True))
    gaps = (np.abs(centres[:, None] - centres) - (sizes[:, None] + sizes) / 2).max(axis=2)
    np.fill_diagonal(gaps, np.inf)
    assert gaps.min() >= gap


def assert_tidy(network):
    project = placed(bn.Project(network))
    assert_apart(project)
    at = project.diagram.positions
    assert all(at[parent][1] < at[node.id][1] for node in network.nodes for parent in node.parents)
    return np.ptp(list(at.values()), axis=0)


def shaped(count, parents_of):
    builder = bn.NetworkBuilder()
    for i in range(count):
        builder.add(str(i), ["yes", "no"], parents=[str(parent) for parent in parents_of(i)])
    return builder.build()


@each_seed(30)
def test_no_overlaps_and_causes_above_effects(seed):
    assert_tidy(seeded_network(seed, nodes=seed + 1, most_states=6, awkward=True, density=2 / (seed + 2))[1])


@pytest.mark.parametrize(
    ("count", "parents_of"),
    [(100, lambda i: []), (200, lambda i: [0] if i else []), (60, lambda i: [i - 1] if i % 2 else [])],
    ids=["lone nodes", "star", "pairs"],
)
def test_many_nodes_on_one_level_still_fit_a_screen(count, parents_of):
    width, height = assert_tidy(shaped(count, parents_of))
    assert 0.5 < width / height < 4


@pytest.mark.timeout(20)
@pytest.mark.parametrize("network", [lambda: grid(33), lambda: shaped(40, range)], ids=["grid", "complete"])
def test_large_and_dense_networks(network):
    assert_tidy(network())


@pytest.mark.timeout(20)
@pytest.mark.parametrize("causes", [set(), {0}], ids=["alone", "with a common cause"])
def test_a_long_chain_is_folded_to_fit_a_screen(causes):
    project = placed(bn.Project(shaped(700, lambda i: causes | {i - 1} if i else [])))
    assert_apart(project)
    width, height = np.ptp(list(project.diagram.positions.values()), axis=0)
    assert 0.5 < width / height < 4


def test_the_layout_is_the_same_in_another_process():
    code = (
        "import bnstudio.layout.layered as l, bnstudio as b; print(l.tidied(b.load_project('alarm')).diagram)"
    )
    theirs = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    assert theirs.strip() == str(tidied(bn.load_project("alarm")).diagram)


def test_only_nodes_without_a_position_are_placed():
    before, _ = project_edits.add_note(bn.load_project("asia"), "Below\nthe nodes", (0, 900))
    assert placed(before) is before
    # The position that a removed node leaves behind must not stand in for the new node's.
    after = placed(before.with_network(edits.remove(edits.add_node(before.network, "New"), [0], (), {})))
    assert after.diagram.positions.items() >= before.diagram.positions.items()
    assert_apart(after)


def test_tidying_keeps_clear_of_notes_and_takes_an_empty_project():
    assert_apart(tidied(project_edits.add_note(bn.load_project("asia"), "Note", (100, 100))[0]))
    assert tidied(bn.Project()) == spread_out(bn.Project()) == bn.Project()


def test_a_cramped_drawing_keeps_its_shape_and_a_heap_is_laid_out_afresh():
    roomy = bn.load_project("asia")
    assert spread_out(roomy) is roomy
    at = roomy.diagram.positions
    spread = spread_out(roomy.with_positions({key: (x / 4, y / 4) for key, (x, y) in at.items()}))
    assert_apart(spread, 19)
    ratios = np.array(list(spread.diagram.positions.values())) / list(at.values())
    assert np.ptp(ratios) < 0.03
    assert_apart(placed(spread_out(roomy.with_positions(dict.fromkeys(at, (0, 0))))))


@needs_shared
def test_another_tools_drawing_opens_without_overlaps():
    assert_apart(Document.open(SHARED / "files" / "bif" / "javabayes_dog_problem.bif").project, 19)


@pytest.mark.parametrize("axis", [ACROSS, DOWN])
def test_align_and_distribute(axis):
    project, chosen = bn.load_project("child"), [0, 3, 7, 11, 19]

    def edges(drawn, side):
        at, by_id = drawn.diagram.positions, drawn.network.by_id
        assert all(at[key][1 - axis] == project.diagram.positions[key][1 - axis] for key in at)
        return np.sort([at[key][axis] + side * node_size(by_id[key])[axis] / 2 for key in chosen])

    assert set(edges(align(project, chosen, axis, -1), -1)) == {edges(project, -1)[0]}
    assert set(edges(align(project, chosen, axis, 1), 1)) == {edges(project, 1)[-1]}
    even = distribute(project, chosen, axis)
    assert np.ptp(edges(even, -1)[1:] - edges(even, 1)[:-1]) < 1e-9
    assert distribute(project, [0], axis) == align(project, [], axis, 0) == project


def test_a_new_node_finds_room_beside_notes_and_in_a_crowd():
    crowd = placed(bn.Project(shaped(900, lambda i: [])))
    noted, _ = project_edits.add_note(bn.Project(), "Note", (2900, 1980))
    for project in (crowd, noted):
        assert_apart(project_edits.add_node(project, free_spot(project, (3000, 2000)))[0])


@pytest.mark.parametrize("example", ["asia", "alarm", "hepar2"])
@pytest.mark.parametrize("room", [(300, 200), (100, 2000), (2000, 100)])
def test_squeezed_pills_stay_apart(example, room):
    project = bn.load_project(example)
    names = project.network.names
    for positions in (
        pills_as_drawn(project, names),
        arrange_pills(names, project.network.arcs, bn.Progress()),
    ):
        closer = squeezed(positions, room)
        assert np.ptp(list(closer.values()), axis=0).prod() < np.ptp(list(positions.values()), axis=0).prod()
        for a, b in combinations(names, 2):
            assert (np.abs(np.subtract(closer[a], closer[b])) > np.add(pill_size(a), pill_size(b)) / 2).any()


def test_an_arc_bends_only_round_a_pill_in_its_way():
    centres = {"a": (0, 0), "b": (0, 100), "c": (0, 200)}
    through, beside = bends(centres, [("a", "c"), ("a", "b")], [0, 0])
    assert abs(through) > pill_size("b")[0] / 2
    assert beside == 0
