"""A joint belief by sampling, as the belief in an extra node that has a state for each combination."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from bnstudio.document.refinement import refine
from bnstudio.errors import QueryError
from bnstudio.inference.sampling.estimates import Estimates
from bnstudio.model.edits import unused_ids, unused_name
from bnstudio.model.findings import FindingValue
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.table import Table
from bnstudio.progress import Progress
from bnstudio.wording import counted

# The extra node's table has the square of this many cells.
MOST_COMBINATIONS = 1000


def estimate_joint(
    network: Network,
    names: Sequence[str],
    findings: Mapping[str, FindingValue],
    do: Mapping[str, str],
    progress: Progress,
) -> tuple[Estimates, str]:
    """The estimates, and the name of the extra node. In its states the last of `names` changes fastest."""
    nodes = [network.node(name) for name in names]
    shape = [len(node.states) for node in nodes]
    if (size := math.prod(shape)) > MOST_COMBINATIONS:
        raise QueryError(
            f"These nodes have {counted(size, 'combination')} of states, and sampling estimates "
            f"{MOST_COMBINATIONS:,} at most. Tick fewer nodes."
        )
    extra = Node(
        next(unused_ids(network.by_id)),
        unused_name("the combination", network.positions),
        tuple(map(str, range(size))),
        tuple(node.id for node in nodes),
        Table(np.eye(size).reshape(*shape, size)),
    )
    *_, estimates = refine(network.replacing([extra]), findings, do, progress)
    return estimates, extra.name
