"""The options for reading a table, which every command that takes DATA shares."""

from typing import TYPE_CHECKING, Annotated

import typer

from bnstudio.cli.output import note
from bnstudio.errors import FileError

if TYPE_CHECKING:
    from bnstudio.data.dataset import Dataset

Data = Annotated[
    list[str],
    typer.Argument(metavar="DATA...", help="Delimited text, Excel, ARFF or Parquet. Several are appended."),
]
Sheet = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="A workbook's sheet, or its number.")
]
HeaderRow = Annotated[
    int | None, typer.Option("--header-row", metavar="N", help="The line of the column names, from 1.")
]
NoHeader = Annotated[bool, typer.Option("--no-header", help="No line holds column names.")]
Separator = Annotated[str | None, typer.Option("--separator", metavar="C", help="A character, tab or space.")]
Decimal = Annotated[str | None, typer.Option("--decimal", metavar="C", help="The decimal mark: . or ,")]
Encoding = Annotated[str | None, typer.Option("--encoding", metavar="NAME", help="Such as utf-8 or cp1250.")]
Missing = Annotated[
    list[str] | None, typer.Option("--missing", metavar="TEXT", help="One more marker for a missing cell.")
]
RecipeFrom = Annotated[
    str | None, typer.Option("--recipe", metavar="PROJECT", help="Read DATA by this project's recipe.")
]


def read_data(
    data: list[str],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: list[str] | None = None,
    recipe: str | None = None,
    outcome: str | None = None,
    interventions: str | None = None,
    ignore: list[str] | None = None,
) -> "Dataset":
    """Read the files, give their columns those roles, and print the notes on standard error."""
    from bnstudio.cli.waiting import with_progress
    from bnstudio.data.reading import read_table
    from bnstudio.formats.files import load_project
    from bnstudio.model.recipe import AUTO, MISSING_MARKERS
    from bnstudio.progress import Progress

    if no_header and header_row is not None:
        raise FileError("Give either --header-row or --no-header, not both.")
    saved = None if recipe is None else load_project(recipe).recipe
    if recipe is not None and saved is None:
        raise FileError(f"{recipe} has no recipe: it was not learned from a table.")

    def read(progress: Progress) -> "Dataset":
        dataset = read_table(
            data,
            recipe=saved,
            sheet=sheet,
            header=None if no_header else AUTO if header_row is None else header_row,
            separator=separator,
            decimal=decimal,
            encoding=encoding,
            missing=[*(saved.missing if saved else MISSING_MARKERS), *(missing or ())],
            progress=progress,
        )
        return dataset.with_roles(outcome, interventions, ignore or (), progress)

    dataset = with_progress("Reading", read)
    for sentence in dataset.notes:
        note(f"Note: {sentence}")
    return dataset
