"""Rows for the learning benchmarks, drawn from a network, and the same rows as a file for the peer."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bnstudio.data.cases import Cases
from bnstudio.kernels.marks import MISSING
from bnstudio.model.network import Network


def sampled_cases(network: Network, rows: int, seed: int) -> Cases:
    random, codes = np.random.default_rng(seed), np.empty((len(network), rows), np.uint8)
    for node in network.parents_first:
        bounds = network.table(node.name).cumsum(-1)[..., :-1]
        given = tuple(codes[network.position(parent)] for parent in network.parents(node.name))
        codes[network.position(node.name)] = (random.random((rows, 1)) >= bounds[given]).sum(-1)
    return Cases(network.nodes, codes)


def with_gaps(cases: Cases, share: float, seed: int) -> Cases:
    gaps = np.random.default_rng([seed, 1]).random(cases.codes.shape, np.float32) < share
    return replace(cases, codes=np.where(gaps, np.uint8(MISSING), cases.codes))


def write_csv(cases: Cases, path: Path) -> Path:
    names = [np.array([*node.states, "?"], object) for node in cases.nodes]
    columns = [words.take(codes, mode="clip") for words, codes in zip(names, cases.codes, strict=True)]
    lines = [[node.name for node in cases.nodes], *zip(*columns, strict=True)]
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    return path
