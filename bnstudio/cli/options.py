"""Arguments and options that many commands have."""

from typing import Annotated

import typer

File = Annotated[
    str,
    typer.Argument(metavar="FILE", help="A .bnstudio or .bif file, gzipped or not, or an example's name."),
]
ModelOut = Annotated[str, typer.Option("-o", "--out", metavar="OUT", help="The model file to write.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
