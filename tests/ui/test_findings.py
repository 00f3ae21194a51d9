import threading

import pytest
from PySide6.QtWidgets import QApplication

import bnstudio as bn
from bnstudio.document.document import Document
from bnstudio.layout.layered import placed
from bnstudio.ui import belief_keeper
from tests.support import full_joint, grid, summed_to
from tests.ui.user import SHIFT


def assert_beliefs(user, findings, do=None):
    network = user.session.network
    table = full_joint(network, findings, do)
    for name in network.names:
        assert user.beliefs(name) == pytest.approx(summed_to(network, table, [name]) / table.sum())


def test_click_observes_and_a_second_click_retracts(asia):
    asia.click(asia.state_of("xray", "yes"))
    assert_beliefs(asia, {"xray": "yes"})
    assert asia.marks("xray") == ("observed",)
    assert asia.canvas.look(asia.box("lung")).ticks == pytest.approx((0.055, 0.945))
    assert "probability of the findings 11.0 %" in asia.status
    asia.click(asia.state_of("xray", "yes"))
    assert_beliefs(asia, {})
    assert not asia.window.isWindowModified()


def test_every_kind_of_finding(asia):
    asia.click(asia.state_of("asia", "no"), SHIFT)
    asia.choose_in_context_menu(asia.title_of("bronc"), "Intervene: set to", "yes")
    asia.choose_in_context_menu(asia.title_of("xray"), "Likelihood")
    asia.type("0,9\t30%\n")
    assert_beliefs(asia, {"asia": "yes", "xray": {"yes": 0.9, "no": 0.3}}, {"bronc": "yes"})
    marks = [asia.marks(name) for name in ("asia", "bronc", "xray")]
    assert marks == [("ruled out",), ("intervened",), ("likelihood",)]


def test_digits_set_findings_on_the_selected_node(asia):
    asia.click(asia.title_of("smoke"))
    asia.press("2")
    assert_beliefs(asia, {"smoke": "no"})
    asia.press("Alt+2")
    assert_beliefs(asia, {"smoke": "yes"})


def test_only_a_true_zero_reads_as_zero(asia):
    asia.click(asia.state_of("xray", "no"))
    assert asia.numbers("tub") == ["<0.1", ">99.9"]
    asia.click(asia.state_of("either", "no"))
    assert asia.numbers("tub") == ["0", "100"]


def test_impossible_findings_name_the_conflict_and_offer_to_retract(asia):
    for name, state in (("lung", "yes"), ("dysp", "yes"), ("either", "no")):
        asia.click(asia.state_of(name, state))
    assert "“Lung cancer: yes” and “Tuberculosis or cancer: no”." in asia.messages
    assert asia.numbers("bronc") == []
    asia.click_button("Retract Lung cancer")
    assert_beliefs(asia, {"dysp": "yes", "either": "no"})
    assert not asia.messages


def test_cleared_findings_can_be_put_back_until_the_next_is_entered(asia):
    asia.click(asia.state_of("dysp", "yes"))
    asia.press("Ctrl+R")
    assert_beliefs(asia, {})
    asia.click_button("Put them back")
    assert_beliefs(asia, {"dysp": "yes"})
    asia.click_button("Clear")
    asia.click(asia.state_of("xray", "yes"))
    assert not asia.bench.findings.put_back.isVisible()


def test_the_target_stays_in_front(asia):
    asia.choose_in_context_menu(asia.title_of("lung"), "Target")
    asia.click(asia.state_of("smoke", "yes"))
    target = asia.bench.target
    assert (target.figure.text(), target.before.text()) == ("10.0 %", "5.5 % with no findings")
    target.state.setFocus()
    asia.press("Down")
    asia.click(asia.state_of("smoke", "no"))
    assert (target.state.currentText(), target.figure.text()) == ("no", "99.0 %")
    asia.click(asia.title_of("lung"))
    asia.press("Del")
    assert not target.figure.isVisible()


@pytest.fixture
def gate(asia, monkeypatch):
    """Beliefs take until the gate opens."""
    gate, compute = threading.Event(), belief_keeper.compute
    monkeypatch.setattr(belief_keeper, "compute", lambda *given: gate.wait(20) and compute(*given))
    yield gate
    gate.set()


def test_slow_beliefs_look_out_of_date_and_the_newest_request_wins(asia, gate):
    for name in ("smoke", "xray"):
        asia.session.click_state(asia.box(name).node, "yes")
    assert asia.numbers("lung") == ["…", "…"]
    assert asia.status.startswith("Computing")
    gate.set()
    asia.settle()
    assert_beliefs(asia, {"smoke": "yes", "xray": "yes"})


def test_typing_a_title_computes_nothing(asia):
    before = asia.session.beliefs.posterior
    asia.edit_table("lung")
    asia.click(asia.bench.inspector.title)
    asia.press("Ctrl+A")
    asia.type("Cancer")
    assert asia.box("lung").node.title == "Cancer"
    assert asia.session.beliefs.posterior is before
    assert asia.numbers("lung") == ["5.5", "94.5"]


def test_slow_beliefs_can_be_cancelled_and_asked_for_again(asia, gate, qtbot):
    asia.session.click_state(asia.box("smoke").node, "yes")
    qtbot.waitUntil(asia.window.status.cancel.isVisible)
    QApplication.processEvents()
    asia.click(asia.window.status.cancel)
    assert asia.numbers("lung") == []
    gate.set()
    asia.click_button("Compute again")
    assert_beliefs(asia, {"smoke": "yes"})


def test_a_network_that_is_too_large_says_how_large(user):
    user.session.open(Document(placed(bn.Project(grid(14, states=9)))))
    user.settle()
    assert "would need" in user.messages
    assert user.status.startswith("No beliefs: too large")


def test_the_reason_menu_sets_findings_and_a_bad_likelihood_is_refused(asia):
    asia.click(asia.title_of("xray"))
    asia.press("Alt+R")
    asia.choose_in_open_menu("Finding on the selected node", "Likelihood")
    asia.type("0\t0\n")
    assert not asia.session.case.findings
    asia.press("Backspace")
    asia.type("2\n")
    assert_beliefs(asia, {"xray": "no"})
