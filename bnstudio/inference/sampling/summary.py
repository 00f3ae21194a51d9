"""Turns the streams' tallies into estimates with their errors and diagnostics."""

import math

import numpy as np

from bnstudio.errors import NoSamples
from bnstudio.inference.sampling.estimates import Estimates, Record, Spread
from bnstudio.inference.sampling.options import IMPORTANCE, METROPOLIS, REJECTION, WEIGHTING
from bnstudio.inference.sampling.runs import Task
from bnstudio.inference.sampling.streams import Streams
from bnstudio.kernels.marks import Floats
from bnstudio.kernels.sampling.moves import ACCEPTANCES, JUMPS, LANDINGS, PROPOSALS
from bnstudio.kernels.sampling.streams import HEAVIEST, KEPT, SCALE, SQUARES
from bnstudio.wording import counted

# A state that n samples never showed may have a probability of up to 3 / n, which is two of these.
_UNSEEN = 1.5
_SHORTEST_DIAGNOSED = 4


def summarise(task: Task, streams: Streams) -> Estimates:
    """Their doubts are left to the judge."""
    setup, field, samples = streams.setup, streams.setup.field, streams.samples
    if not streams.totals[:, KEPT].any():
        raise _no_samples(task.method, max(samples, 0))
    scale = streams.totals[:, SCALE].max()
    factors = np.exp(streams.totals[:, SCALE] - scale)
    batches = [streams.sums[i, : -(-done // streams.batch_length)] for i, done in enumerate(streams.done)]
    sums = np.concatenate([each * factor for each, factor in zip(batches, factors, strict=True)])
    whole = sums.sum(axis=0)
    beliefs, total = np.minimum(whole[:-1] / whole[-1], 1.0), float(whole[-1])
    effective = total**2 / float(streams.totals[:, SQUARES] @ factors**2)
    residuals = _residuals(sums, beliefs)
    variances, bernoulli = np.einsum("ij,ij->j", residuals, residuals), beliefs * (1 - beliefs)

    diagnosed, worth = None, effective
    if streams.are_chains:
        worth = min(samples, bernoulli.sum() / variances.sum()) if variances.any() else samples
        # So few batches can agree by luck, but a chain is hardly ever better than independent samples.
        variances = np.maximum(variances, bernoulli / samples)
        r_hats, sizes = _diagnosed(streams)
        # Batches that are too short for a slow chain understate its error; then the trace tells better.
        is_slow = sizes < streams.count * streams.traced / 4
        variances = np.where(is_slow, np.maximum(variances, bernoulli / np.maximum(sizes, 1)), variances)
        worth = float(sizes[is_slow].min(initial=worth))
        diagnosed = field.spread(r_hats, 1.0), field.spread(sizes, streams.count * streams.traced)

    narrow = setup.narrow
    is_sampled = np.isin(np.arange(len(narrow.sizes)), narrow.sampled)
    is_unsure = narrow.spread(np.repeat(is_sampled, narrow.sizes))
    half = _UNSEEN / worth / 2  # few counts are lopsided, so the error is that of the far side, as Wilson's
    # A state that was seldom drawn may lack a sample as heavy as the heaviest.
    floor = max(_UNSEEN / worth, math.exp(streams.totals[:, HEAVIEST].max() - scale) / total)
    errors = is_unsure * field.spread(np.clip(half + np.sqrt(variances + half**2), min(floor, 0.5), 0.5))
    all_beliefs = np.where(
        is_unsure, field.spread(beliefs), narrow.spread(np.repeat(narrow.sizes == 1, narrow.sizes))
    )
    if not streams.are_chains:
        log_total = float(scale) + math.log(total / samples) + setup.log_offset
        log_error: float | None = math.sqrt(max(1 / effective - 1 / samples, 0.0))
    else:
        log_total, log_error = setup.proposal.log_total
    estimates = Estimates(
        task.network, task.targets, all_beliefs, task.question.log_evidence(log_total), task.method, samples,
        Spread(errors, residuals, field.kept), _record(streams), diagnosed,
    )  # fmt: skip
    estimates.log_evidence_error = log_error if task.question.has_findings else 0.0
    estimates.effective_samples = effective
    if diagnosed:
        estimates.r_hat = float(diagnosed[0].max(initial=1.0))
        estimates.effective_samples = float(diagnosed[1].min(initial=samples))
    estimates.acceptance, estimates.jump_acceptance = _acceptance(streams)
    return estimates


def _no_samples(method: str, samples: int) -> NoSamples:
    if not samples:
        return NoSamples("No sample has been drawn yet.")
    instead = "gibbs" if method == IMPORTANCE else "importance or gibbs"
    return NoSamples(
        f"None of {counted(samples, 'sample')} agreed with the findings, which are possible but rare. "
        f"Use {instead}, or draw more samples."
    )


def _residuals(sums: Floats, beliefs: Floats) -> Floats:
    """How far each batch pulls each belief. They are enlarged as Student's t asks, since batches are few."""
    freedom, residuals, weights = max(len(sums) - 1, 1), sums[:, :-1], sums[:, -1]
    residuals -= np.outer(weights, beliefs)
    residuals *= math.sqrt(1 + 1 / freedom) * (1 + 1.25 / freedom) / weights.sum()
    return residuals


def _diagnosed(streams: Streams) -> tuple[Floats, Floats]:
    field, draws = streams.setup.field, streams.traced
    r_hats, sizes = np.ones(len(field.kept)), np.full(len(field.kept), float(streams.count * draws))
    if draws >= _SHORTEST_DIAGNOSED:
        field.kernels.diagnose(streams.traces, draws, field.sampled, field.state_starts, r_hats, sizes)
    else:
        r_hats[np.repeat(field.sizes > 1, field.sizes)] = math.inf
    return r_hats, sizes


def _record(streams: Streams) -> Record:
    setup, field = streams.setup, streams.setup.field
    weights = streams.traced_weights[0, : streams.traced if setup.method in (WEIGHTING, IMPORTANCE) else 0]
    return Record(
        streams.traces[..., : streams.traced], field.sampled, streams.trace_step,
        weights + setup.log_offset + field.question.log_scale, field.originals, field.state_starts,
    )  # fmt: skip


def _acceptance(streams: Streams) -> tuple[float | None, float | None]:
    """Of samples or single changes, and of jumps."""
    if streams.setup.method == REJECTION:
        return float(streams.totals[:, KEPT].sum()) / streams.samples, None
    notes = np.sum([chain.notes for chain in streams.setup.chains], axis=0).tolist()
    is_proposed = streams.setup.method == METROPOLIS and notes[PROPOSALS]
    return (
        notes[ACCEPTANCES] / notes[PROPOSALS] if is_proposed else None,
        notes[LANDINGS] / notes[JUMPS] if notes[JUMPS] else None,
    )
