"""Edits of a node's states, which carry its own table and its children's along."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bnstudio.model.edits import Weights, unused_name, weights_for
from bnstudio.model.network import Network


def rename_states(network: Network, node_id: int, states: Sequence[str]) -> Network:
    return network.replacing([replace(network.by_id[node_id], states=tuple(states))])


def add_state(network: Network, node_id: int, name: str, weights: Weights) -> Network:
    """The new state has probability zero, so no belief changes; children treat it as the average state."""
    states = network.by_id[node_id].states
    return _regroup(network, node_id, [*states, name], [*([i] for i in range(len(states))), []], weights)


def remove_states(network: Network, node_id: int, removed: Sequence[int]) -> Network:
    states = network.by_id[node_id].states
    return reorder_states(network, node_id, [i for i in range(len(states)) if i not in removed])


def reorder_states(network: Network, node_id: int, order: Sequence[int]) -> Network:
    states = network.by_id[node_id].states
    return _regroup(network, node_id, [states[i] for i in order], [[i] for i in order], {})


def merge_states(network: Network, node_id: int, merged: Sequence[int], weights: Weights) -> Network:
    """The merged state stands where the first of them stood."""
    states, merged = network.by_id[node_id].states, sorted(merged)
    groups = [merged if i == merged[0] else [i] for i in range(len(states)) if i not in merged[1:]]
    others = {state for i, state in enumerate(states) if i not in merged}
    name = unused_name(" or ".join(states[i] for i in merged), others)
    names = [name if group is merged else states[group[0]] for group in groups]
    return _regroup(network, node_id, names, groups, weights)


def _regroup(
    network: Network, node_id: int, names: Sequence[str], groups: Sequence[Sequence[int]], weights: Weights
) -> Network:
    """Give the node new states, each made of a group of the old ones."""
    node = network.by_id[node_id]
    keys = tuple(node.state_keys[group[0]] if len(group) == 1 else object() for group in groups)
    renamed = replace(
        node, states=tuple(names), state_keys=keys, bins=node.bins and node.bins.regrouped(groups)
    )
    shares = np.zeros((len(groups), len(node.states)))
    for new, group in enumerate(groups):
        shares[new, list(group)] = 1
    members = np.where(shares.any(axis=1, keepdims=True), shares, 1.0)
    mixture = members * weights_for(node, weights)
    mixture = np.where(mixture.any(axis=1, keepdims=True), mixture, members)
    mixture /= mixture.sum(axis=1, keepdims=True)
    changed = [replace(renamed, definition=node.definition and node.definition.with_states(shares))]
    for child in (network.by_id[child_id] for child_id in network.children[node_id]):
        if child.definition:
            axis = child.parents.index(node_id)
            changed.append(replace(child, definition=child.definition.with_parent_states(axis, mixture)))
    return network.replacing(changed)
