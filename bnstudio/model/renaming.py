"""Carries a new name between a node, the column that it was made from, and what is known of either."""

from dataclasses import replace

from bnstudio.model.node import Node
from bnstudio.model.project import Project
from bnstudio.model.recipe import ColumnRecipe


def with_names_carried(before: Project, after: Project) -> Project:
    """`after` is an edit of `before`. Only an edit of the one side alone is carried to the other."""
    if (old := before.recipe) and (new := after.recipe):
        if new is old and after.network is not before.network:
            after = _into_recipe(before, after)
        elif after.network is before.network and new.sources == old.sources:
            after = _into_network(before, after)
    return _into_knowledge(before, after)


def _relabelled(column: ColumnRecipe, names: dict[str, str]) -> ColumnRecipe:
    labels = {value: names.get(label, label) for value, label in column.labels}
    return replace(
        column,
        labels=tuple(pair for pair in (names | labels).items() if pair[0] != pair[1]),
        states=tuple(names.get(state, state) for state in column.states),
        positive=names.get(column.positive, column.positive),
    )


def _into_recipe(before: Project, after: Project) -> Project:
    assert after.recipe
    renamed: dict[str, dict[str, str]] = {}
    for node in after.network.nodes:
        old = before.network.by_id.get(node.id, node)
        if node.column and old.states != node.states:
            now = dict(zip(node.state_keys, node.states, strict=True))
            pairs = zip(old.states, old.state_keys, strict=True)
            renamed[node.column] = {state: now[key] for state, key in pairs if now.get(key, state) != state}

    def carried(column: ColumnRecipe) -> ColumnRecipe:
        names = renamed.get(column.heading, {})
        stay_apart = len({names.get(state, state) for state in column.states}) == len(column.states)
        return (
            _relabelled(column, names)
            if names and stay_apart and names.keys() <= {*column.states}
            else column
        )

    if not any(renamed.values()):
        return after
    recipe = after.recipe
    columns, absent = (tuple(map(carried, some)) for some in (recipe.columns, recipe.absent))
    return replace(after, recipe=replace(recipe, columns=columns, absent=absent))


def _into_network(before: Project, after: Project) -> Project:
    assert before.recipe and after.recipe
    olds, news = ({c.heading: c for c in recipe.columns} for recipe in (before.recipe, after.recipe))

    def carried(node: Node) -> Node:
        old, new = olds[node.column], news[node.column]
        gone, come = set(old.states) - set(new.states), set(new.states) - set(old.states)
        if len(gone) == len(come) == 1 and old.blanks == new.blanks and come.isdisjoint(node.states):
            node = replace(node, states=tuple(min(come) if s in gone else s for s in node.states))
        is_renamed = node.name == old.name and new.name not in after.network.positions
        return replace(node, name=new.name) if is_renamed else node

    linked = (node for node in after.network.nodes if node.column in olds and node.column in news)
    changed = [new for node in linked if (new := carried(node)) != node]
    return after.with_network(after.network.replacing(changed)) if changed else after


def _into_knowledge(before: Project, after: Project) -> Project:
    if not after.knowledge or after.knowledge != before.knowledge:
        return after
    columns = {column.heading: column.name for column in after.recipe.columns} if after.recipe else {}
    names = {c.name: columns.get(c.heading, c.name) for c in before.recipe.columns} if before.recipe else {}
    for node in before.network.nodes:
        later = after.network.by_id.get(node.id, node)
        names[node.name] = later.name if later.continues(node) else node.name
    names = {name: names.get(name, name) for name in after.knowledge.names}
    is_one_to_one = len(set(names.values())) == len(names)
    return replace(after, knowledge=after.knowledge.renamed(names)) if is_one_to_one else after
