"""Reads Parquet with DuckDB, which may neither download, nor spill to disk, nor open another file."""

import glob
from pathlib import Path
from typing import Any

from bnstudio.data.cells import Cells
from bnstudio.data.frames import cells_of_array
from bnstudio.data.raw_table import RawTable, Reading, check_size, distinct_headings, numbered_rows
from bnstudio.errors import FormatError
from bnstudio.formats.disk import is_gzipped
from bnstudio.progress import Progress

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
}
_FILE = "read_parquet($path, hive_partitioning = false)"
_NUMBERS = {
    "FLOAT",
    "DOUBLE",
    *(u + size for u in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")),
}
_CELLS_AT_ONCE = 1_000_000


def read_parquet(reading: Reading, progress: Progress) -> RawTable:
    import duckdb

    path = reading.source.path
    if is_gzipped(Path(path)):
        raise FormatError("A Parquet file has compression of its own, and cannot be read gzipped. Unzip it.")
    given = {"path": glob.escape(path)}
    try:
        with duckdb.connect(config=_SETTINGS) as database:
            if [Path(name) for (name,) in database.execute("FROM glob($path)", given).fetchall()] != [
                Path(path)
            ]:
                raise FormatError("A Parquet file cannot be opened under this name. Give it a plainer one.")
            fields = database.execute(f"DESCRIBE FROM {_FILE}", given).fetchall()
            [(rows,)] = database.execute(f"SELECT count(*) FROM {_FILE}", given).fetchall()
            check_size(rows, len(fields))
            if not rows:
                raise FormatError("The table has no rows of data.")
            # Columns go by number, so that no name from the file becomes SQL.
            terms = [
                f"#{n}{'' if field[1] in _NUMBERS else '::VARCHAR'} AS c{n}"
                for n, field in enumerate(fields, 1)
            ]
            columns: list[Cells] = []
            step = min(max(_CELLS_AT_ONCE // rows, 1), 2000)
            for start in range(0, len(terms), step):
                progress.report(start / len(terms))
                query = f"SELECT {', '.join(terms[start : start + step])} FROM {_FILE}"
                columns += map(cells_of_array, database.execute(query, given).fetchnumpy().values())
    except duckdb.Error as error:
        raise FormatError(f"This Parquet file cannot be read: {str(error).splitlines()[0]}") from None
    notes: list[str] = []
    headings = distinct_headings([field[0] for field in fields], notes)
    return RawTable(headings, tuple(columns), numbered_rows(rows), tuple(notes), (reading,))
