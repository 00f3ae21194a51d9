"""A grid that exact inference could answer is given too little memory, so that the true answers are known."""

import threading

import numpy as np
import pytest
from PySide6.QtGui import QAction

import bnstudio as bn
from bnstudio.document import refinement
from bnstudio.document.document import Document
from bnstudio.inference import memory
from bnstudio.layout.layered import placed
from bnstudio.model.edits import describe_node
from bnstudio.model.project import Selection
from bnstudio.ui import belief_keeper
from tests.support import grid

NETWORK, PLENTY = grid(7, states=4), 1e9
DIAGONAL = [f"G{i}_{6 - i}" for i in range(7)]


@pytest.fixture
def dense(user, monkeypatch):
    monkeypatch.setattr(memory, "_SETTING", "0.0002")
    monkeypatch.setattr(refinement, "_SMALL_ERROR", 0.005)
    user.session.open(Document(placed(bn.Project(NETWORK))))
    user.settle()
    return user


@pytest.fixture
def sampled(dense):
    dense.click_button("Estimate by sampling")
    return dense


def click_state(user, name, state):
    user.canvas.reveal(NETWORK.node(name).id)
    user.click(user.state_of(name, state))


def assert_near_the_truth(user, findings):
    exact = bn.infer(user.session.network, findings, memory_limit=PLENTY)
    for name in exact.keys() - findings.keys():
        assert user.beliefs(name) == pytest.approx(exact.array(name), abs=0.025)
        assert "approximate" in user.marks(name)


@pytest.mark.parametrize("workspace", ["Ctrl+1", "Ctrl+2"])
def test_one_click_and_beliefs_follow_by_sampling(dense, workspace):
    dense.press(workspace)
    assert "would need" in dense.messages
    dense.click_button("Estimate by sampling")
    assert_near_the_truth(dense, {})
    click_state(dense, "G6_6", "s1")
    assert_near_the_truth(dense, {"G6_6": "s1"})
    assert dense.status.startswith("Approximate: importance sampling")
    assert "probability of the findings about" in dense.status
    assert not dense.messages


def test_the_offer_outlasts_its_banner_but_not_its_document(dense):
    dense.window.banners.say("beliefs", None)
    dense.click(dense.window.status.sample)
    assert dense.status.startswith("Approximate")
    dense.session.open(Document(placed(bn.Project(NETWORK))))
    dense.settle()
    assert dense.status.startswith("No beliefs: too large")


def test_beliefs_are_exact_again_whenever_that_fits(sampled):
    for name in DIAGONAL:
        click_state(sampled, name, "s0")
    assert sampled.status.startswith("Exact")
    assert sampled.marks("G6_6") == ()
    sampled.press("Ctrl+R")
    assert_near_the_truth(sampled, {})


def test_estimates_do_not_wait_for_a_slow_refusal(sampled, monkeypatch, qtbot):
    gate, compute = threading.Event(), belief_keeper.compute
    monkeypatch.setattr(belief_keeper, "compute", lambda *given: gate.wait(20) and compute(*given))
    sampled.session.click_state(NETWORK.node("G6_6"), "s1")
    qtbot.waitUntil(lambda: sampled.status.startswith("Approximate") and "refining" not in sampled.status)
    gate.set()
    sampled.settle()
    assert_near_the_truth(sampled, {"G6_6": "s1"})


def test_estimates_never_enter_a_table(sampled):
    sampled.session.reveal(NETWORK.node("G6_5").id)
    sampled.canvas.setFocus()
    sampled.press("Delete")
    assert np.array(sampled.rows("G6_6")) == pytest.approx(NETWORK.table("G6_6").mean(axis=1))
    assert sampled.marks("G6_6") == ("check", "approximate")


def test_gibbs_is_tried_next_and_a_failure_of_both_is_told(dense, monkeypatch):
    tried, start = [], refinement.start_sampling

    def start_a_short_run(*given, method, options, **named):
        tried.append((method, options.seconds))
        return start(*given, method=method, options=type(options)(samples=40), **named)

    monkeypatch.setattr(refinement, "start_sampling", start_a_short_run)
    dense.click_button("Estimate by sampling")
    assert tried == [("importance", 3), ("gibbs", 5)]
    assert dense.marks("G3_3") == ("not converged",)
    assert "has not converged" in dense.messages
    assert dense.session.beliefs.estimates.doubts[0] in dense.messages
    dense.click_button("Sample for longer")
    assert tried[2:] == [("importance", 15), ("gibbs", 25)]


def test_cancelling_keeps_the_estimates_so_far(dense, monkeypatch, qtbot):
    monkeypatch.setattr(refinement, "_SMALL_ERROR", 0)
    dense.window.status.sample.click()
    qtbot.waitUntil(lambda: "refining" in dense.status and dense.window.status.cancel.isVisible())
    dense.click(dense.window.status.cancel)
    assert dense.status.startswith("Approximate")
    assert "refining" not in dense.status


def test_running_out_of_time_is_no_failure_to_converge(dense, monkeypatch):
    monkeypatch.setattr(refinement, "_SMALL_ERROR", 0)
    monkeypatch.setitem(refinement.SECONDS, "importance", 0.3)
    dense.click_button("Estimate by sampling")
    assert dense.marks("G3_3") == ("approximate",)
    assert not dense.messages


def test_hasty_clicks_and_edits_end_with_the_beliefs_of_the_last(sampled):
    session, last = sampled.session, NETWORK.node("G6_6")
    for state in ("s1", "s1", "s2"):
        session.click_state(last, state)
    session.edit_network("Title", lambda network: describe_node(network, last.id, title="Last"))
    session.set_target(last.id)
    sampled.settle()
    assert "refining" not in sampled.status
    assert_near_the_truth(sampled, {"G6_6": "s2"})


def test_the_explanation_offers_annealing_and_claims_no_proof(dense):
    dense.press("F7")
    dense.click_button("Search by simulated annealing")
    panel = dense.bench.question
    assert "not proven best" in panel.verdict.text()
    assert "estimated" in panel.verdict.text()
    click_state(dense, "G6_6", "s1")
    assert dense.session.spotlight.tags[NETWORK.node("G6_6").id] == "s1"
    assert "not proven best" in panel.verdict.text()


def test_a_joint_belief_is_estimated(dense):
    dense.session.select(Selection.of_nodes(*(NETWORK.node(n).id for n in ("G5_6", "G6_6"))))
    dense.press("F8")
    dense.click_button("Estimate this by sampling")
    exact, rows = bn.joint(NETWORK, ["G5_6", "G6_6"], memory_limit=PLENTY), dense.bench.question.result.rows
    assert rows.count == 16
    for rank in range(16):
        *states, text = rows.cells(rank)
        assert rows.number(rank) == pytest.approx(exact[tuple(states)], abs=0.02)
        assert "±" in text
    assert "Approximate" in dense.bench.question.verdict.text()


def test_the_reason_menu_offers_sampling_while_that_is_needed(dense):
    [entry] = [each for each in dense.window.findChildren(QAction) if each.text() == "&Estimate by sampling"]
    entry.trigger()
    dense.settle()
    assert_near_the_truth(dense, {})
    assert not entry.isEnabled()


def test_the_steps_of_a_dense_network_include_a_block(dense):
    click_state(dense, "G6_6", "s1")
    dense.press("Ctrl+4")
    dense.choose(dense.bench.sample.panel.form.method, "Gibbs sampling")
    page = dense.bench.sample.pages.steps
    for _ in NETWORK.names:
        dense.press("F11")
        if page.shown.kind == "block":
            break
    assert "redrawn together" in page.sentence.text()
    assert set(dense.session.spotlight.focus) == {NETWORK.node(name).id for name in page.shown.nodes}
