"""Opening and saving a document, its history and its case."""

import os
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bnstudio as bn
from bnstudio.document import recent
from bnstudio.document.beliefs import Beliefs, compute
from bnstudio.document.case import Case
from bnstudio.document.document import Document, write_project
from bnstudio.document.history import History
from bnstudio.model import edits
from bnstudio.model.findings import Finding, Kind
from bnstudio.model.table import Table
from tests.support import INPUTS

YES, NO = Finding(Kind.OBSERVED, ("yes",)), Finding(Kind.OBSERVED, ("no",))


@pytest.fixture(params=["model.bnstudio", "model.bnstudio.gz"])
def document(tmp_path, request):
    bn.save(bn.load_project("asia"), tmp_path / request.param)
    return Document.open(tmp_path / request.param)


def retitle(document, title, gesture=None):
    document.edit("Title", replace(document.project, title=title), gesture)


def save(document, path=None, **options):
    home = write_project(document.project, path or document.home.path, document.home, **options)
    document.mark_saved(document.project, home)


@pytest.mark.parametrize(
    "theirs", [b"", b'{"format": "bnstudio", "version": 1}', b'{"format": "bnstudio", "version": 9}']
)
def test_a_file_changed_on_disk_is_not_overwritten_unasked(document, theirs):
    path = document.home.path
    path.write_bytes(theirs)
    for spelling in (path, path.parent / ".." / path.parent.name / path.name):
        with pytest.raises(bn.WouldOverwrite, match="changed on disk"):
            save(document, spelling)
    assert path.read_bytes() == theirs
    save(document, overwrite=True)
    assert bn.load_project(path) == document.project


def test_our_own_saves_a_touch_and_a_deletion_are_no_conflict(document):
    for title, act in (("a", os.stat), ("b", os.utime), ("c", os.remove)):
        act(document.home.path)
        retitle(document, title)
        save(document)
        assert (bn.load_project(document.home.path).title, document.name) == (title, "model")


def test_saving_as_spares_a_newer_file_and_refuses_a_format_that_loses_things(document, tmp_path):
    (newer := tmp_path / "newer.bnstudio").write_text('{"format": "bnstudio", "version": 99}')
    with pytest.raises(bn.WouldOverwrite, match="newer"):
        save(document, newer)
    with pytest.raises(bn.FileError, match="Export"):
        save(document, tmp_path / "model.bif")


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_project_behind_a_link_to_a_file_of_any_name(tmp_path):
    (link := tmp_path / "model.bnstudio").symlink_to(tmp_path / "3f9a")
    bn.save(bn.load_project("asia"), link)
    retitle(document := Document.open(link), "Changed")
    save(document)
    assert link.is_symlink()
    assert bn.load_project(link).title == "Changed"


@pytest.mark.parametrize(("source", "name"), [("asia", "Chest clinic"), (INPUTS / "asia.bif", "asia")])
def test_an_example_or_an_import_has_no_home(source, name):
    document = Document.open(source)
    assert (document.home, document.name, document.is_modified) == (None, name, False)
    assert len(document.project.diagram.positions) == 8


def test_undo_comes_back_to_what_was_saved_amid_a_gesture(document):
    retitle(document, "a", "typing")
    save(document)
    retitle(document, "ab", "typing")
    assert document.is_modified
    document.undo()
    assert (document.project.title, document.is_modified) == ("a", False)


def test_history_drops_its_oldest_steps_at_the_cap():
    network = edits.add_node(bn.Network(), "A", [str(i) for i in range(1000)])
    history = History(bn.Project(network), most_bytes=50_000)
    for step in range(20):
        history.push(str(step), bn.Project(edits.set_definition(network, 0, Table(np.eye(1000)[step]))))
    assert [step.label for step in history.past] == ["15", "16", "17", "18", "19"]
    for _ in range(20):
        history.undo()
    assert history.current.network.table("A").argmax() == 14


def test_findings_and_the_target_do_not_pass_to_another_network_with_the_same_ids():
    document = Document.open("burglary")
    document.case = Case({0: YES}, target=1)
    document.edit("Replace", bn.load_project("asia"))
    assert document.case == Case()


def test_clicks_toggle_findings():
    node = bn.load("asia").nodes[0]
    assert Case().toggled(node, "yes").toggled(node, "no").findings == {node.id: NO}
    assert Case().toggled(node, "yes").toggled(node, "yes") == Case()
    assert Case().toggled_out(node, "yes").toggled_out(node, "yes") == Case()
    with pytest.raises(bn.QueryError, match="must stay possible"):
        Case().toggled_out(node, "yes").toggled_out(node, "no")


def test_the_weights_that_edits_use_hold_no_trace_of_the_findings():
    network = bn.load("asia")
    lung, either = network.node("lung").id, network.node("either").id
    beliefs = compute(network, {lung: YES}, Beliefs(bn.Network(), {}), bn.Progress())
    assert beliefs.posterior["lung"]["yes"] == 1
    assert_allclose(beliefs.prior_weights()[lung], [0.055, 0.945])
    conflict = compute(network, {lung: YES, either: NO}, beliefs, bn.Progress())
    assert (conflict.posterior, set(conflict.error.conflict)) == (None, {"lung", "either"})


def test_recent_files_are_newest_first_and_survive_a_damaged_list(tmp_path, state_folder):
    (state_folder / "recent.json").write_text("[1, {")
    for name in "abca":
        (tmp_path / name).touch()
        recent.remember(tmp_path / name)
    (tmp_path / "c").unlink()
    assert [path.name for path in recent.recent_files()] == ["a", "b"]
