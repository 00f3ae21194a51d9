"""Each function draws one aspect of a run into a plot."""

import numpy as np

from bnstudio.document.watched_run import Sight
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import CHAINS, PROPAGATION
from bnstudio.ui.plot_legend import STYLES
from bnstudio.ui.plots import Band, Curve, Level, Plot
from bnstudio.wording import percent

_STRETCHES = 64


def _say(plot: Plot, text: str) -> None:
    plot.empty_text = text
    plot.show_curves([])


def draw_estimate(plot: Plot, sight: Sight, name: str, state: int, exact: float | None) -> None:
    assert sight.estimates is not None
    samples = np.array([moment.samples for moment in sight.course], float)
    beliefs, reach = (100 * np.array(numbers) for numbers in sight.belief_course(name, state))
    band, latest = None, f"{beliefs[-1]:.2f}"
    if len(reach):
        band = Band("95 % band", samples, (beliefs - reach).clip(0), (beliefs + reach).clip(max=100))
        latest += f" ± {reach[-1]:.2f}" if sight.estimates.converged else " (not converged)"
    plot.log_x = sight.estimates.method != PROPAGATION
    plot.show_curves(
        [Curve(latest, samples, beliefs)],
        x_label="Samples" if plot.log_x else "Iterations",
        y_label="Belief, %",
        levels=[] if exact is None else [Level(f"Exact {100 * exact:.2f}", 100 * exact)],
        band=band,
    )


def draw_trace(plot: Plot, estimates: Estimates, name: str, state: int) -> None:
    """Thousands of noughts and ones would fill the plot, so each point is a stretch's share of them."""
    hits = estimates.trace(name) == state
    chains, draws = hits.shape
    if not draws:
        _say(plot, "No draws have been traced yet.")
        return
    width = -(-draws // _STRETCHES)
    stretches = draws // width
    shares = 100 * hits[:STYLES, : stretches * width].reshape(-1, stretches, width).mean(axis=2)
    ends = np.arange(1, stretches + 1) * width * estimates.trace_step
    is_chain = estimates.method in CHAINS
    whose = "each chain" if chains <= STYLES else f"{STYLES} of the chains"
    plot.show_curves(
        [Curve(str(chain) if is_chain else "", ends, each) for chain, each in enumerate(shares, 1)],
        x_label=f"Draws of {whose}" if is_chain else "Draws",
        y_label="In the state, %" if width == 1 else f"% of {width} draws",
    )


def draw_autocorrelation(plot: Plot, estimates: Estimates, name: str, state: int) -> None:
    correlations = estimates.autocorrelation(name, estimates.network.states(name)[state])
    if not len(correlations):
        _say(plot, "No chain has moved into or out of this state, so there is nothing to correlate.")
        return
    lags = np.arange(len(correlations)) * estimates.trace_step
    along = (
        "Lag, in draws" if estimates.trace_step == 1 else f"Lag, in draws ({estimates.trace_step:,} apart)"
    )
    plot.show_curves([Curve("", lags, correlations)], x_label=along, levels=[Level("", 0)])


def draw_weights(plot: Plot, estimates: Estimates) -> None:
    logs = np.sort(estimates.log_weights)[::-1]
    if not (len(logs) and np.isfinite(logs[0])):
        _say(plot, "None of the traced draws has any weight.")
        return
    weights = np.exp(logs - logs[0])
    zeros = float(np.mean(np.isneginf(logs)))
    plot.show_curves(
        [
            Curve(
                f"{percent(zeros)} % weigh nothing" if zeros else "",
                np.linspace(0, 100, len(logs)),
                weights / weights.mean(),
            )
        ],
        x_label="% of draws, heaviest first",
        y_label="Weight ÷ mean",
        levels=[Level("Equal weights", 1)],
    )


def draw_acceptance(plot: Plot, sight: Sight) -> None:
    assert sight.estimates is not None
    samples = [moment.samples for moment in sight.course]
    rates = {
        "Proposals" if sight.estimates.method in CHAINS else "": [each.acceptance for each in sight.course],
        "Jumps": [each.jump_acceptance for each in sight.course],
    }
    curves = [
        Curve(name, samples, 100 * np.array(shares, float))
        for name, shares in rates.items()
        if shares[-1] is not None
    ]
    plot.show_curves(curves, x_label="Samples", y_label="Accepted, %", levels=[Level("", 0)])
