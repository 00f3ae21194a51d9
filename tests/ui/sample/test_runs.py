import subprocess
import sys

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.document import beliefs
from bnstudio.document.watched_run import Sight
from bnstudio.errors import TooLarge
from bnstudio.inference.sampling.options import APPROXIMATE
from bnstudio.model.findings import Finding, Kind

FINDINGS = {"xray": "yes", "dysp": "yes"}
PLOTS = {
    "rejection": {"Trace", "Acceptance rate"},
    "likelihood-weighting": {"Trace", "Weights"},
    "importance": {"Trace", "Weights"},
    "gibbs": {"Trace", "Autocorrelation", "Acceptance rate"},
    "metropolis-hastings": {"Trace", "Autocorrelation", "Acceptance rate"},
    "belief-propagation": set(),
}


def assert_shows(user, expected):
    for name in user.session.network.names:
        assert user.beliefs(name) == pytest.approx(expected.array(name), abs=1e-12)


@pytest.mark.parametrize("method", APPROXIMATE)
def test_a_run_ends_with_the_numbers_of_infer(watcher, method):
    watcher.observe(**FINDINGS)
    watcher.click(watcher.title_of("lung"))
    is_sampler = method != "belief-propagation"
    watcher.run(method, **({"samples": "40,000", "seed": "7"} if is_sampler else {}))
    network, page = watcher.session.network, watcher.pages.plots
    expected = bn.infer(network, FINDINGS, method=method, samples=40_000, seed=7)
    assert_shows(watcher, expected)
    assert watcher.status.startswith("Approximate")
    assert watcher.panel.verdict.headline.text() == "✓ Converged"
    assert watcher.figures["Samples" if is_sampler else "Iterations"] == f"{expected.samples:,}"
    assert (
        ("R-hat" in watcher.figures)
        == ("Autocorrelation" in PLOTS[method])
        == watcher.form.chains.isVisible()
    )
    assert watcher.form.damping.isVisible() != is_sampler
    assert {plot.accessibleName() for plot in page.plots if plot.isVisible()} == {
        "Running estimate",
        *PLOTS[method],
    }
    [(_, samples, estimates)], [level] = page.estimate.curves, page.estimate.levels
    assert (samples[-1], estimates[-1]) == pytest.approx((expected.samples, 100 * expected["lung"]["yes"]))
    assert level.y == pytest.approx(100 * bn.infer(network, FINDINGS)["lung"]["yes"])
    if is_sampler:
        assert samples[0] < 1000, "the early noise is there to be seen"
        assert page.estimate.band.high[-1] - estimates[-1] == pytest.approx(
            196 * expected.errors("lung")[0], rel=1e-3
        )
    assert not page.grab().isNull()


def test_the_plots_follow_the_selection_and_the_state(watcher):
    watcher.run("gibbs", samples="2000", chains="6", burn_in="10", thin="2")
    expected = bn.infer(watcher.session.network, method="gibbs", samples=2000, chains=6, burn_in=10, thin=2)
    watcher.click(watcher.title_of("bronc"))
    watcher.choose(watcher.pages.subject.states, "no")
    page = watcher.pages.plots
    assert page.estimate.curves[0].y[-1] == pytest.approx(100 * expected["bronc"]["no"])
    assert len(page.trace.curves) == 6
    assert np.mean([curve.y for curve in page.trace.curves]) == pytest.approx(55, abs=5)
    assert page.autocorrelation.curves[0].y[0] == pytest.approx(1)


def test_a_trapped_chain_is_not_converged_and_says_why(watcher):
    watcher.set_up("gibbs", samples="4000")
    watcher.tick(watcher.form.textbook)
    watcher.press("Ctrl+Return")
    watcher.wait()
    verdict = watcher.panel.verdict
    expected = bn.infer(watcher.session.network, method="gibbs", samples=4000, textbook=True)
    assert verdict.headline.text() == "⚠ Not converged"
    assert verdict.reasons.text() == " ".join(expected.doubts)
    assert verdict.about.text() == "Gibbs sampling, textbook: finished"


def test_pausing_resuming_stopping_and_clearing(watcher):
    watcher.start_a_long_run()
    watcher.click_button("Pause")
    paused = watcher.sight
    watcher.wait()
    assert watcher.sight is paused
    watcher.click_button("Resume")
    watcher.qtbot.waitUntil(lambda: watcher.sight.samples > paused.samples)
    watcher.press("Ctrl+Shift+P", "Ctrl+Shift+P", "Ctrl+.")
    assert watcher.session.jobs.idle
    assert watcher.panel.verdict.about.text().endswith("stopped early")
    network = watcher.session.network
    assert_shows(watcher, bn.infer(network, method="likelihood-weighting", samples=watcher.sight.samples))
    watcher.click(watcher.panel.clear)
    assert_shows(watcher, bn.infer(network))


def test_running_for_a_time_and_to_a_precision(watcher):
    watcher.choose(watcher.form.limit, "A time")
    watcher.run("importance", seconds="0,05")
    assert 0.05 <= watcher.sight.estimates.seconds < 1
    watcher.choose(watcher.form.limit, "A precision")
    watcher.enter(watcher.form.precision, "0.4")
    watcher.wait()
    assert 0.001 < 1.96 * watcher.sight.estimates.errors("smoke")[0] <= 0.004


@pytest.mark.parametrize("change", ["finding", "network", "document"])
def test_a_change_ends_the_run_and_leaves_nothing_stale(watcher, change):
    watcher.start_a_long_run()
    watcher.click(watcher.title_of("dysp"))
    watcher.press("Ctrl+T")
    assert watcher.panel.go.text() == "Pause", "a target changes no belief"
    watcher.press({"finding": "1", "network": "Del", "document": "Ctrl+W"}[change])
    if change == "document":
        watcher.open("asia").press("Ctrl+4")
    assert watcher.session.jobs.idle
    assert watcher.status.startswith("Exact")
    assert (watcher.panel.go.text(), watcher.figures, watcher.pages.plots.estimate.curves) == ("Run", {}, [])


def test_other_workspaces_show_the_exact_beliefs(watcher):
    watcher.start_a_long_run()
    watcher.press("Ctrl+2")
    watcher.wait()
    assert watcher.status.startswith("Exact")
    assert_shows(watcher, bn.infer(watcher.session.network))
    watcher.press("Ctrl+4")
    assert watcher.panel.go.text() == "Resume"
    assert_shows(watcher, watcher.sight.estimates)


def test_the_steps_take_the_canvas_and_give_it_back(watcher):
    watcher.start_a_long_run()
    watcher.press("F11", "F11")
    assert watcher.pages.steps.isVisible()
    assert not watcher.panel.verdict.isVisible()
    assert len(watcher.session.spotlight.states) == 2
    assert watcher.session.keeper.shown.estimates is None
    watcher.click(watcher.pages.tabs["Plots"])
    assert watcher.session.spotlight is None
    assert_shows(watcher, watcher.sight.estimates)


def test_another_setting_ends_the_run_which_keeps_its_own_name(watcher):
    watcher.start_a_long_run()
    watcher.set_up("gibbs")
    assert watcher.panel.verdict.about.text() == "Likelihood weighting: stopped early"


@pytest.fixture
def too_large(monkeypatch):
    def refuse(*_, **__):
        raise TooLarge("It would need a great deal.")

    monkeypatch.setattr(beliefs, "infer", refuse)


@pytest.mark.parametrize("is_exact", [True, False])
@pytest.mark.parametrize("keys", ["Ctrl+Return", "Ctrl+Shift+R"])
def test_impossible_findings_get_the_usual_message(watcher, request, is_exact, keys):
    if not is_exact:
        request.getfixturevalue("too_large")
    watcher.observe(lung="yes", either="no")
    watcher.window.banners.say("beliefs", None)
    watcher.press(keys)
    watcher.wait()
    assert watcher.messages.startswith("These findings are impossible together")
    assert not watcher.beliefs("smoke")
    watcher.click_button("Retract Lung")
    assert len(watcher.session.case.findings) == 1


def test_without_exact_beliefs_a_run_and_a_race_say_so(watcher, too_large):
    watcher.observe(**FINDINGS)
    watcher.run("importance")
    assert watcher.beliefs("lung")[0] == pytest.approx(0.6213, abs=0.02)
    assert not watcher.pages.plots.estimate.levels
    assert "no exact value" in watcher.pages.plots.note.text()
    watcher.press("Ctrl+Shift+E")
    race = watcher.pages.race
    watcher.tick(race.ticks["belief-propagation"])
    watcher.enter(race.seconds, "0.03")
    watcher.wait()
    assert "stated standard error" in race.note.text()
    assert race.results["belief-propagation"].text() == "⚠ no result"
    lap = race.race.laps["likelihood-weighting"]
    errors = bn.infer(
        watcher.session.network, FINDINGS, method="likelihood-weighting", samples=lap.samples
    ).errors
    free = [errors(name) for name in watcher.session.network.names if name not in FINDINGS]
    assert lap.errors[-1] == pytest.approx(np.sqrt(np.mean(np.square(free))))


def test_a_run_in_which_no_sample_fits_says_so(watcher):
    watcher.observe(asia="yes", tub="yes", lung="yes")
    watcher.run("rejection", samples="20")
    assert watcher.panel.verdict.headline.text() == "⚠ No estimates"
    assert watcher.status.startswith("Exact")


@pytest.mark.parametrize(
    ("field", "text"), [("samples", "0"), ("samples", "1.5"), ("seed", "x"), ("chains", "0")]
)
def test_a_wrong_setting_is_named(watcher, field, text):
    watcher.run("gibbs", **{field: text})
    assert watcher.messages.startswith(f"{field.title()}: “{text}” is not")
    assert watcher.sight.estimates is None


def test_the_course_of_any_run_is_short():
    estimates, sight = bn.infer(bn.load("asia"), method="rejection", samples=10), Sight()
    for samples in np.unique(np.geomspace(1, 1e12, 3000).astype(int)).tolist():
        estimates.samples = samples
        sight = sight.after(estimates)
    assert 200 < len(sight.course) < 300
    assert (sight.course[0].samples, sight.course[-1].samples) == (1, 10**12)


def test_the_window_opens_without_the_workspace():
    program = "import sys, bnstudio.ui.window; print([m for m in sys.modules if 'ui.sample' in m])"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_a_burn_in_can_be_paused_and_a_mended_mistake_is_no_longer_shown(watcher):
    watcher.set_up("gibbs", burn_in="abc")
    watcher.click(watcher.panel.go)
    assert "not a whole number" in watcher.messages
    watcher.fill(watcher.form.burn_in, "999999999")
    watcher.click(watcher.panel.go)
    watcher.qtbot.waitUntil(lambda: watcher.panel.verdict.headline.text() == "Burning in…")
    watcher.click(watcher.panel.go)
    watcher.wait()
    assert (watcher.panel.go.text(), watcher.messages) == ("Resume", "")


def test_a_finding_can_be_typed_without_leaving_the_workspace(watcher):
    watcher.press("Ctrl+G")
    assert watcher.panel.findings.search.hasFocus()


def test_a_conflict_blames_only_interventions_that_can_matter(watcher):
    network, session = watcher.session.network, watcher.session
    session.set_finding(network.node("bronc").id, Finding(Kind.INTERVENED, ("yes",)))
    watcher.observe(tub="yes", either="no")
    assert "impossible together" in watcher.messages
    assert "intervention" not in watcher.messages
