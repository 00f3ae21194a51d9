import itertools

import pytest

from bnstudio.data.reading import read_table


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a new file."""
    numbers = itertools.count(1)

    def save(content, name=None, encoding="utf-8"):
        path = tmp_path / (name or f"table{next(numbers)}.csv")
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda content, **choices: read_table(saved(content), **choices)


@pytest.fixture
def column_of(read):
    """The dataset of one column with these cells, beside another that makes it a table."""

    def build(cells, name="x", **choices):
        return read(f"{name}\tz\n" + "".join(f"{cell}\tk\n" for cell in cells), header=1, **choices)

    return build
