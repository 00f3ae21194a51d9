"""Takes the columns of a pandas or polars frame, without importing either."""

import datetime
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bnstudio.data.builders import CellsBuilder, are_many
from bnstudio.data.cells import Cells, Places, coded
from bnstudio.data.numerals import LARGEST_PLAIN, is_ambiguous, written
from bnstudio.data.raw_table import RawTable, check_size, distinct_headings, numbered_rows
from bnstudio.errors import FormatError
from bnstudio.progress import Progress


def is_frame(source: object) -> bool:
    return any(
        kind.__name__ == "DataFrame" and kind.__module__.partition(".")[0] in ("pandas", "polars")
        for kind in type(source).__mro__
    )


def text_of(value: object) -> str:
    """A typed cell as a text file would have it."""
    if isinstance(value, float):
        text = "" if math.isnan(value) else written(value)
        return text + "0" if is_ambiguous(text) else text  # so that no decimal mark can misread it
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if type(value).__name__ == "CellError":
        return str(getattr(value, "value", value))
    return "" if value is None else str(value)


def _cells(texts: Sequence[str], codes: Places, declared: Sequence[str] = ()) -> Cells:
    """Code -1 is an empty cell."""
    builder = CellsBuilder()
    if declared:
        builder.add_split([*texts, ""], codes, None)
    else:
        builder.add([*texts, ""], codes)
    return builder.finish(tuple(dict.fromkeys(filter(None, declared))))


def cells_of_array(values: NDArray[Any]) -> Cells:
    """Of numbers or of any objects. Masked cells are empty."""
    gaps, values = np.ma.getmaskarray(values), np.ma.getdata(values)
    if values.dtype.kind not in "fiub":
        texts, codes = coded([value if type(value) is str else text_of(value) for value in values.tolist()])
    else:
        if are_many(len(np.unique(values[:1000])), min(len(values), 1000)):
            numbers = np.where(gaps, np.nan, values.astype(np.float64))
            if not (np.abs(numbers) >= LARGEST_PLAIN).any():
                return Cells(("",), np.zeros(len(numbers), np.uint8), numbers)
        distinct = np.unique(values)
        texts, codes = (
            [str(value) if value == value else "" for value in distinct],
            distinct.searchsorted(values),
        )
    return _cells(texts, np.where(gaps, -1, codes))


def _of_pandas(series: Any) -> Cells:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiub":
        return cells_of_array(series.to_numpy())
    if series.dtype.name == "category":
        states = list(map(text_of, series.cat.categories))
        return _cells(states, series.cat.codes.to_numpy(), states)
    try:
        codes, distinct = series.factorize()
    except TypeError:  # cells such as lists
        codes, distinct = series.astype(str).factorize()
    return _cells(list(map(text_of, distinct)), codes)


def _of_polars(series: Any) -> Cells:
    if series.dtype.is_integer() or series.dtype.is_float():
        return cells_of_array(np.ma.array(series.fill_null(0).to_numpy(), mask=series.is_null().to_numpy()))
    if type(series.dtype).__name__ not in ("String", "Categorical", "Enum"):
        return _cells(*coded(list(map(text_of, series.to_list()))))
    declared = series.dtype.categories.to_list() if type(series.dtype).__name__ == "Enum" else ()
    series = series.cast(str).fill_null("")
    texts = series.unique().sort().to_list()
    return _cells([*texts, *declared], series.rank("dense").to_numpy().astype(np.intp) - 1, declared)


def frame_table(frame: Any, progress: Progress) -> RawTable:
    is_pandas = hasattr(frame, "iloc")
    if is_pandas and any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    rows, width = frame.shape
    check_size(rows, width)
    if not rows or not width:
        raise FormatError("The data frame is empty.")
    columns: list[Cells] = []
    for place in range(width):
        progress.report(place / width)
        columns.append(_of_pandas(frame.iloc[:, place]) if is_pandas else _of_polars(frame.to_series(place)))
    notes: list[str] = []
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    return RawTable(distinct_headings(names, notes), tuple(columns), numbered_rows(rows), tuple(notes))
