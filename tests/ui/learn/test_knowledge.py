"""Required and forbidden arcs, tiers and priors, and the test of a graph."""

from PySide6.QtCore import QPoint

from bnstudio.model import edits, recipe_edits
from bnstudio.model.knowledge import Knowledge


def test_arcs_are_required_and_forbidden_on_the_graph(researcher, user):
    researcher.start()
    user.press("Ctrl+Shift+G")
    researcher.rest()
    user.click_button("Require arcs")
    user.drag(researcher.node("ward"), researcher.node("cough"))
    user.drag(researcher.node("cough"), researcher.node("ward"))
    assert "form a cycle" in user.messages
    user.click_button("Forbid arcs")
    user.drag(researcher.node("age"), researcher.node("disease"))
    assert user.session.project.knowledge == Knowledge((("ward", "cough"),), (("age", "disease"),))
    researcher.learn()
    assert ("add", "ward", "cough") in researcher.lines
    assert ("add", "age", "disease") not in researcher.lines
    user.choose_in_context_menu(researcher.arc("ward", "cough"), "Leave it to the data")
    user.click(researcher.arc("age", "disease"))
    assert not user.session.project.knowledge
    user.press("Ctrl+Z")
    assert user.session.project.knowledge.forbidden


def test_tiers_and_priors_are_added_from_the_form_or_the_menu(researcher, user):
    researcher.start()
    user.press("Ctrl+Shift+G")
    researcher.rest()
    user.choose_in_context_menu(researcher.node("cough"), "Tier 1")
    user.click_button("Knowledge")
    form = researcher.page.knowledge
    for choice, text in ((form.kind, "A node's tier"), (form.first, "disease"), (form.tier, "2")):
        user.choose(choice, text)
    user.click(form.add)
    for choice, text in ((form.kind, "An arc's prior probability"), (form.second, "ward")):
        user.choose(choice, text)
    user.enter(form.probability, "0.9999")
    user.click(form.add)
    assert researcher.listed(form.list) == [
        "disease → ward: prior probability 0.9999",
        "cough: tier 1",
        "disease: tier 2",
    ]
    researcher.learn()
    assert {("add", "cough", "disease"), ("add", "disease", "ward")} <= researcher.lines
    user.click_button("Knowledge")
    user.click_item(form.list, 0)
    user.press("Del")
    user.click(form.remove)
    assert user.session.project.knowledge == Knowledge(tiers=((), ("disease",)))
    for choice, text in ((form.kind, "A node's tier"), (form.first, "All with no tier"), (form.tier, "1")):
        user.choose(choice, text)
    user.click(form.add)
    assert user.session.project.knowledge.tiers == (("smoker", "cough", "age", "ward"), ("disease",))


def test_knowledge_follows_a_new_name(researcher, user):
    researcher.start().learn()
    user.choose_in_context_menu(researcher.arc("disease", "cough"), "Require this arc")
    user.bench.learn.source.change("Rename", lambda recipe: recipe_edits.rename(recipe, "cough", "Cough"))
    user.settle()
    researcher.learn()
    researcher.accept()
    disease = user.session.network.node("disease").id
    user.session.edit_network("Rename", lambda network: edits.describe_node(network, disease, name="Ill"))
    assert user.session.project.knowledge.required == (("Ill", "Cough"),)


def test_a_node_is_moved_and_the_view_panned(researcher, user):
    researcher.start().learn()
    view, start = researcher.node("ward")
    _, other = researcher.node("age")
    user.drag((view, start), (view, start + QPoint(40, 30)))
    assert (researcher.node("ward")[1] - start - QPoint(40, 30)).manhattanLength() <= 2
    user.drag((view, QPoint(5, 40)), (view, QPoint(55, 40)))
    assert researcher.node("age")[1] - other == QPoint(50, 0)


def test_the_test_names_the_arc_that_is_lacking(researcher, user):
    researcher.start().learn()
    user.click(researcher.arc("disease", "cough"))
    researcher.accept()
    user.window.menus.actions["Test the graph"].trigger()
    user.settle()
    check = researcher.page.check
    assert check.verdict.text().startswith("The data rejects 3 of 8")
    assert {*researcher.listed(check.list)[0].split("\n")[0].split(" and ")} == {"disease", "cough"}
    assert sum(kind == "failed" for kind, *_ in researcher.lines) == 3
    user.click_button("Proposal")
    user.click_button("All")
    researcher.accept()
    user.press("Ctrl+Shift+G")
    user.click(researcher.page.tabs["Test"])
    user.click(check.go)
    assert check.verdict.text().startswith("The data rejects 0 of 7")


def test_a_proposal_that_goes_against_later_knowledge_cannot_be_accepted(researcher, user):
    researcher.start().learn()
    user.choose_in_context_menu(researcher.arc("disease", "cough"), "Forbid this arc")
    panel = researcher.page.proposal
    assert "has disease → cough" in panel.problem.text()
    assert not panel.accept.isEnabled()
    user.click(researcher.arc("disease", "cough"))
    assert panel.accept.isEnabled()
