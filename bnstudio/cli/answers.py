"""Beliefs, exact or estimated, as a table and as JSON."""

import math
from typing import Any

from bnstudio.cli.output import note
from bnstudio.inference.results import Expectation, Posteriors
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.inference.sampling.options import PROPAGATION
from bnstudio.wording import chance, counted


def warn(beliefs: Posteriors) -> None:
    if isinstance(beliefs, Estimates) and not beliefs.converged:
        note(f"Warning: not converged, so do not rely on these numbers. {' '.join(beliefs.doubts)}")


def _errors(beliefs: Posteriors, name: str) -> list[float]:
    errors = beliefs.errors(name) if isinstance(beliefs, Estimates) else None
    return [] if errors is None else list(errors.tolist())


def fields(beliefs: Posteriors, names: list[str]) -> dict[str, Any]:
    common = {"posteriors": {name: beliefs[name] for name in names}, "log_evidence": beliefs.log_evidence}
    if not isinstance(beliefs, Estimates):
        return common | {"exact": True}
    figures = ("log_evidence_error", "effective_samples", "r_hat", "acceptance", "jump_acceptance", "seconds")
    is_sampled = beliefs.method != PROPAGATION
    errors = {name: dict(zip(beliefs[name], _errors(beliefs, name), strict=False)) for name in names}
    return common | {
        "exact": False,
        "converged": beliefs.converged,
        "doubts": beliefs.doubts,
        "samples" if is_sampled else "iterations": beliefs.samples,
        "standard_errors": errors if is_sampled else None,
        **{name: None if (figure := getattr(beliefs, name)) == math.inf else figure for name in figures},
    }


def table(beliefs: Posteriors, names: list[str]) -> tuple[list[str], list[list[str]]]:
    rows: list[list[str]] = []
    for name in names:
        errors = _errors(beliefs, name)
        for index, (state, p) in enumerate(beliefs[name].items()):
            numbers = [f"{p:.4g}", f"{errors[index]:.2g}"] if errors else [f"{p:.6g}"]
            rows.append(["" if index else name, state, *numbers])
    return ["node", "state", "probability", "standard error"][: len(rows[0]) if rows else 3], rows


def _verdict(estimates: Estimates) -> str:
    parts = [counted(estimates.samples, "iteration" if estimates.method == PROPAGATION else "sample")]
    if estimates.effective_samples is not None:
        parts.append(f"{int(estimates.effective_samples):,} effective")
    if estimates.r_hat is not None:
        parts.append(f"R-hat {estimates.r_hat:.3f}")
    if estimates.acceptance is not None:
        parts.append(f"{100 * estimates.acceptance:.3g} % accepted")
    verdict = "Converged." if estimates.converged else "NOT converged."
    if estimates.converged and estimates.method == PROPAGATION:
        verdict = "Converged, but where the graph has loops the error is unknown."
    return f"Approximate, by {estimates.method}: {', '.join(parts)}. {verdict}"


def footer(
    beliefs: Posteriors, has_findings: bool, has_likelihood: bool, expectation: Expectation | None
) -> str:
    sentences = [_verdict(beliefs) if isinstance(beliefs, Estimates) else "Exact."]
    about = "" if beliefs.is_exact else "about "
    if has_likelihood:
        sentences.append(f"Logarithm of the findings' likelihood: {about}{beliefs.log_evidence:.6g}.")
    elif has_findings:
        sentences.append(f"Probability of the findings: {about}{chance(beliefs.log_evidence)}.")
    if expectation:
        error = f", with a standard error of {expectation.error:.2g}" if expectation.error else ""
        sentences.append(f"Expected score: {about}{expectation.mean:.6g}{error}.")
    return (" " if beliefs.is_exact else "\n").join(sentences)
