"""Learning the tables of the present graph, and predicting."""

import csv

import pytest
from PySide6.QtCore import QPoint

import bnstudio as bn
from bnstudio.model.recipe_edits import label_values, set_cuts, set_positive
from bnstudio.model.state_edits import rename_states
from bnstudio.ui.dialogs import prompts
from tests.ui.learn.conftest import write_patients


def test_tables_are_learned_for_the_present_graph_but_for_locked_ones(researcher, user):
    user.open("motif").press("Ctrl+3")
    before, form = user.session.network, researcher.panel.tables
    user.click_button("Tables only")
    ticks = form.locked.list
    user.click((ticks.viewport(), ticks.visualItemRect(ticks.item(0)).topLeft() + QPoint(12, 12)))
    user.enter(researcher.panel.prior, "0")
    user.click(researcher.panel.go)
    assert user.session.network == bn.fit(before, "motif", prior=0, locked=["base1"])
    assert form.outcome.text().startswith("The cases were counted")
    assert not form.plot.isVisible()
    user.press("Ctrl+Z")
    assert user.session.network is before
    assert not form.outcome.isVisible()


def test_new_cases_add_to_the_counts(researcher, user, tmp_path):
    researcher.start().learn()
    researcher.accept()
    researcher.drop(write_patients(tmp_path / "more.csv", rows=100))
    user.click_button("Use it with this network")
    user.click_button("Tables only")
    user.choose(researcher.panel.tables.prior_from, "The counts so far")
    user.press("Ctrl+F5")
    assert user.session.network.node("smoker").definition.row_cases == pytest.approx([701])


def test_hidden_classes_give_a_mixture_and_a_curve(researcher, user):
    researcher.start()
    form = researcher.panel.tables
    user.click_button("Tables only")
    user.click(researcher.panel.go)
    assert "There is no graph" in user.messages
    for field, text in ((form.classes, "2"), (form.restarts, "2"), (form.iterations, "300")):
        user.enter(field, text)
    user.click(researcher.panel.go)
    assert user.session.network.parents("cough") == ["Hidden class"]
    assert form.outcome.text().startswith("EM converged")
    assert form.plot.isVisible()
    assert len(form.plot.curves) == 3
    assert form.plot.curves[0].y[-1] > form.plot.curves[0].y[0]
    assert not form.classes.text()


def test_predictions_are_written_for_every_row(researcher, user, answers, tmp_path):
    researcher.start(missing=0.1).learn()
    researcher.accept()
    answers += [tmp_path / "patients.csv", tmp_path / "out.csv"]
    user.click(researcher.panel.predict)
    assert "which is an input" in user.messages
    user.click(researcher.panel.predict)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        written = [float(row["P(disease=yes)"]) for row in csv.DictReader(file)]
    assert written == pytest.approx(
        bn.predict(user.session.network, tmp_path / "patients.csv", "disease")[:, 1]
    )
    assert "disease for 600 cases" in user.messages


def test_a_table_dropped_on_a_network_can_start_a_new_one(researcher, user, tmp_path):
    user.open("asia")
    researcher.drop(write_patients(tmp_path / "patients.csv"))
    user.click_button("Learn a new network")
    assert (user.session.document.name, len(user.session.network)) == ("patients", 0)


def test_a_value_that_the_network_lacks_leads_to_the_matching(researcher, user, tmp_path):
    user.open("asia")
    (tmp_path / "ward.csv").write_text("smoke,lung\nyes,no\nformer,no\nno,yes\nno,no\n")
    researcher.drop(tmp_path / "ward.csv")
    user.click_button("Use it with this network")
    user.press("Ctrl+F5")
    assert "“former” in line 3" in user.messages
    user.click_button("Match them")
    assert user.bench.learn.table.matching.isVisible()


def test_the_target_shows_the_positive_state(researcher, user):
    researcher.start()
    user.bench.learn.source.change("Positive", lambda recipe: set_positive(recipe, "disease", "yes"))
    user.press("F5", "Ctrl+Shift+A", "Ctrl+2")
    assert user.bench.target.state.currentText() == "yes"


def test_the_same_cases_are_not_counted_twice(researcher, user):
    researcher.start().learn()
    researcher.accept()
    before = user.session.network
    user.click_button("Tables only")
    user.choose(researcher.panel.tables.prior_from, "The counts so far")
    user.press("Ctrl+F5")
    assert "these very cases" in user.messages
    assert user.session.network is before


def test_an_expert_s_tables_stay_where_the_data_has_no_column(researcher, user, tmp_path):
    before = user.open("asia").session.network
    (tmp_path / "ward.csv").write_text(
        "smoke,lung,dysp\n" + "yes,no,yes\nno,no,no\nyes,yes,yes\nno,no,yes\n" * 5
    )
    researcher.drop(tmp_path / "ward.csv")
    user.click_button("Use it with this network")
    user.press("Ctrl+F5")
    changed = [name for name in before.names if user.session.network.node(name) != before.node(name)]
    assert changed == ["smoke", "lung"]
    assert "locked" in user.messages


def test_tables_follow_new_bins_and_names_cross_both_ways(researcher, user):
    researcher.start().learn()
    researcher.accept()
    source, smoker = user.bench.learn.source, user.session.network.node("smoker").id
    user.session.edit_network("Rename", lambda network: rename_states(network, smoker, ["never", "ever"]))
    user.settle()
    for edit, *arguments in ((label_values, "cough", ["yes"], "daily"), (set_cuts, "age", [45, 70])):
        source.edit("Edit", edit(source.recipe, *arguments))
        user.settle()
    assert source.dataset.column("smoker").states == ("never", "ever")
    assert user.session.network.states("cough") == ["no", "daily"]
    user.press("Ctrl+F5")
    assert user.session.network.states("age") == ["<45", "45 to <70", "≥70"]
    assert user.session.network.table("smoker")[1] == pytest.approx(0.4, abs=0.05)
    assert "new states: age" in user.messages


def test_new_patients_are_predicted_and_leave_the_project_as_it_is(researcher, user, answers, tmp_path):
    researcher.start().learn()
    researcher.accept()
    project = user.session.project
    (tmp_path / "new.csv").write_text("MRN;Smoker;Age\nA17;yes;71\nB22;no;\n")
    researcher.drop(tmp_path / "new.csv")
    user.click_button("Predict its cases")
    answers.append(tmp_path / "out.csv")
    user.click_button("Copy MRN")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        first, second = csv.DictReader(file)
    expected = bn.infer(project.network, {"smoker": "yes", "age": 71})["disease"]["yes"]
    assert (first["MRN"], second["MRN"], float(first["P(disease=yes)"])) == (
        "A17",
        "B22",
        pytest.approx(expected),
    )
    assert user.session.project is project


def test_a_file_that_lacks_columns_leaves_them_in_the_recipe(researcher, user, tmp_path):
    researcher.start().learn()
    researcher.accept()
    recipe, names = user.session.project.recipe, user.session.network.names
    (tmp_path / "new.csv").write_text("smoker,cough\n" + "yes,yes\nno,no\nno,yes\n" * 9)
    researcher.drop(tmp_path / "new.csv")
    user.click_button("Use it with this network")
    researcher.learn()
    assert user.bench.learn.work.proposal.names == names
    bn.save(user.session.project, tmp_path / "m.bnstudio")
    saved = bn.load_project(tmp_path / "m.bnstudio")
    assert saved.outcome.name == "disease"
    assert bn.read_table(tmp_path / "patients.csv", recipe=saved.recipe).recipe == recipe


def test_the_menu_appends_replays_and_predicts(researcher, user, answers, monkeypatch, tmp_path):
    researcher.start().learn()
    researcher.accept()
    monkeypatch.setattr(
        prompts, "tables_to_open", lambda *_: [write_patients(tmp_path / "more.csv", rows=70)]
    )
    for command, rows in (("Append files", 670), ("Replay the recipe on another file", 70)):
        user.window.menus.actions[command].trigger()
        user.settle()
        assert user.bench.learn.source.dataset.rows == rows
    answers.append(tmp_path / "out.csv")
    user.window.menus.actions["Predict for another file"].trigger()
    user.settle()
    assert "disease for 70 cases" in user.messages


def test_monte_carlo_em_can_be_forced_or_forbidden(researcher, user, tmp_path):
    researcher.start(missing=0.1).learn()
    researcher.accept()
    before, form = user.session.network, researcher.panel.tables
    user.click_button("Tables only")
    user.choose(form.monte_carlo, "Always")
    user.enter(form.samples, "1")
    user.click(researcher.panel.go)
    assert "samples must be a whole number, 2 or more" in user.messages
    user.enter(form.samples, "4")
    user.click(researcher.panel.go)
    with pytest.warns(bn.FitWarning):
        assert user.session.network == bn.fit(
            before, tmp_path / "patients.csv", monte_carlo="always", samples=4
        )
    assert form.outcome.text().startswith("Monte Carlo EM converged")
    assert "The tables are estimates" in user.messages
    assert "ikelihood" not in form.outcome.text() + form.plot.accessibleName()
    assert form.plot.isVisible() and "change in the tables" in form.plot.accessibleDescription()
    user.choose(form.monte_carlo, "Never")
    user.click(researcher.panel.go)
    assert "Log-likelihood" in form.outcome.text() and not form.samples.isEnabled()
