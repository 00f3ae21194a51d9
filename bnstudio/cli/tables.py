"""What the commands that take DATA share: the options for reading it, and its match to a network."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

import bnstudio as bn
from bnstudio.cli.output import note
from bnstudio.wording import listed

if TYPE_CHECKING:
    from bnstudio.data.cases import Cases

Data = Annotated[
    list[str],
    typer.Argument(metavar="DATA...", help="Delimited text, Excel, ARFF or Parquet. Several are appended."),
]
Interventions = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The column that names the node that was set in each row."),
]


def _option(name: str, metavar: str, help_text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help_text)


class Reading(NamedTuple):
    sheet: Annotated[str | None, _option("--sheet", "NAME", "A workbook's sheet, or its number.")] = None
    header_row: Annotated[int | None, _option("--header-row", "N", "The line of the column names.")] = None
    no_header: Annotated[bool, typer.Option("--no-header", help="No line holds column names.")] = False
    separator: Annotated[str | None, _option("--separator", "C", "A character, tab or space.")] = None
    decimal: Annotated[str | None, _option("--decimal", "C", "The decimal mark: . or ,")] = None
    encoding: Annotated[str | None, _option("--encoding", "NAME", "Such as utf-8 or cp1250.")] = None
    missing: Annotated[
        list[str] | None, _option("--missing", "TEXT", "One more marker for a missing cell.")
    ] = None
    recipe: Annotated[str | None, _option("--recipe", "PROJECT", "Read DATA by this project's recipe.")] = (
        None
    )


def say(sentences: Iterable[str]) -> list[str]:
    """Print notes on standard error, and keep them for the JSON."""
    said = list(sentences)
    for sentence in said:
        note(f"Note: {sentence}")
    return said


def read_data(
    data: list[str], reading: Reading, saved: "bn.Recipe | None" = None, **roles: Any
) -> "bn.Dataset":
    """Read the files, by the `saved` recipe unless an option names another, and print the notes."""
    from bnstudio.cli.waiting import with_progress
    from bnstudio.model.recipe import AUTO, MISSING_MARKERS

    if reading.no_header and reading.header_row is not None:
        raise bn.FileError("Give either --header-row or --no-header, not both.")
    if reading.recipe is not None and (saved := bn.load_project(reading.recipe).recipe) is None:
        raise bn.FileError(f"{reading.recipe} has no recipe: it was not learned from a table.")

    def read(progress: bn.Progress) -> bn.Dataset:
        dataset = bn.read_table(
            data,
            recipe=saved,
            sheet=reading.sheet,
            header=None if reading.no_header else AUTO if reading.header_row is None else reading.header_row,
            separator=reading.separator,
            decimal=reading.decimal,
            encoding=reading.encoding,
            missing=[*(saved.missing if saved else MISSING_MARKERS), *(reading.missing or ())],
            progress=progress,
        )
        return dataset.with_roles(**roles, progress=progress)

    dataset = with_progress("Reading", read)
    say(dataset.notes)
    return dataset


def read_cases(
    project: "bn.Project", data: list[str], reading: Reading, interventions: str | None, *skip: str
) -> tuple["bn.Dataset", "Cases", list[str]]:
    """The table by the project's recipe, its cases for the project's network, and all the notes."""
    from bnstudio.cli.waiting import with_progress
    from bnstudio.data.matching import encode_for, match_report

    dataset, network = read_data(data, reading, project.recipe, interventions=interventions), project.network
    cases = with_progress("Matching", lambda p: encode_for(dataset, network, skip=skip, progress=p))
    return dataset, cases, [*dataset.notes, *say(match_report(dataset, network, skip=skip).notes)]


def check_model_output(out: str, data: list[str]) -> None:
    """Before the long work, and not after it."""
    from pathlib import Path

    from bnstudio.formats.disk import refuse_overwriting
    from bnstudio.formats.files import format_of, refuse_newer

    refuse_overwriting(out, data)
    format_of(Path(out))
    refuse_newer(Path(out))
    if not os.path.isdir(folder := os.path.dirname(out) or "."):
        raise bn.FileError(f"Cannot save {out}: there is no folder {folder}.")


def save_model(project: "bn.Project", out: str) -> list[str]:
    losses = bn.save(project, out)
    return say([f"This format cannot hold the {listed(losses)}."] if losses else [])
