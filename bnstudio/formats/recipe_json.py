"""A recipe as plain JSON values, with its files' paths kept so that they are found again."""

import contextlib
import os
from dataclasses import fields, is_dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from bnstudio.errors import FormatError
from bnstudio.model.recipe import Recipe


def _plain(value: Any) -> Any:
    """Without the fields that are at their default."""
    if is_dataclass(value):
        given = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: _plain(content) for field, content in given if content != field.default}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def recipe_to_json(recipe: Recipe, folder: Path | None) -> dict[str, Any]:
    """`folder` is where the project is saved."""
    plain: dict[str, Any] = _plain(recipe)
    for source in plain.get("sources", ()):
        if folder is not None and os.path.isabs(source["path"]):
            with contextlib.suppress(ValueError):  # on another drive
                source["from_project"] = Path(os.path.relpath(source["path"], folder)).as_posix()
    return plain


def _refuse_unknown(plain: Any, value: Any, place: str) -> None:
    if is_dataclass(value):
        known = {field.name for field in fields(value)}
        for name, content in plain.items():
            if name not in known:
                raise FormatError(f"This is no valid project: unknown field `{name}` - at `{place}`.")
            _refuse_unknown(content, getattr(value, name), f"{place}.{name}")
    elif isinstance(value, tuple):
        for number, (content, item) in enumerate(zip(plain, value, strict=True)):
            _refuse_unknown(content, item, f"{place}[{number}]")


def recipe_from_json(plain: dict[str, Any], folder: Path | None) -> Recipe:
    try:
        recipe = msgspec.convert(plain, Recipe)
    except msgspec.ValidationError as error:
        raise FormatError(f"This is no valid project: {str(error).replace('`$', '`$.recipe')}.") from None
    sources = list(recipe.sources)
    for number, source in enumerate(plain.get("sources", ())):
        relative = source.pop("from_project", None)
        # Only a relative path is looked at, so that opening a project never reaches for a server.
        if folder is not None and isinstance(relative, str) and not PureWindowsPath(relative).anchor:
            beside = os.path.abspath(folder / relative)
            if os.path.isfile(beside):
                sources[number] = replace(sources[number], path=beside)
    _refuse_unknown(plain, recipe, "$.recipe")
    return replace(recipe, sources=tuple(sources))
