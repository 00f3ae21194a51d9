"""Regenerates the pictures of the manual: python3 run.py dev python docs/screenshots.py [DATA]

DATA is a folder with cleveland.csv and sachs_interventional.txt, by default ../shared/data.
"""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from bnstudio.document.document import Document
from bnstudio.model import recipe_edits
from bnstudio.model.knowledge import Knowledge
from bnstudio.model.project import Selection
from bnstudio.ui.app import application
from bnstudio.ui.self_test import settle
from bnstudio.ui.window import Window

PICTURES = Path(__file__).parent / "pictures"


def shown():
    window = Window()
    window.resize(1380, 860)
    window.show()
    return window


def opened(example, **findings):
    window = shown()
    session = window.session
    session.open(Document.open(example))
    for name, state in findings.items():
        session.click_state(session.network.node(name), state)
    return window


def select(window, *names):
    window.session.select(Selection.of_nodes(*(window.session.network.node(name).id for name in names)))


def take(window, name, close=True):
    settle(window)
    if learning := window.bench.learning:
        settle(window)
        learning.graph.view.glide.setCurrentTime(learning.graph.view.glide.duration())
    window.grab().save(str(PICTURES / f"{name}.png"))
    if close:
        window.session.open(None)
        window.close()


def with_table(path, *edits):
    """Each edit is a function of `recipe_edits` and its arguments."""
    window = shown()
    window.files.open(path)
    for edit, *arguments in edits:
        settle(window)
        source = window.bench.learn.source
        source.edit("Edit", edit(source.recipe, *arguments))
    settle(window)
    return window, window.bench.learn


def cleveland(data):
    label = recipe_edits.label_values
    window, learn = with_table(
        data / "cleveland.csv",
        (label, "num", ["0"], "healthy"),
        (label, "num", ["1", "2", "3", "4"], "disease"),
        (recipe_edits.set_positive, "num", "disease"),
        (recipe_edits.set_role, "num", "outcome"),
        *(
            (label, "thal", [code], text)
            for code, text in (("3", "normal"), ("6", "fixed"), ("7", "reversible"))
        ),
    )
    learn.table.selection.pick(learn.source.dataset.find("num"))
    take(window, "table-values", close=False)
    learn.table.selection.pick(learn.source.dataset.find("thalach"))
    take(window, "table-bins", close=False)
    learn.learn_graph()
    take(window, "proposal", close=False)
    others = tuple(name for name in learn.source.dataset.names if name not in ("Age", "Sex"))
    window.session.edit(
        "Tiers", replace(window.session.project, knowledge=Knowledge(tiers=(("Age", "Sex"), others)))
    )
    learn.learn_graph()
    settle(window)
    learn.accept()
    take(window, "learned")


def sachs(data):
    window, learn = with_table(
        data / "sachs_interventional.txt", (recipe_edits.set_role, "INT", "interventions")
    )
    form = learn.panel.search
    pick(form.score, "BDeu")
    form.resamples.setText("200")
    learn.learn_graph()
    take(window, "sachs")


def pick(choice, text):
    choice.setCurrentText(text)
    choice.activated.emit(choice.currentIndex())


def sampling():
    window = opened("asia", xray="yes", dysp="yes")
    window.bench.choose("Sample")
    sample = window.bench.sample
    form, pages = sample.panel.form, sample.pages
    select(window, "lung")
    pick(form.method, "Gibbs sampling")
    form.samples.setText("20,000")
    sample.run()
    take(window, "sample", close=False)

    network = window.session.network
    for name, cost in (("lung", 40_000), ("tub", 9_000), ("bronc", 300)):
        pages.score.score.assign(network.node(name), 0, cost)
    sample.show_page("Score")
    take(window, "sample-score", close=False)

    sample.runner.clear()
    for tick in pages.race.ticks.values():
        tick.setChecked(True)
    sample.race()
    take(window, "sample-race", close=False)

    form.textbook.click()
    sample.run()
    take(window, "sample-trapped", close=False)

    sample.runner.clear()
    form.textbook.click()
    pick(form.method, "Metropolis-Hastings")
    step = None
    while not (step and step.kind == "propose" and step.sample > 10 and 0.2 < step.ratio < 0.9):
        sample.step()
        settle(window)
        step = pages.steps.shown
    take(window, "sample-steps")


def main():
    application()
    PICTURES.mkdir(exist_ok=True)

    window = opened("asia", smoke="yes", dysp="yes", asia="no")
    window.session.set_target(window.session.network.node("lung").id)
    take(window, "reason")

    window = opened("burglary")
    window.bench.choose("Build")
    select(window, "Alarm")
    take(window, "build")

    window = opened("asia", xray="yes")
    select(window, "asia", "smoke")
    window.bench.ask("Are two nodes independent?")
    take(window, "independence")

    window = opened("asia", dysp="yes")
    select(window, "lung")
    window.bench.ask("Show steps")
    settle(window)
    window.bench.question.next.click()
    take(window, "steps")

    window = opened("hepar2", jaundice="present", itching="present", ama="present")
    select(window, "PBC")
    take(window, "far-out")

    sampling()

    data = Path(sys.argv[1] if sys.argv[1:] else PICTURES.parents[2] / "shared" / "data").resolve()
    if data.is_dir():
        cleveland(data)
        sachs(data)
    else:
        print(f"There is no folder {data}, so the pictures of learning stay as they are.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ.update(QT_QPA_PLATFORM="offscreen", BNSTUDIO_STATE=state)
        main()
