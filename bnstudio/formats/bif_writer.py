"""Writes BIF that other tools read: plain identifiers and explicit rows.

Names that are no identifiers, titles and positions go into properties, which our reader restores.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from urllib.parse import quote

from bnstudio.errors import ModelError
from bnstudio.model.problems import problem_of
from bnstudio.model.project import Project
from bnstudio.model.table import Table
from bnstudio.wording import quoted

_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}


def _identifiers(names: Sequence[str], legal: str) -> list[str]:
    """A distinct legal spelling of each name; those that are legal already stay."""
    kept = {name for name in names if re.fullmatch(legal, name) and name.lower() not in _KEYWORDS}
    taken, spellings = set(kept), []
    uses: Counter[str] = Counter()
    for name in names:
        spelling = name
        if name not in kept:
            plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            stem = re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")
            stem = stem if stem[:1].isalpha() and stem.lower() not in _KEYWORDS else f"x{stem}"
            spelling = stem
            while spelling in taken:
                uses[stem] += 1
                spelling = f"{stem}_{uses[stem] + 1}"
            taken.add(spelling)
        spellings.append(spelling)
    return spellings


def _properties(**values: str) -> Iterator[str]:
    for key, value in values.items():
        if value:
            yield f'  property {key} = "{quote(value, safe=" (),.:-+<>?!&")}";'


def write(project: Project) -> str:
    network = project.network
    names = dict(zip(network.by_id, _identifiers(network.names, r"(?a:[A-Za-z_]\w*)"), strict=True))
    states = {
        node.id: _identifiers(node.states, r"(?a:[A-Za-z_]\w*|0|[1-9]\d{0,8})") for node in network.nodes
    }
    about = _properties(title=project.title, description=project.description, citation=project.citation)
    lines = ["network unknown {", *about, "}"]
    for node in network.nodes:
        spelt = states[node.id]
        position = project.diagram.positions.get(node.id)
        lines += [
            f"variable {names[node.id]} {{",
            f"  type discrete [ {len(spelt)} ] {{ {', '.join(spelt)} }};",
            *_properties(
                original_name=node.name if node.name != names[node.id] else "",
                title=node.title,
                description=node.description,
                position=f"({position[0]}, {position[1]})" if position else "",
                **{f"original_state_{i}": state for i, state in enumerate(node.states) if state != spelt[i]},
            ),
            "}",
        ]
    for node in network.nodes:
        given = " | " + ", ".join(names[parent] for parent in node.parents) if node.parents else ""
        lines.append(f"probability ( {names[node.id]}{given} ) {{")
        if node.definition:
            if (problem := problem_of(network, node)) and problem.blocks:
                raise ModelError(f"BIF cannot hold an unfinished table: {quoted(node.name)} {problem.text}.")
            lines += _properties(needs_checking="yes" if node.definition.needs_checking else "")
            labels = product(*(states[parent] for parent in node.parents))
            for label, row in zip(
                labels, node.definition.factor().reshape(-1, len(node.states)).tolist(), strict=True
            ):
                start = f"({', '.join(label)})" if label else "table"
                lines.append(f"  {start} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def losses(project: Project) -> list[str]:
    tables = (node.definition for node in project.network.nodes)
    held = {
        "notes": project.diagram.notes,
        "colours": project.diagram.colours,
        "counts of cases": any(isinstance(table, Table) and table.cases is not None for table in tables),
        "bins": any(node.bins for node in project.network.nodes),
        "recipe for reading the data": project.recipe,
        "knowledge of arcs": project.knowledge,
    }
    return [what for what, present in held.items() if present]
