"""Says whether a run can be trusted, and gives its figures."""

import math
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import PROPAGATION
from bnstudio.model.findings import Kind
from bnstudio.ui.sample.methods import title_of
from bnstudio.ui.sample.runner import Phase, Runner
from bnstudio.ui.widgets import STRETCH, ElidedLabel, column, label, row
from bnstudio.wording import amount, chance, counted, percent

_HINT = "Press Run to estimate the beliefs, and watch the bars settle."


def _evidence(estimates: Estimates, kinds: set[Kind]) -> Iterator[tuple[str, str]]:
    if not (kinds - {Kind.INTERVENED} and math.isfinite(estimates.log_evidence)):
        return
    error = estimates.log_evidence_error
    if Kind.LIKELIHOOD in kinds:
        yield "Log-likelihood of findings", f"≈ {estimates.log_evidence:.4g}".replace("-", "−")
    else:
        yield "Probability of findings", f"≈ {chance(estimates.log_evidence)}"
    if error and math.isfinite(error):
        yield "   its relative error", f"{100 * error:.2g} %" if error < 0.995 else "over 100 %"


def figures(estimates: Estimates, kinds: set[Kind]) -> Iterator[tuple[str, str]]:
    """Only those that the method has. `kinds` are those of the findings."""
    yield "Iterations" if estimates.method == PROPAGATION else "Samples", amount(estimates.samples)
    if (effective := estimates.effective_samples) is not None:
        # For chains they are counted in the trace, which leaves out draws of a long run.
        is_lower_bound = estimates.r_hat is not None and estimates.trace_step > 1 and estimates.converged
        yield "Effective samples", "≥ " * is_lower_bound + amount(int(effective))
    if (r_hat := estimates.r_hat) is not None:
        yield "R-hat", f"{r_hat:.3f}" if math.isfinite(r_hat) else "∞"
    for name, share in (("Accepted", estimates.acceptance), ("Jumps accepted", estimates.jump_acceptance)):
        if share is not None:
            yield name, f"{percent(share)} %"
    yield from _evidence(estimates, kinds)
    yield "Working time", f"{estimates.seconds:.{1 if estimates.seconds >= 1 else 3}f} s"


class Verdict(QFrame):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.headline, self.about = label(role="strong"), ElidedLabel("status")
        self.names, self.values, self.reasons = label(role="hint"), label(), label(wrap=True)
        self.values.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.reasons.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setAccessibleName("Verdict")
        heading = column(self.headline, self.about, spacing=1)
        self.setLayout(column(heading, row(self.names, STRETCH, self.values, spacing=0), self.reasons))
        runner.sight_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        runner = self._runner
        run, estimates = runner.run, runner.sight.estimates
        kinds = {finding.kind for finding in run.findings.values()} if run else set()
        rows = list(figures(estimates, kinds)) if estimates is not None else []
        headline, reasons = self._words()
        for part, text in (
            (self.headline, headline),
            (self.about, f"{title_of(run.method, run.options)}: {runner.phase.value}" if run else ""),
            (self.names, "\n".join(name for name, _ in rows)),
            (self.values, "\n".join(value for _, value in rows)),
            (self.reasons, reasons),
        ):
            part.setText(text)
            part.setVisible(bool(text))

    def _words(self) -> tuple[str, str]:
        runner, sight = self._runner, self._runner.sight
        if runner.phase is Phase.IDLE:
            return (
                "",
                _HINT if runner.has_nodes else "Draw or open a network, and then estimate its beliefs here.",
            )
        if runner.phase is Phase.FAILED:
            return "⚠ No estimates", runner.failure
        if sight.estimates is None:
            if not sight.samples:
                return "Burning in…" if sight.is_burning_in else "Preparing…", ""
            return "No estimates yet", f"None of {counted(sight.samples, 'sample')} agrees with the findings."
        if not sight.estimates.converged:
            return "⚠ Not converged" + " yet" * runner.is_under_way, " ".join(sight.estimates.doubts)
        if sight.estimates.method == PROPAGATION:
            return "✓ Converged", "The messages have settled. Loops can still leave the beliefs wrong."
        return "✓ Converged", ""
