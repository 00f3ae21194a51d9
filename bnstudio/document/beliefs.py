"""The beliefs that a window shows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bnstudio.errors import Cancelled, Error, TooLarge
from bnstudio.inference.queries import infer
from bnstudio.inference.results import Posteriors
from bnstudio.model.edits import Weights
from bnstudio.model.findings import Finding, query_arguments
from bnstudio.model.network import Network
from bnstudio.progress import Progress

if TYPE_CHECKING:
    from bnstudio.inference.sampling.estimates import Estimates


@dataclass(frozen=True)
class Beliefs:
    """They carry the network and the findings that they were computed from.

    `posterior` and `prior` are always exact. Approximate beliefs have a field of their own, so that they
    cannot be used by mistake.
    """

    network: Network
    findings: Mapping[int, Finding]
    posterior: Posteriors | None = None
    prior: Posteriors | None = None  # with no findings
    error: Error | None = None
    estimates: "Estimates | None" = None
    is_refining: bool = False  # better estimates are on their way
    prior_is_too_large: bool = False

    @property
    def is_too_large(self) -> bool:
        return isinstance(self.error, TooLarge)

    def are_for(self, network: Network, findings: Mapping[int, Finding]) -> bool:
        return self.network is network and self.findings == findings

    def carried_to(self, network: Network) -> "Beliefs":
        """Exact beliefs still hold in a network that differs only in its titles and descriptions."""
        if self.network is network or self.posterior is None or len(network) != len(self.network):
            return self
        pairs = zip(self.network.nodes, network.nodes, strict=True)
        same = all(a is b or replace(a, title=b.title, description=b.description) == b for a, b in pairs)
        return replace(self, network=network) if same else self

    def prior_weights(self) -> Weights:
        """For averaging over a parent. Never the posterior or an estimate, which would enter the model."""
        prior = self.prior
        return {node.id: prior.array(node.name) for node in self.network.nodes} if prior else {}


def compute(
    network: Network, findings: Mapping[int, Finding], earlier: Beliefs, progress: Progress
) -> Beliefs:
    is_same = earlier.network is network
    prior, refused = earlier.prior if is_same else None, is_same and earlier.prior_is_too_large
    try:
        if prior is None and not (refused and findings):
            try:
                prior, refused = infer(network, progress=progress), False
            except TooLarge:
                refused = True
                if not findings:  # findings may cut the network down to size
                    raise
        seen, done = query_arguments(network, findings)
        posterior = infer(network, seen, do=done, progress=progress) if findings else prior
    except Cancelled:
        raise
    except Error as error:
        return Beliefs(network, findings, None, prior, error.with_traceback(None), prior_is_too_large=refused)
    return Beliefs(network, findings, posterior, prior, prior_is_too_large=refused)


def estimate(
    network: Network, findings: Mapping[int, Finding], progress: Progress, effort: float = 1.0
) -> Iterator[Beliefs]:
    """Ever better beliefs by sampling. The last are no longer `is_refining`."""
    from bnstudio.document.refinement import refine  # the samplers are not loaded until they are needed

    beliefs = Beliefs(network, findings)
    for estimates in refine(network, *query_arguments(network, findings), progress, effort):
        beliefs = replace(beliefs, estimates=estimates)
        yield replace(beliefs, is_refining=True)
    yield beliefs


def brought_up_to_date(
    earlier: Beliefs, network: Network, findings: Mapping[int, Finding], progress: Progress
) -> Beliefs:
    """Exact if that fits. If not, estimated if the earlier ones were."""
    beliefs = compute(network, findings, earlier, progress)
    if beliefs.is_too_large and earlier.estimates:
        *_, beliefs = estimate(network, findings, progress)
    return beliefs
