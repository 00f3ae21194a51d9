import csv

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import bnstudio as bn


def test_a_race_measures_each_method_against_the_exact_beliefs(watcher):
    watcher.observe(dysp="yes")
    watcher.click(watcher.pages.tabs["Race"])
    page, network = watcher.pages.race, watcher.session.network
    for method in ("rejection", "metropolis-hastings", "belief-propagation"):
        watcher.tick(page.ticks[method])
    watcher.fill(page.seconds, "0.05")
    watcher.click(page.go)
    watcher.wait()
    assert sum(bool(curve.name) for curve in page.plot.curves) == 6
    assert "exact beliefs" in page.note.text()
    exact = bn.infer(network, {"dysp": "yes"})
    for method in ("rejection", "gibbs"):
        lap = page.race.laps[method]
        again = bn.infer(network, {"dysp": "yes"}, method=method, samples=lap.samples)
        gaps = [again.array(name) - exact.array(name) for name in network.names if name != "dysp"]
        assert lap.errors[-1] == pytest.approx(np.sqrt(np.mean(np.square(gaps))))
        assert lap.seconds[-1] >= 0.05
    assert watcher.status.startswith("Exact")
    watcher.observe(smoke="yes")
    assert not any(len(curve.x) for curve in page.plot.curves)


def test_a_race_and_a_run_take_turns(watcher):
    watcher.start_a_long_run()
    watcher.press("Ctrl+Shift+R")
    assert (watcher.panel.go.text(), watcher.pages.race.go.text()) == ("Resume", "Stop")
    watcher.click(watcher.panel.go)
    watcher.press("Ctrl+Shift+E")
    assert (watcher.panel.go.text(), watcher.pages.race.go.text()) == ("Pause", "Race")
    assert watcher.pages.race.note.text().startswith("Stopped early")


def give(watcher, name, place, text):
    watcher.click(watcher.title_of(name))
    watcher.fill(watcher.pages.score.fields[place], text)


def test_a_score_is_estimated_without_another_run(watcher):
    watcher.observe(dysp="yes")
    watcher.run("likelihood-weighting")
    estimates, page = watcher.sight.estimates, watcher.pages.score
    watcher.press("Ctrl+Shift+C")
    give(watcher, "lung", 0, "5000")
    give(watcher, "bronc", 1, "-20,5")
    exact = bn.infer(watcher.session.network, {"dysp": "yes"})
    truth, estimate = (5000 * each["lung"]["yes"] - 20.5 * each["bronc"]["no"] for each in (exact, estimates))
    assert page.exact.text() == f"Exact: {truth:.6g}"
    mean, error = map(float, page.figure.text().split("±"))
    assert mean == pytest.approx(estimate, abs=0.06)
    assert abs(mean - truth) < 4 * error < 60
    assert watcher.sight.estimates is estimates
    assert not watcher.session.document.is_modified
    watcher.fill(page.fields[0], "1,000")
    assert not page.figure.isVisible()
    assert "Leave out the comma" in page.note.text()
    watcher.click(page.clear)
    assert page.list.rows.count == 0


def test_a_number_follows_its_state_and_ends_with_the_document(watcher):
    watcher.press("Ctrl+Shift+C")
    give(watcher, "smoke", 0, "10")
    page = watcher.pages.score
    watcher.click(watcher.title_of("smoke"))
    watcher.press("Del")
    assert page.list.rows.count == 0
    watcher.press("Ctrl+Z")
    assert page.exact.text() == "Exact: 5"
    watcher.press("Ctrl+W")
    watcher.open("asia").press("Ctrl+Shift+C")
    assert page.list.rows.count == 0


def simulation_dialog(user):
    user.press("Ctrl+Shift+M")
    dialog = QApplication.activeModalWidget()
    dialog.activateWindow()
    user.qtbot.waitUntil(dialog.isActiveWindow)
    return dialog


def test_simulated_cases_are_saved_and_open_in_learn(watcher, answers, tmp_path):
    watcher.observe(either="yes")
    dialog, path = simulation_dialog(watcher), tmp_path / "cases.csv"
    watcher.fill(dialog.rows, "2000")
    watcher.tick(dialog.given)
    watcher.enter(dialog.missing, "120")
    assert "is not a percentage" in dialog.mistake.text()
    answers.append(path)
    watcher.enter(dialog.missing, "25")
    with path.open() as file:
        either = [row["either"] for row in csv.DictReader(file)]
    assert (len(either), either.count("no")) == (2000, 0)
    assert either.count("yes") == pytest.approx(1500, abs=80)
    assert watcher.messages == "Wrote 2,000 cases to cases.csv, given the findings."
    watcher.turn_to()
    watcher.click_button("Use this table…")
    watcher.click_button("Use it with this network")
    assert len(watcher.bench.learn.source.dataset) == 2000


def test_a_cancelled_simulation_leaves_no_file(watcher, answers, tmp_path):
    dialog, jobs = simulation_dialog(watcher), watcher.session.jobs
    watcher.fill(dialog.rows, "100000000000")
    answers.append(tmp_path / "cases.csv")
    dialog.save.click()
    watcher.qtbot.waitUntil(
        lambda: watcher.window.status.cancel.isVisible() and jobs.slow.progress.fraction > 0
    )
    job = jobs.slow
    watcher.click(watcher.window.status.cancel)
    assert job.finished.wait(5)
    assert not list(tmp_path.iterdir())


def test_the_menu_holds_the_commands_of_the_steps(watcher):
    watcher.press("F11")
    steps, actions = watcher.pages.steps, watcher.window.menus.actions
    actions["Finish this sample\tShift+F11"].trigger()
    watcher.settle()
    assert steps.shown.kind == "verdict"
    actions["Start the steps again\tCtrl+Shift+F11"].trigger()
    assert steps.shown is None


def test_a_refused_number_holds_the_score_back_until_it_is_mended(watcher):
    watcher.press("Ctrl+Shift+C")
    page = watcher.pages.score
    give(watcher, "lung", 0, "5,000")
    give(watcher, "tub", 0, "800")
    assert (page.exact.text(), page.note.text()[:17]) == ("", "Lung cancer, yes:")
    watcher.click(watcher.title_of("lung"))
    assert page.fields[0].text() == "5,000"
    watcher.fill(page.fields[0], "5000")
    assert page.exact.text() == "Exact: 283.32"
