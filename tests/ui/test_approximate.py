"""How estimates are drawn and spoken of."""

import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

import bnstudio as bn
from bnstudio.ui import theme
from bnstudio.ui.canvas.bars import Bar, paint_bar


def show(user, method="likelihood-weighting", findings=None, **options):
    estimates = bn.infer(user.session.network, findings, method=method, seed=1, **options)
    user.session.keeper.show_estimates(estimates)
    user.settle()
    return estimates


def pixels_of(image, shade):
    """Where the picture has just this colour: rows and columns."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    cells = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return np.nonzero(cells == theme.colour(shade).rgb())


def test_estimates_stand_in_for_the_beliefs_until_the_findings_change(asia):
    estimates = show(asia, samples=20_000)
    assert asia.beliefs("smoke") == tuple(estimates.array("smoke"))
    assert asia.marks("smoke") == ("approximate",)
    assert asia.numbers("smoke")[0] == f"≈{100 * estimates['smoke']['yes']:.1f}"
    assert asia.status.startswith("Approximate: likelihood weighting, 20,000 samples, converged")
    assert asia.session.beliefs.posterior["smoke"]["yes"] == pytest.approx(0.5)
    asia.click(asia.title_of("smoke"))
    assert "% ± 0.7" in asia.canvas.accessibleDescription()  # 1.96 times the root of 0.25 / 20,000
    asia.press("Ctrl+T")
    assert "± 0.7 points" in asia.bench.target.accuracy.text()
    assert asia.bench.target.figure.text().startswith("≈")
    asia.click(asia.state_of("asia", "yes"))
    assert asia.numbers("smoke") == ["50.0", "50.0"]
    assert asia.status.startswith("Exact")
    assert not asia.bench.target.accuracy.isVisible()


def test_a_few_samples_look_doubtful_and_only_what_is_known_reads_0_or_100(asia):
    asia.click(asia.state_of("lung", "yes"))
    estimates = show(asia, findings={"lung": "yes"}, samples=5)
    assert estimates["asia"]["yes"] == 0
    assert asia.numbers("asia") == ["≈0.0", "≈100"]
    assert asia.marks("asia") == ("not converged",)
    assert asia.numbers("lung") == ["100", "0"]
    assert asia.marks("lung") == ("observed",)
    assert "not converged" in asia.status
    assert "probability of the findings" not in asia.status


def test_belief_propagation_is_approximate_and_has_no_interval(asia):
    show(asia, "belief-propagation")
    asia.click(asia.title_of("dysp"))
    assert asia.marks("dysp") == ("approximate",)
    assert "≈" in asia.canvas.accessibleDescription()
    assert "±" not in asia.canvas.accessibleDescription()
    assert "iterations, converged" in asia.status


def test_a_whisker_spans_the_interval(qapp):
    image = QImage(1000, 20, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint_bar(painter, QRectF(0, 4, 1000, 13), Bar(0.4, margin=0.1), theme.LIGHT)
    _, columns = pixels_of(image, theme.LIGHT.text)
    assert (columns.min(), columns.max()) == pytest.approx((300, 500), abs=1)


def test_far_out_each_node_is_still_marked(asia):
    asia.canvas.look_at(asia.canvas.centre, 0.3)
    assert not len(pixels_of(asia.canvas.grab().toImage(), theme.current().warning)[0])
    show(asia, samples=20_000)
    rows, columns = pixels_of(asia.canvas.grab().toImage(), theme.current().warning)
    for name in asia.session.network.names:
        corner = asia.at(asia.box(name).rect.topLeft())
        assert np.hypot(columns - corner.x(), rows - corner.y()).min() < 15


def test_an_exported_picture_says_that_it_is_approximate(asia, answers, tmp_path):
    estimates = show(asia, samples=20_000)
    answers.append(tmp_path / "asia.svg")
    asia.window.files.export_picture(".svg", "SVG drawing")
    asia.settle()
    drawing = (tmp_path / "asia.svg").read_text(encoding="utf-8")
    assert f"≈{100 * estimates['bronc']['yes']:.1f}" in drawing
    assert "Approximate beliefs: likelihood weighting" in drawing


def test_no_sampler_is_imported_at_launch():
    program = "import sys, bnstudio.ui.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert "bnstudio.ui.session" in loaded
    assert {name for name in loaded if ".sampling." in name} <= {"bnstudio.inference.sampling.options"}
