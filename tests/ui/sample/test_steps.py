import threading
from itertools import islice

import pytest

from bnstudio.inference.queries import sampling_steps
from bnstudio.model.graph import markov_blanket
from bnstudio.ui.sample import step_walk
from bnstudio.ui.sample.step_bars import Chance, folded
from tests.support import full_joint, summed_to

FINDINGS = {"dysp": "yes", "smoke": "yes"}


@pytest.fixture
def walk(watcher):
    def walk(method):
        watcher.observe(**FINDINGS)
        watcher.set_up(method)
        watcher.press("F11")
        return watcher.pages.steps

    return walk


def go_on_to(user, page, is_wanted):
    for _ in range(200):
        if is_wanted(page.shown):
            return page.shown
        user.press("F11")
    pytest.fail("no such step")


def test_the_steps_are_the_sampler_s_and_the_bars_count_the_finished_samples(watcher, walk):
    page, network = walk("likelihood-weighting"), watcher.session.network
    assert watcher.numbers("lung") == []
    assert watcher.status.startswith("No samples yet")
    options = watcher.form.settings()[1]
    real = islice(sampling_steps(network, FINDINGS, method="likelihood-weighting", options=options), 99)
    total = with_bronchitis = 0.0
    for verdict in [step for step in real if step.kind == "verdict"][:4]:
        watcher.press("Shift+F11")
        states = {network.by_id[key].name: state for key, state in watcher.session.spotlight.states.items()}
        assert states == verdict.states
        weight = 0.5 * network.table("dysp")[(*(int(states[n] == "no") for n in network.parents("dysp")), 0)]
        assert page.figures["Weight"] == f"{weight:.3g}"
        total, with_bronchitis = total + weight, with_bronchitis + weight * (states["bronc"] == "yes")
        assert watcher.beliefs("bronc")[0] == pytest.approx(with_bronchitis / total)
    assert "4 samples, not converged" in watcher.status


def test_gibbs_shows_the_blanket_and_the_number_that_picked_the_state(watcher, walk):
    page, network = walk("gibbs"), watcher.session.network
    step = go_on_to(watcher, page, lambda step: step.kind == "update" and step.nodes == ("bronc",))
    key, spotlight = network.node("bronc").id, watcher.session.spotlight
    assert spotlight.focus == (key,)
    assert spotlight.tags.keys() == markov_blanket(network, key) | {key}
    assert spotlight.tags[network.node("either").id] == "a child's parent"
    table = full_joint(network, {name: state for name, state in step.states.items() if name != "bronc"})
    yes, no = page.chances.chances
    assert (yes.value, no.value) == pytest.approx(summed_to(network, table, ["bronc"]) / table.sum())
    assert yes.is_chosen == (page.chances.random < yes.value)
    assert "Markov blanket" in page.sentence.text()
    watcher.press("Shift+F11", "Shift+F11")
    assert page.place.text() == "Sample 2 is finished"


@pytest.mark.parametrize("verdict", ["accepted", "rejected"])
def test_metropolis_hastings_shows_why_a_move_is_taken_or_not(watcher, walk, verdict):
    page = walk("metropolis-hastings")
    go_on_to(watcher, page, lambda step: step.proposed != step.before and verdict in page.sentence.text())
    shown = page.figures
    assert (shown["Proposal"] == page.shown.states[page.shown.nodes[0]]) == (verdict == "accepted")
    assert shown["Verdict"] == verdict
    assert (page.acceptance.random < page.acceptance.chances[0].value) == (verdict == "accepted")


def test_rejection_counts_just_the_samples_that_it_says_are_kept(watcher, walk):
    page, kept = walk("rejection"), []
    for _ in range(12):
        watcher.click(page.finish)
        if "is kept" in page.sentence.text():
            kept.append(page.shown.states["bronc"] == "yes")
        else:
            assert page.figures["Verdict"] == "thrown away"
    assert 0 < len(kept) < 12
    assert watcher.beliefs("bronc")[0] == pytest.approx(sum(kept) / len(kept))


def test_it_plays_until_it_is_hidden_and_then_leaves_the_canvas(watcher, walk, qtbot):
    page = walk("importance")
    page.speed.setFocus()
    watcher.press("End", "Ctrl+F11")
    qtbot.waitUntil(lambda: page.shown.sample > 1)
    watcher.press("Ctrl+2")
    assert watcher.session.spotlight is None
    assert watcher.status.startswith("Exact")
    watcher.press("Ctrl+4")
    assert page.play.text() == "Play"
    assert watcher.session.spotlight.states


def test_it_starts_again_when_asked_and_when_the_findings_change(watcher, walk):
    page = walk("likelihood-weighting")
    first = page.sentence.text(), page.figures
    watcher.press("Shift+F11", "Ctrl+Shift+F11", "F11")
    assert (page.sentence.text(), page.figures) == first
    watcher.observe(asia="yes")
    assert page.shown is None
    assert watcher.session.spotlight is None
    watcher.press("Shift+F11")
    assert page.shown.states["asia"] == "yes"


def test_the_canvas_follows_the_node(watcher, walk):
    page = walk("likelihood-weighting")
    watcher.canvas.look_at(watcher.canvas.centre, 2.5)
    for _ in range(6):
        watcher.press("F11")
        assert watcher.canvas.visible_area().contains(watcher.box(page.shown.nodes[0]).rect)


def test_belief_propagation_has_no_draws(walk):
    page = walk("belief-propagation")
    assert "no draws" in page.sentence.text()
    assert not page.next.isEnabled()


def test_impossible_findings_are_told(watcher, walk):
    watcher.observe(tub="yes", either="no")
    assert "impossible" in walk("gibbs").sentence.text()
    assert "“Tuberculosis: yes”" in watcher.messages


def test_stop_also_stops_the_play(watcher, walk):
    page = walk("gibbs")
    watcher.click(page.play)
    watcher.click(watcher.panel.stop)
    assert (page.play.text(), watcher.panel.stop.isEnabled()) == ("Play", False)


def test_a_slow_start_blocks_nothing_and_loses_no_click(watcher, monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(
        step_walk, "sampling_steps", lambda *a, **k: gate.wait(20) and sampling_steps(*a, **k)
    )
    watcher.set_up("likelihood-weighting")
    for _ in range(3):
        watcher.bench.sample.step()
    assert watcher.pages.steps.shown is None
    gate.set()
    watcher.settle()
    assert len(watcher.session.spotlight.states) == 3


@pytest.mark.parametrize("chosen", range(9))
def test_many_states_fold_around_the_chosen_one(chosen):
    rows = folded([Chance(str(index), 1.0, index == chosen) for index in range(9)], 5)
    [place] = [place for place, row in enumerate(rows) if row.is_chosen]
    assert (len(rows), sum(row.value for row in rows)) == (5, 9)
    assert sum(row.value for row in rows[:place]) == chosen
