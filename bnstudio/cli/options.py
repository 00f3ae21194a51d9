"""Arguments and options that many commands have."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

File = Annotated[
    str,
    typer.Argument(metavar="FILE", help="A .bnstudio or .bif file, gzipped or not, or an example's name."),
]
ModelOut = Annotated[str, typer.Option("-o", "--out", metavar="OUT", help="The model file to write.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Evidence = Annotated[
    list[str] | None,
    typer.Option("-e", "--evidence", metavar="X=STATE", help="Observe it; X!=STATE rules it out."),
]
Likelihood = Annotated[
    list[str] | None, typer.Option(metavar="X=0.9,0.3", help="A likelihood for each state.")
]
Do = Annotated[list[str] | None, typer.Option(metavar="X=STATE", help="Set X by an intervention.")]
Targets = Annotated[
    list[str] | None, typer.Option("-t", "--target", metavar="X", help="Ask about this node, not all.")
]


def with_group(command: Callable[..., None], parameter: str, group: Any) -> Callable[..., None]:
    """Offers each field of a named tuple as an option, in place of one of the command's parameters."""

    @functools.wraps(command)
    def gathered(**options: Any) -> None:
        values = group(*(options.pop(field) for field in group._fields))
        command(**{parameter: values}, **options)

    own = (each for each in inspect.signature(command).parameters.values() if each.name != parameter)
    both = [
        each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *inspect.signature(group).parameters.values())
    ]
    gathered.__signature__ = inspect.Signature(both)  # type: ignore[attr-defined]
    gathered.__annotations__ = {each.name: each.annotation for each in both}
    return gathered
