"""A mixture model is a network with a class node that no column records."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bnstudio.data.cases import MOST_STATES
from bnstudio.errors import ModelError
from bnstudio.model.edits import add_node
from bnstudio.model.network import Network


def with_hidden_class(
    network: Network, name: str, classes: int | Sequence[str], children: Iterable[str] | None = None
) -> Network:
    """The network with a new last node that is a parent of `children`, or of every node.

    `classes` is the number of its states, or their names. No belief changes until the tables are fitted.
    """
    count = len(classes) if isinstance(classes, Sequence) else classes
    if not 2 <= count <= MOST_STATES:
        raise ModelError(f"A hidden class node needs from 2 to {MOST_STATES} classes, not {count}.")
    chosen = [network.node(child) for child in (network.names if children is None else children)]
    if not chosen:
        raise ModelError("A hidden class node needs at least one child to be learned from.")
    states = classes if isinstance(classes, Sequence) else [f"class {k + 1}" for k in range(count)]
    network = add_node(network, name, states)
    hidden = network.nodes[-1].id
    return network.replacing(
        replace(n, parents=(*n.parents, hidden), definition=n.definition and n.definition.with_parent(count))
        for n in chosen
    )
