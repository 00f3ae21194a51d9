"""Workbooks, ARFF, Parquet, data frames, several files, and the shared real files."""

import csv
import datetime

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import bnstudio as bn
from bnstudio.data.raw_table import TableRefused
from bnstudio.data.reading import read_table
from bnstudio.model import recipe_edits
from tests.data.samples import HEADINGS, as_text, cells_of, clinic, meaning, says
from tests.support import SHARED, needs_shared

ARFF = """% A comment
@RELATION r
@attribute 'the grade' {severe, 'so, so', mild, NA}
@attribute sg {1.005,1.010}
@attribute n REAL
@data
mild,1.01,4.5
'so, so',\t1.005 ,?
% another
NA,1.010,6.5
{2 7.5}
"""


def test_typed_sources_mean_what_the_text_means(saved, tmp_path):
    path = saved(as_text([HEADINGS, *clinic(300)]))
    frame = pd.read_csv(path, parse_dates=["seen"])
    frame.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    polars = pl.read_csv(path, try_parse_dates=True)
    polars.write_parquet(tmp_path / "t[1].parquet")
    polars.head(3).write_parquet(tmp_path / "t1.parquet")
    sources = [
        frame,
        frame.convert_dtypes(),
        frame.set_index("patient id"),
        polars,
        tmp_path / "t[1].parquet",
    ]
    wanted = meaning(read_table(path))
    for source in [*sources, polars.with_columns(pl.col("weight").cast(pl.Float32)), tmp_path / "t.xlsx"]:
        dataset = read_table(source)
        assert meaning(dataset) == wanted
        assert [column.recipe.reason for column in dataset.columns[:2]] == ["identifier", "date"]
    assert dataset.lines[0] == 4


def test_a_frames_own_order_of_categories_is_kept():
    values, order = ["b", None, "c", "b"], ["c", "a", "b"]
    pandas = pd.DataFrame({"x": pd.Categorical(values, order), "y": [True, False, None, True]})
    polars = pl.DataFrame({"x": pl.Series(values, dtype=pl.Enum(order)), "y": [True, False, None, True]})
    for frame in (pandas, polars):
        assert meaning(read_table(frame)) == {
            "x": (order, [2, 255, 0, 2]),
            "y": (["false", "true"], [1, 0, 255, 1]),
        }


def test_a_parquet_name_is_never_sql(tmp_path):
    name = '"; DROP TABLE t; --'
    pl.DataFrame({name: [1, None, 2]}).write_parquet(path := tmp_path / "it's.parquet")
    assert meaning(read_table(path)) == {name.casefold(): (["1", "2"], [0, 255, 1])}
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(TableRefused, match="Parquet file cannot be read"):
        read_table(path)


def test_a_workbook_past_its_cover(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "b.xlsx"
    book.active.append(["About this study"])
    sheet = book.create_sheet("Data")
    sheet.append(["dead", "at", "ratio", "count"])
    for n in range(12):
        sheet.append([n % 2 == 0, datetime.time(n, 30), "#DIV/0!" if n == 4 else 1.001 + n, f"{n},5"])
    book.save(path)
    dataset = read_table(path)
    assert cells_of(dataset)[0] == ["True", "00:30:00", "1.001", "0.5"]
    assert dataset.readings[0].sheets == ("Sheet", "Data")
    assert says(dataset, "#DIV/0!", "row 6")
    assert meaning(read_table(path, sheet=2)) == meaning(read_table(path, sheet="data")) == meaning(dataset)
    with pytest.raises(TableRefused, match="no sheet “Nope”") as refusal:
        read_table(path, sheet="Nope")
    assert refusal.value.reading.sheets == ("Sheet", "Data")
    sheet["ZZ100000"].number_format = "0.00"
    book.save(path)
    assert meaning(read_table(path)) == meaning(dataset)
    sheet["ZZ100000"] = 1
    book.save(path)
    with pytest.raises(TableRefused, match="reaches to row 100,000 and column 702"):
        read_table(path)


def test_arff_keeps_its_declared_states(saved):
    dataset = read_table(saved(ARFF, "t.arff"))
    assert meaning(dataset)["the grade"] == (["severe", "so, so", "mild", "na"], [2, 1, 3, 0])
    assert meaning(dataset)["sg"] == (["1.005", "1.010"], [1, 0, 1, 0])
    np.testing.assert_array_equal(dataset.column("n").numbers(), [4.5, np.nan, 6.5, 7.5])
    assert says(read_table(saved(ARFF + "odd,1.01,1\n", "u.arff")), "does not declare", "“odd”", "line 12")
    for row, message in (("mild,1.01,1,", "4 cells"), ("mild,1.01,1,{2}", "weight"), ("{9 1}", "number")):
        with pytest.raises(TableRefused, match=f"line 12: .*{message}"):
            read_table(saved(ARFF + row, "v.arff"))


def test_files_are_appended_by_column_name(saved):
    paths = [
        saved("Dose,Sex\n1.25,f\n2.5,m\n", "oslo.csv"),
        saved("Title\nSEX;dose;new\nF;1,125;x\n", "bonn.csv"),
    ]
    dataset = read_table(paths)
    assert dataset.names == ["Dose", "Sex", "new", "Study"]
    assert cells_of(dataset) == [
        ["1.25", "f", "", "oslo"],
        ["2.5", "m", "", "oslo"],
        ["1.125", "F", "x", "bonn"],
    ]
    assert says(dataset, "oslo.csv lacks “new”")
    assert dataset.table.place(2) == "line 3 of bonn.csv"
    first = read_table(paths[0])
    assert cells_of(first.with_recipe(recipe_edits.append_file(first.recipe, paths[1]))) == cells_of(dataset)
    with pytest.raises(bn.FormatError, match="shares no column"):
        read_table([paths[0], saved("p,q\n1,2\n")])


@needs_shared
def test_the_real_files_have_their_rows_and_columns():
    with (SHARED / "data" / "SOURCES.tsv").open(encoding="utf-8") as file:
        sizes = {row["file"]: (row["rows"], row["columns"]) for row in csv.DictReader(file, delimiter="\t")}
    sizes |= {"datasus_latin1.csv": (27, 154), "nhs_sitrep_title.xlsx": (30, 2)}
    left_out = {
        "wisconsin_original.data": ["Column 1"],
        "splice_columns.csv": ["Donor"],
        "pbcseq.csv": ["rownames", "id"],
        "gbsg.csv": ["rownames", "pid"],
        "datasus_latin1.csv": ["Unidade da Federação"],
        "nhs_sitrep_title.xlsx": ["Date"],
    }
    del sizes["ckd_ragged.arff"]
    with pytest.raises(TableRefused, match="line 215: This row has 26 cells"):
        read_table(SHARED / "data" / "ckd_ragged.arff")
    for name, (rows, columns) in sizes.items():
        dataset = read_table(SHARED / "data" / name)
        assert (name, len(dataset), len(dataset.names)) == (name, int(rows), int(columns))
        assert [c.name for c in dataset.columns if not c.recipe.is_node] == left_out.get(name, [])


@needs_shared
def test_cleveland_as_pandas_reads_it():
    path = SHARED / "data" / "cleveland.csv"
    dataset = read_table(path)
    measured = [column.name for column in dataset.columns if column.is_measurement]
    assert measured == ["Age", "trestbps", "chol", "thalach", "oldpeak"]
    assert dataset.column("thal").states == ("3", "6", "7")
    numbers = np.array([column.numbers() for column in dataset.columns]).T
    np.testing.assert_array_equal(numbers, pd.read_csv(path, na_values="?").to_numpy(float))
