"""The errors that are meant for the user. Each message names the cause and the place."""

from pathlib import Path


class Error(Exception):
    """The base of every error whose message is written for the user."""


class ModelError(Error):
    """A network is invalid or unfinished, or an edit cannot be made."""


class QueryError(Error):
    """A finding, a target or an option of a query makes no sense for this network."""


class NoSamples(QueryError):
    """A sampler has found nothing that agrees with the findings, though they are not proven impossible."""


class FileError(Error):
    """A file cannot be read or written."""


class FormatError(FileError):
    """A file's content is wrong. Readers know the line; the file's name is added on the way out."""

    def __init__(self, cause: str, line: int | None = None, path: Path | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line, self.path = cause, line, path

    def __str__(self) -> str:
        place = [str(self.path)] if self.path else []
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class Mismatch(FormatError, ModelError):
    """A table does not fit a network: it has values that a node does not know, or no column in common."""


class WouldOverwrite(FileError):
    """Saving would replace content that the user has not seen."""


class ImpossibleFindings(Error):
    """The findings have probability zero. `conflict` names the nodes of a smallest such set."""

    def __init__(self, message: str = "These findings are impossible.", conflict: tuple[str, ...] = ()):
        super().__init__(message)
        self.conflict = conflict


class TooLarge(Error):
    """An exact query would need `needed` bytes, and may use only `limit`."""

    def __init__(self, message: str, needed: float = 0.0, limit: float = 0.0) -> None:
        super().__init__(message)
        self.needed, self.limit = needed, limit


class Cancelled(Error):
    """The user stopped a piece of long work."""
