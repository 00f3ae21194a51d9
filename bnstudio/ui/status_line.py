"""The status line: what the numbers are, how large the network is, and what is running."""

import math

from PySide6.QtWidgets import QProgressBar, QStatusBar

from bnstudio.document.estimate_words import origin
from bnstudio.errors import ImpossibleFindings, ModelError, NoSamples, TooLarge
from bnstudio.model.findings import Kind
from bnstudio.ui.session import Session
from bnstudio.ui.widgets import ElidedLabel, button, holding, label, row, tooltip
from bnstudio.wording import amount, chance, counted

_REASONS = {
    ImpossibleFindings: "the findings are impossible",
    ModelError: "a table is unfinished",
    NoSamples: "no sample agrees with the findings",
    TooLarge: "too large",
}


def _about_beliefs(session: Session) -> list[str]:
    beliefs, findings = session.keeper.shown, session.case.findings.values()
    if not beliefs.are_for(session.network, session.case.findings):
        return ["Computing…"]
    if beliefs.error:
        return [f"No beliefs: {_REASONS.get(type(beliefs.error), 'not computed')}"]
    if estimates := beliefs.estimates:
        parts, about = [f"Approximate: {origin(estimates)}{', refining…' * beliefs.is_refining}"], "about "
        log_evidence = estimates.log_evidence if estimates.converged else math.nan
    elif beliefs.posterior:
        parts, about, log_evidence = ["Exact"], "", beliefs.posterior.log_evidence
    else:
        return ["Sampling…" if beliefs.is_refining else "No samples yet"]
    kinds = {finding.kind for finding in findings} if math.isfinite(log_evidence) else set()
    if Kind.LIKELIHOOD in kinds:
        parts.append(f"log-likelihood of the findings {about}{log_evidence:.4g}")
    elif kinds - {Kind.INTERVENED}:
        parts.append(f"probability of the findings {about}{chance(log_evidence)}")
    if unchecked := sum(
        bool(node.definition and node.definition.needs_checking) for node in session.network.nodes
    ):
        parts.append(f"{counted(unchecked, 'table')} to check")
    return parts


class StatusLine(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.summary, self._activity, self._bar = ElidedLabel("status"), label(role="status"), QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(140)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", session.jobs.cancel_shown, "link")
        self.busy = holding(row(self._activity, self._bar, self.cancel))
        # The banner's offer stays within reach after the banner is dismissed.
        self.sample = button(
            "Use sampling", session.keeper.sample_when_too_large, "link", "Estimate the beliefs"
        )
        self.setSizeGripEnabled(False)
        self.setContentsMargins(12, 0, 8, 0)
        self.setFixedHeight(28)
        self.addWidget(self.summary, 1)
        self.addPermanentWidget(self.sample)
        self.addPermanentWidget(self.busy)
        self.busy.hide()
        for signal in (session.edited, session.shown_beliefs_changed, session.saved):
            signal.connect(self._refresh)
        session.jobs.ticked.connect(self._show_progress)

    def _refresh(self) -> None:
        network, document = self._session.network, self._session.document
        parts = []
        if network.nodes:
            size = f"{counted(len(network), 'node')}, {counted(network.parameter_count, 'parameter')}"
            parts = [
                *_about_beliefs(self._session),
                f"{size} (the full joint table: {amount(network.joint_parameter_count)})",
            ]
        if document.is_modified or document.home:
            parts.append("unsaved changes" if document.is_modified else "saved")
        self.summary.setText("  ·  ".join(parts))
        shown = self._session.keeper.shown
        self.summary.setToolTip(tooltip("\n".join(shown.estimates.doubts if shown.estimates else ())))
        self.sample.setVisible(shown.is_too_large and self._session.beliefs_are_current)

    def _show_progress(self) -> None:
        job = self._session.jobs.slow
        self.busy.setVisible(job is not None)
        if job:
            self._activity.setText(job.progress.stage or job.title)
            self._bar.setRange(0, 100 if job.progress.fraction else 0)
            self._bar.setValue(int(100 * job.progress.fraction))
            self.cancel.setVisible(job.cancellable)
