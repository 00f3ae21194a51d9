"""How the open network's nodes stand to the columns of its table."""

from dataclasses import replace

from bnstudio.data.cases import Cases
from bnstudio.data.dataset import Dataset
from bnstudio.data.encoding import encode
from bnstudio.data.matching import encode_for, matched_columns
from bnstudio.model import state_edits
from bnstudio.model.edits import unused_ids, unused_name
from bnstudio.model.network import Network
from bnstudio.progress import Progress


def node_names(dataset: Dataset, network: Network) -> dict[str, str]:
    """For each used column, the name of its node: the one that it matches, or else a new one."""
    matched = {column: node for node, column in matched_columns(dataset, network).items()}
    taken, names = set(network.positions), {}
    for column in dataset.recipe.columns:
        if column.is_node or column.name in matched:
            names[column.name] = matched.get(column.name) or unused_name(column.name, taken)
            taken.add(names[column.name])
    return names


def following_recipe(network: Network, dataset: Dataset) -> Network:
    """A node that was made from a column takes the column's states; one that was drawn keeps its own.

    States that are only added or reordered carry the tables along. Otherwise the node's table and its
    children's are left out, since they are about other states.
    """
    for name, heading in matched_columns(dataset, network).items():
        node, column = network.node(name), dataset.column(heading)
        same_bins = node.bins and column.bins and node.bins.cuts == column.bins.cuts
        is_own = not node.column or not column.recipe.is_node or column.recipe.matches
        if (
            is_own
            or same_bins
            or not column.states
            or (node.states, node.bins) == (column.states, column.bins)
        ):
            continue
        if not (node.bins or column.bins) and set(node.states) <= set(column.states):
            for state in column.states:
                if state not in node.states:
                    network = state_edits.add_state(network, node.id, state, {})
            order = [network.states(name).index(state) for state in column.states]
            network = state_edits.reorder_states(network, node.id, order)
        else:
            children = (replace(network.by_id[key], definition=None) for key in network.children[node.id])
            restated = replace(node, states=column.states, bins=column.bins, definition=None, state_keys=())
            network = network.replacing([restated, *children])
    return network


def cases_to_learn_from(dataset: Dataset, network: Network, progress: Progress) -> Cases:
    """Over a node for each used column, with the network's ids and names where it has them."""
    if not network.nodes:
        return encode(dataset, progress)
    network = following_recipe(network, dataset)
    columns = {node.name: node for node in encode(dataset, progress).nodes}
    new_ids, nodes = unused_ids(network.by_id), []
    for column, name in node_names(dataset, network).items():
        if name not in network.positions:
            nodes.append(replace(columns[column], id=next(new_ids), name=name))
        elif column in columns or not network.node(name).column:
            nodes.append(replace(network.node(name), parents=(), definition=None))
    return encode_for(dataset, Network(nodes), progress=progress)


def unseen_tables(network: Network, dataset: Dataset) -> set[int]:
    """The finished tables in which a node has no column. EM would replace them by one of many that fit.

    A node that never had a column, and yet has counts, is a hidden one of EM's own making.
    """
    seen = {network.node(name).id for name in matched_columns(dataset, network)}
    seen |= {n.id for n in network.nodes if not n.column and getattr(n.definition, "cases", None) is not None}
    return {n.id for n in network.nodes if n.is_settled and not seen.issuperset([n.id, *n.parents])}
