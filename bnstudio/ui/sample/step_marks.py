"""What the canvas shows of a sampler's step."""

from bnstudio.inference.sampling.steps import Step
from bnstudio.model.network import Network
from bnstudio.ui.session import Spotlight


def spotlight_of(network: Network, step: Step) -> Spotlight:
    focus = [] if step.kind in ("start", "jump") else [network.node(name) for name in step.nodes]
    ids = {node.id for node in focus}
    parents = {parent for node in focus for parent in node.parents}
    children = {child for node in focus for child in network.children[node.id]}
    tags = {}
    for key in (network.node(name).id for name in step.given):
        is_spouse = not children.isdisjoint(network.children[key])
        role = "child" if key in children else "a child's parent" if is_spouse else "given"
        tags[key] = "parent" if key in parents else role
    families = (network.by_id[key] for key in ids | (children & tags.keys()))
    arcs = {(p, child.id) for child in families for p in child.parents if p in tags or p in ids}
    return Spotlight(
        tags | dict.fromkeys(ids, _action(step)),
        frozenset(arcs),
        tuple(node.id for node in focus),
        {network.node(name).id: state for name, state in step.states.items()},
    )


def _action(step: Step) -> str:
    if step.kind == "propose":
        return "moved" if step.accepted and step.proposed != step.before else "stays"
    return {"draw": "drawn", "weigh": "weighs", "verdict": "disagrees"}.get(step.kind, "redrawn")
