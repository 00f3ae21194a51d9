"""The prior, the likelihood and the posterior of one cell of a table."""

from bnstudio.document.cells import short_count
from bnstudio.model.cell_estimate import CellEstimate, Counts, beta_densities
from bnstudio.model.table import Table
from bnstudio.ui.plots import Curve, Mark, Plot
from bnstudio.wording import percent, quoted


def _mark(name: str, counts: Counts) -> Mark:
    share = counts.state / counts.total
    fraction = f"{short_count(counts.state)}/{short_count(counts.total)}"
    return Mark(f"{name} {fraction} = {percent(share)} %", share)


class RowPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Prior, likelihood and posterior")
        self.empty_text = "This row has no counts to plot."
        self.setMaximumWidth(520)

    def show_cell(self, table: Table, row: int, column: int, state: str) -> None:
        cell = CellEstimate.of(table, row, column)
        betas, marks = {}, []
        if cell.prior.total and cell.data.total:
            betas = {"Posterior": cell.posterior, "Likelihood": cell.likelihood, "Prior": cell.prior}
            marks = [_mark("Posterior mean", cell.posterior), _mark("Maximum likelihood", cell.data)]
        elif cell.prior.total:
            betas, marks = {"Prior, with no cases": cell.prior}, [_mark("Mean", cell.prior)]
        elif cell.data.total:
            # The brackets in the grid come from the same curve; a count of zero leaves only a likelihood.
            betas = {"From the counts": cell.data} if min(cell.data) else {"Likelihood": cell.likelihood}
            marks = [_mark("Estimate", cell.data)]
        proper = {name: beta for name, beta in betas.items() if min(beta) > 0}
        points = beta_densities(list(proper.values())) if proper else []
        curves = [Curve(name, x, y) for name, (x, y) in zip(proper, points, strict=True)]
        self.show_curves(curves, marks, f"Probability of {quoted(state)}", "Density")
