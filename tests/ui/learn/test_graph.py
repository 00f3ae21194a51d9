"""From a table to a proposal, and from that to a network."""

import pytest
from PySide6.QtCore import QPoint

import bnstudio as bn
from bnstudio.learning.structure.options import METHODS
from bnstudio.model import edits, recipe_edits
from bnstudio.ui.dialogs import prompts
from tests.ui.learn.conftest import write_patients

TRUE_ARCS = {("smoker", "disease"), ("age", "disease"), ("disease", "cough")}


def test_a_dropped_table_becomes_a_network_in_one_step_of_undo(researcher, user, answers, tmp_path):
    researcher.start()
    assert (user.bench.workspace, user.bench.view, user.session.document.name) == (
        "Learn",
        "Table",
        "patients",
    )
    researcher.learn()
    assert researcher.lines == {("add", *arc) for arc in TRUE_ARCS}
    assert not user.session.network.nodes
    expected = bn.learn_in_full(tmp_path / "patients.csv", target="disease")
    assert researcher.page.proposal.score.text() == f"BIC −{-expected.score:,.1f}"

    researcher.accept()
    assert user.canvas.isVisible()
    assert user.session.network == expected.network
    assert user.beliefs("disease") == pytest.approx(bn.infer(expected.network).array("disease"))
    assert "target" in user.marks("disease")
    user.press("Ctrl+Z")
    assert not user.session.network.nodes
    user.press("Ctrl+Y")

    answers.append(tmp_path / "model.bnstudio")
    user.press("Ctrl+S")
    assert bn.load_project(tmp_path / "model.bnstudio") == user.session.project


def test_the_start_page_asks_for_a_table(researcher, user, monkeypatch, tmp_path):
    paths = [write_patients(tmp_path / name, rows=50) for name in ("a.csv", "b.csv")]
    monkeypatch.setattr(prompts, "tables_to_open", lambda *_: paths)
    user.click(user.window.start_page.learn)
    assert researcher.panel.file.text() == "a.csv, b.csv"
    assert user.bench.learn.source.dataset.rows == 100


def test_every_search_proposes_something_with_cells_missing(researcher, user):
    researcher.start(missing=0.1)
    for title in METHODS.values():
        user.choose(researcher.panel.search.method, title)
        researcher.learn()
        assert researcher.page.proposal.details.text().startswith(title)
        assert any({a, b} == {"disease", "cough"} for _, a, b in researcher.lines), title


def test_changes_are_declined_in_the_list_or_on_the_graph(researcher, user):
    researcher.start().learn()
    panel = researcher.page.proposal
    assert researcher.listed(panel.list) == ["age → disease", "disease → cough", "smoker → disease"]
    user.click(
        (panel.list.viewport(), panel.list.visualItemRect(panel.list.item(0)).topLeft() + QPoint(12, 12))
    )
    user.click(researcher.arc("disease", "cough"))
    assert panel.accept.text() == "Accept 1 of 3"
    researcher.accept()
    assert user.session.network.arcs == [("smoker", "disease")]
    user.press("Ctrl+Shift+G")
    user.click_button("All")
    user.press("Ctrl+Shift+A")
    assert set(user.session.network.arcs) == TRUE_ARCS
    user.press("Ctrl+Shift+G")
    assert panel.headline.text() == "The graph is as proposed"
    user.click_button("Discard")
    assert panel.empty.isVisible()


def drawn(researcher, *arcs):
    researcher.start().learn()
    researcher.user.click_button("None")
    researcher.accept()
    for parent, child in arcs:
        ids = [researcher.session.network.node(name).id for name in (parent, child)]
        researcher.session.edit_network("Add arc", lambda network, ids=ids: edits.add_arc(network, *ids))


def test_a_proposal_is_a_difference_from_the_present_graph(researcher, user):
    drawn(researcher, ("smoker", "disease"), ("cough", "disease"), ("ward", "cough"))
    positions = user.session.project.diagram.positions
    researcher.learn()
    assert researcher.lines == {
        ("kept", "smoker", "disease"),
        ("add", "age", "disease"),
        ("reverse", "disease", "cough"),
        ("remove", "ward", "cough"),
    }
    assert researcher.page.proposal.headline.text() == "1 new arc, 1 to remove, 1 to reverse"
    assert "(+" in researcher.page.proposal.score.text()
    assert not researcher.page.view.grab().isNull()
    researcher.accept()
    assert set(user.session.network.arcs) == TRUE_ARCS
    assert user.session.project.diagram.positions == positions


def test_half_of_a_proposal_that_makes_a_cycle_is_refused(researcher, user):
    drawn(researcher, ("cough", "smoker"))
    researcher.learn()
    before = user.session.project
    user.click(researcher.arc("cough", "smoker"))
    assert "cycle" in researcher.page.proposal.problem.text()
    researcher.accept()
    assert user.session.project is before


def test_a_proposal_is_stale_while_the_table_differs(researcher, user):
    researcher.start().learn()
    user.bench.learn.source.change("Cut", lambda recipe: recipe_edits.set_cuts(recipe, "age", [40, 50]))
    user.settle()
    assert not researcher.page.proposal.accept.isEnabled()
    assert not researcher.lines
    user.press("Ctrl+Z")
    assert researcher.page.proposal.accept.isEnabled()


def test_learned_nodes_follow_the_recipe_and_their_columns(researcher, user):
    researcher.start().learn()
    researcher.accept()
    cough = user.session.network.node("cough").id
    user.session.edit_network("Rename", lambda network: edits.describe_node(network, cough, name="Coughing"))
    source = user.bench.learn.source
    source.change("Cut", lambda recipe: recipe_edits.set_cuts(recipe, "age", [45, 60]))
    source.change("Role", lambda recipe: recipe_edits.set_role(recipe, "ward", "left out"))
    user.settle()
    researcher.learn()
    assert "Removes ward. Changes the states of age." in researcher.page.proposal.details.text()
    researcher.accept()
    assert user.session.network.names == ["smoker", "disease", "Coughing", "age"]
    assert user.session.network.states("age") == ["<45", "45 to <60", "≥60"]
    assert user.session.network.parents("Coughing") == ["disease"]


def test_a_drawn_node_keeps_its_own_states(researcher, user, tmp_path):
    builder = bn.NetworkBuilder().add("Smoker", ["Yes", "Former", "No"], [0.3, 0.3, 0.4], title="Smokes")
    bn.save(builder.add("Genes", ["a", "b"], [0.1, 0.9]).build(), tmp_path / "drawn.bnstudio")
    researcher.drop(tmp_path / "drawn.bnstudio")
    researcher.drop(write_patients(tmp_path / "patients.csv"))
    user.click_button("Use it with this network")
    researcher.learn()
    researcher.accept()
    network = user.session.network
    assert (network.states("Smoker"), network.node("Smoker").title) == (["Yes", "Former", "No"], "Smokes")
    assert network.table("Genes").tolist() == [0.1, 0.9]
    assert {"Smoker", "disease"} in map(set, network.arcs)


def test_resamples_give_each_arc_a_strength_and_the_slider_a_graph(researcher, user):
    researcher.start(rows=120)
    user.enter(researcher.panel.search.resamples, "40")
    researcher.learn()
    panel, view = researcher.page.proposal, researcher.page.view
    assert "averaged over 40 resamples" in panel.details.text()
    assert min(stroke.strength for stroke in view.strokes) >= 0.5
    at_half = len(view.strokes)
    panel.threshold.setFocus()
    user.press("Home")
    assert len(view.strokes) > at_half
    assert researcher.listed(panel.list)[0].startswith("100 %")


def test_stop_keeps_what_was_found(researcher, user):
    researcher.start()
    user.enter(researcher.panel.search.resamples, "50000")
    user.window.menus.actions["Learn the graph"].trigger()
    user.qtbot.waitUntil(lambda: {line[1:] for line in researcher.lines} == TRUE_ARCS, timeout=30_000)
    assert researcher.panel.go.text().startswith("Stop")
    researcher.learn()
    assert "stopped early" in researcher.page.proposal.details.text()
    assert researcher.page.proposal.accept.isEnabled()


def test_the_blanket_alone_is_shown(researcher, user):
    researcher.start(outcome="cough")
    user.click((researcher.panel.search.blanket, QPoint(6, 8)))
    researcher.learn()
    assert set(researcher.page.view.rects) == {"cough", "disease"}
    researcher.accept()
    assert user.session.network.names == ["disease", "cough"]


def test_choices_reach_the_search_and_bad_ones_are_named(researcher, user):
    researcher.start()
    form = researcher.panel.search
    user.choose(form.score, "BDeu")
    for field, text in ((form.max_parents, "1"), (researcher.panel.prior, "2,5"), (form.arc_prior, "0.1")):
        user.enter(field, text)
    user.enter(researcher.panel.seed, "x")
    researcher.learn()
    assert "Seed: “x” is not a whole number" in user.messages
    user.enter(researcher.panel.seed, "3")
    researcher.learn()
    researcher.accept()
    choices = {"score": "bdeu", "max_parents": 1, "prior": 2.5, "arc_prior": 0.1, "seed": 3}
    assert user.session.network == bn.learn(researcher.folder / "patients.csv", target="disease", **choices)


@pytest.mark.parametrize("resamples", ["", "20"])
def test_a_drawn_direction_stays_where_the_data_cannot_tell(researcher, user, resamples):
    researcher.start()
    for name in ("smoker", "age", "ward"):
        user.bench.learn.source.change(
            "Role", lambda r, name=name: recipe_edits.set_role(r, name, "left out")
        )
        user.settle()
    researcher.learn()
    user.click_button("None")
    researcher.accept()
    user.session.edit_network("Add arc", lambda n: edits.add_arc(n, n.node("cough").id, n.node("disease").id))
    user.enter(researcher.panel.search.resamples, resamples)
    researcher.learn()
    assert researcher.lines == {("kept", "cough", "disease")}
