"""The models that ship with the application."""

from pathlib import Path
from typing import NamedTuple

from bnstudio.folders import resource


class Example(NamedTuple):
    name: str
    title: str
    summary: str


EXAMPLES = (
    Example("asia", "Chest clinic", "Why is this patient short of breath? 8 nodes"),
    Example("burglary", "Burglary", "One cause explains another away. 5 nodes"),
    Example("sprinkler", "Sprinkler", "Seeing is not the same as doing. 4 nodes"),
    Example("child", "Child", "Heart disease in a blue newborn. 20 nodes"),
    Example("alarm", "ALARM", "Monitoring under anaesthesia. 37 nodes"),
    Example("hepar2", "Hepar II", "Diagnosis of liver disorders. 70 nodes"),
    Example("wisconsin", "Wisconsin biopsies", "Learned from 569 breast masses. 8 nodes"),
    Example("motif", "DNA motif", "A binding site, with simulated cases. 6 nodes"),
)


def example_path(name: str) -> Path | None:
    known = any(example.name == name.lower() for example in EXAMPLES)
    return resource("examples", f"{name.lower()}.bnstudio") if known else None


def example_table(name: str) -> Path | None:
    """The cases that come with an example, if any do."""
    path = example_path(name)
    return path.with_suffix(".csv") if path and path.with_suffix(".csv").is_file() else None


def is_example(path: Path) -> bool:
    return path.resolve().parent == resource("examples").resolve()
