import numpy as np
import pytest
from PySide6.QtGui import QImage

import bnstudio as bn
from bnstudio.document.document import Document
from bnstudio.layout.layered import placed
from bnstudio.model.node import Node
from bnstudio.model.project import Project
from bnstudio.model.table import Table
from bnstudio.ui.plot_legend import STYLES, curve_pen
from bnstudio.ui.plots import Band, Level, Plot


def editing(user, data, prior):
    counts = np.add(data, prior)
    table = Table(counts / counts.sum(), counts.sum(), prior=prior)
    coin = Node(0, "coin", ("heads", "tails"), (), table)
    user.session.open(Document(placed(Project(bn.Network((coin,))))))
    user.edit_table("coin")
    return user.bench.table


def test_four_heads_in_five(user):
    editor = editing(user, [4, 1], 1.0)
    assert [mark.text for mark in editor.plot.marks] == [
        "Posterior mean 5/7 = 71.4 %",
        "Maximum likelihood 4/5 = 80.0 %",
    ]
    assert [curve.name for curve in editor.plot.curves] == ["Posterior", "Likelihood", "Prior"]
    _, x, y = editor.plot.curves[0]
    assert (np.trapezoid(y, x), np.trapezoid(x * y, x)) == pytest.approx((1, 5 / 7), abs=1e-3)
    assert (editor.view.cells.text(0, 2), editor.view.cells.detail(0, 2)) == ("5 cases", "and a prior of 2")
    user.press("Right")
    assert editor.plot.marks[0].x == pytest.approx(2 / 7)
    user.click(editor.plotting)
    assert not editor.plot.isVisible()


@pytest.mark.parametrize(
    ("data", "prior", "names"),
    [
        ([4, 1], 0.0, ["From the counts"]),
        ([5, 0], 0.0, ["Likelihood"]),
        ([0, 0], 0.01, ["Prior, with no cases"]),
        ([1e9, 0], 0.25, ["Posterior", "Likelihood", "Prior"]),
    ],
)
def test_only_the_curves_that_exist_are_drawn(user, data, prior, names):
    assert [curve.name for curve in editing(user, data, prior).plot.curves] == names


@pytest.mark.parametrize("y", [[-5.0], [2.0, 2.0], [-np.inf, 1, 3], np.sin(np.arange(100_000))])
def test_any_curve_is_drawn(user, y):
    plot = Plot("Score")
    plot.resize(260, 140)
    blank = plot.grab().toImage()
    plot.show_curves([("", range(len(y)), y)], x_label="Step", y_label="Score")
    assert plot.grab().toImage() != blank


def inked(plot):
    """Which pixels differ from the background."""
    image = plot.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()].astype(int)
    return abs(pixels - pixels[-1, -1]) > 40


def test_a_power_law_is_straight_on_logarithmic_axes(user):
    plot, x = Plot("Error", log_x=True, log_y=True), np.geomspace(1, 1e6, 50)
    plot.resize(400, 300)
    plot.show_curves([("", [0, *x], [1, *x**-0.5])])
    rows, columns = np.nonzero(inked(plot)[:270, 60:])
    assert np.corrcoef(rows, columns)[0, 1] > 0.999


def test_a_level_widens_the_axis_and_the_start_of_a_band_does_not(user):
    plot, x = Plot("Estimate"), np.arange(3.0)
    plot.resize(400, 300)
    plot.show_curves([("", x, [9, 10, 9])])
    plain, axis = plot.grab().toImage(), inked(plot)[:, :15]
    plot.show_curves([("", x, [9, 10, 9])], band=Band("", x, *np.array([[-1e9, 9, 9], [1e9, 10, 10]])))
    assert plot.grab().toImage() != plain
    assert (inked(plot)[:, :15] == axis).all()
    plot.show_curves([("", x, [9, 10, 9])], levels=[Level("", 100)])
    assert inked(plot)[:20, 60:380].all(axis=1).any()


def test_curves_differ_in_more_than_colour(user):
    pens = [curve_pen(style) for style in range(STYLES)]
    assert len({tuple(pen.dashPattern()) for pen in pens}) == len({pen.color().rgb() for pen in pens}) >= 6
