"""The question that the sampling benchmarks ask: every belief, given findings on some leaves."""

import contextlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from common import plain_bif
from sampling import sampled_cases

import bnstudio as bn

EVERY_NETWORK = (
    "asia sachs child alarm insurance hepar2 win95pts hailfinder pathfinder andes "
    "pigs water mildew barley diabetes munin link munin1"
)
LEAVES = 8
INFORMED_SAMPLERS = ("importance", "gibbs")


@dataclass(frozen=True)
class Problem:
    path: Path
    network: bn.Network
    findings: dict[str, str]
    seed: int

    @property
    def unobserved(self):
        return [name for name in self.network.names if name not in self.findings]

    def flat(self, of_node):
        """A number for each state of each unobserved node."""
        return np.concatenate([of_node(name) for name in self.unobserved])

    @cached_property
    def exact(self):
        return self.flat(bn.infer(self.network, self.findings).array)

    def infer(self, method, **options):
        return bn.infer(self.network, self.findings, method=method, seed=self.seed, **options)

    def warm_up(self):
        """Loads the kernels."""
        for method in INFORMED_SAMPLERS:
            with contextlib.suppress(bn.QueryError):  # so few samples may all miss the findings
                self.infer(method, seconds=0.05)


def leaf_findings(network, count, seed):
    """From a case that NumPy simulates, so they are possible and do not change when a sampler does."""
    leaves = [v for v, node in enumerate(network.nodes) if not network.children[node.id]]
    case = sampled_cases(network, 1, seed).codes[:, 0]
    chosen = sorted(np.random.default_rng([seed, 2]).permutation(leaves)[:count])
    return {network.nodes[v].name: network.nodes[v].states[case[v]] for v in chosen}


def problems(name, chosen, count=1, leaves=LEAVES):
    """On one network, with the findings of successive seeds."""
    path = plain_bif(name, chosen.networks)
    network, seeds = bn.load(path), range(chosen.seed, chosen.seed + count)
    return [Problem(path, network, leaf_findings(network, leaves, seed), seed) for seed in seeds]
