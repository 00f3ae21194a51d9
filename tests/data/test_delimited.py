"""Text as people save it gives what a clean file gives, or a message with the cause and the line."""

import csv
import gzip
import io
import re

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.data import delimited, raw_table, text_files
from bnstudio.data.raw_table import TableRefused
from bnstudio.data.reading import read_table
from bnstudio.data.short_numbers import short_numbers
from tests.data.samples import HEADINGS, as_text, cells_of, clinic, meaning, says
from tests.support import each_seed

ROWS = clinic()
CLEAN = as_text([HEADINGS, *ROWS])
LINES = CLEAN.splitlines(keepends=True)


def respelt(separator=",", **changes):
    rows = [[changes.get(h, str)(cell) for h, cell in zip(HEADINGS, row, strict=True)] for row in ROWS]
    return as_text([HEADINGS, *rows], separator)


def with_line(number, line):
    return "".join([*LINES[: number - 1], line, *LINES[number - 1 :]])


SAME = {
    "tabs": respelt("\t"),
    "bars": respelt("|"),
    "spaces": as_text([HEADINGS, *[[cell or "NA" for cell in row] for row in ROWS]], " "),
    "decimal commas": respelt(";", weight=lambda cell: cell.replace(".", ",")),
    "quoted decimal commas": respelt(weight=lambda cell: cell.replace(".", ",")),
    "thousands": respelt(platelets=lambda cell: f"{int(cell):,}"),
    "continental thousands": respelt(
        ";", weight=lambda c: c.replace(".", ","), platelets=lambda c: f"{int(c):,}".replace(",", ".")
    ),
    "whole numbers as floats": respelt(age="{}.0".format, grade="{}.00".format),
    "units in cells": respelt(weight=lambda cell: cell and f"{cell} kg"),
    "other dates": respelt(seen=lambda cell: f"{cell[8:]}-Mar-{cell[:4]} 9:30"),
    "markers": respelt(weight=lambda cell: cell or " n/a"),
    "capitals": CLEAN.upper(),
    "all quoted": as_text([HEADINGS, *ROWS], quoting=csv.QUOTE_ALL),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "bare CR": CLEAN.replace("\n", "\r"),
    "double spaced": CLEAN.replace("\n", "\r\r\n"),
    "no last newline": CLEAN.rstrip(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "declared separator": "sep=;\n" + respelt(";"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": LINES[0] + "".join(LINES[1:]).replace("\n", ",\n"),
    "empty first column": "".join("," + line for line in LINES),
    "titles": "Ward 4 audit, spring\nExported: 2024-01-02\n\n" + CLEAN,
    "padded titles": "Ward 4,,,,,,,\nBy,Ann,,,,,,\n,,,,,,,\n" + CLEAN,
    "groups above the names": "Who,,Body,,,Blood,Where,How bad\n" + CLEAN,
    "units below the names": with_line(2, ",,years,,kg,per µl,,\n"),
    "footnotes": CLEAN + "\nSource: wards 1, 2 and 3\n* provisional,,,,,,,\n",
    "comments": "# made by a script\n" + with_line(9, "# second day\n"),
    "empty rows": with_line(9, "\n,,,,,,,\n") + ",,,,,,,\n" * 30,
    "repeated header": with_line(20, "\ufeff" + LINES[0]),
    "total": CLEAN + f"Total,,{sum(int(row[2]) for row in ROWS)},,,,,\n",
}


@pytest.mark.parametrize("form", SAME)
def test_other_forms_mean_the_same(read, form):
    assert meaning(read(SAME[form])) == meaning(read(CLEAN))


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("titles", ["above the table", "lines 1–2"]),
        ("units below the names", ["below the header", "line 2"]),
        ("footnotes", ["below the table", "lines 43–44"]),
        ("comments", ["comment", "line 10"]),
        ("empty rows", ["empty", "lines 9–10."]),
        ("repeated header", ["repeat", "line 20"]),
        ("total", ["total", "line 42"]),
        ("thousands", ["thousands separator", "line 2", f"read as {ROWS[0][5]}"]),
    ],
)
def test_what_is_skipped_or_assumed_is_said(read, form, words):
    assert says(read(SAME[form]), *words)


def test_a_last_row_that_only_looks_like_a_note_or_a_total_stays(read):
    assert len(read(CLEAN + "P999,,,,,,,\n")) == 41
    kept = read(CLEAN + "Total,,50,,,,,\n")
    assert len(kept) == 41
    assert says(kept, "line 42", "may be a total")


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("".join(LINES[1:]), [f"Column {n}" for n in range(1, 9)], 40),
        ("yes,no\nno,no\nyes,yes\nno,yes\n", ["Column 1", "Column 2"], 4),
        ("1.5\n2.5\n700\n", ["Column 1"], 3),
        ("Ann Lee,unknown,f\nBo Wu,61,m\nCy Oz,48,f\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("A,B\na,b\nb,a\n", ["A", "B"], 2),
        ("Flu,Rash,age\nFlu,Rash,50\nNo flu,Rash,60\nFlu,No rash,70\n", ["Flu", "Rash", "age"], 3),
        ("Pain,Site\nmild,ward\n#1,\nmild,ward\nvery severe,\n", ["Pain", "Site"], 4),
        ("A,B\nyes,no\n", ["A", "B"], 1),
        ("dose\n1,5\n2,25\n3\n", ["dose"], 3),
        ("Pain level\nvery mild\nvery bad\nvery bad\n", ["Pain level"], 3),
        ("0,1,2\n5,6,7\n8,9,9\n", ["0", "1", "2"], 2),
        ("site,2019,2020\nA,5,7\nB,6,9\nC,1,2\n", ["site", "2019", "2020"], 3),
        (",A\n0,x\n1,y\n2,x\n", ["Column 1", "A"], 3),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n"3" 7 9\n', ["row names", "a", "b"], 3),
        ("a\tb\nr1\t5\t6\nr2\t7\t8\nr3\t7\t9\n", ["row names", "a", "b"], 3),
        ("x,x,,x (2)\n1,2,3,4\n5,6,7,8\n", ["x", "x (3)", "Column 3", "x (2)"], 2),
    ],
)
def test_the_header_is_told_from_data(read, text, names, rows):
    dataset = read(text)
    assert (dataset.names, len(dataset)) == (names, rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_line(7, "P1,2023-01-01,50,male,70,1,x,2,extra\n"), "line 7: This row has 9 cells.*8 columns"),
        (with_line(7, "P1,2023-01-01,50\n"), "line 7: This row has 3 cells"),
        (CLEAN + "P1,2023-01-01,50", "line 42: This row has 3 cells"),
        (with_line(7, 'P1,"2023,50,male,70,1,x,2\n'), "line 7: A quotation mark is not closed"),
        ('A,B\na,b\nb,"a\na,a\n', "line 3: A quotation mark is not closed"),
        ("A,B\nyes,no,no,no\nno,no,yes,no\nno,no,no,no\n", "line 1: Rows have 4 cells, but the header has 2"),
        ("", "The file is empty"),
        (LINES[0], "no rows of data"),
        (CLEAN.encode("utf-16-le"), "Choose its encoding"),
        ('[{"a": 1}]', "This is JSON"),
        (b"PK\x03\x04 and no more", "no workbook"),
        (gzip.compress(b"a,b"), "does not end in .gz"),
    ],
)
def test_a_refusal_names_cause_and_line(read, text, message):
    with pytest.raises(TableRefused, match=f"table1.csv.*{message}"):
        read(text)


def test_a_refusal_leaves_enough_to_choose_again(read):
    with pytest.raises(TableRefused, match="line 99") as refusal:
        read(SAME["tabs"], header=99)
    assert refusal.value.reading.source.separator == "\t"
    assert refusal.value.reading.top[0] == "\t".join(HEADINGS)


def test_each_choice_overrules_the_guess(read):
    assert cells_of(read("a:b\n1:2\n", separator=":")) == [["1", "2"]]
    assert cells_of(read("a,b\n1,2\n", header=None)) == [["a", "b"], ["1", "2"]]
    assert read("a,b\n1,2\n3,4\n", header=2).names == ["1", "2"]
    assert [read("a;b\n1.234;x\n", decimal=mark).columns[0].text(0) for mark in ".,"] == ["1.234", "1234"]
    assert read("a,b\nŁódź,x\n".encode("cp1250"), encoding="cp1250").columns[0].states == ("Łódź",)
    assert read("a,b\nNA,1\n-,2\n", missing=["-"]).columns[0].states == ("NA",)
    for wrong in ({"header": 0}, {"separator": ";;"}, {"decimal": "x"}, {"encoding": "hex"}):
        with pytest.raises(bn.Error):
            read(CLEAN, **wrong)


def test_a_name_is_a_name_and_gzip_is_read(saved, read):
    saved("a,b\n1,2\n", "t1.csv")
    assert meaning(read_table(saved(gzip.compress(CLEAN.encode()), "t[1].csv.gz"))) == meaning(read(CLEAN))
    with pytest.raises(bn.FileError, match="Cannot open"):
        read_table(saved("", "x").parent / "t*.csv")


def test_an_accent_far_down_decides_the_encoding(read):
    dataset = read(("a,b\n" + "plain,1\n" * 5000 + "café,2\n").encode("cp1252"))
    assert dataset.columns[0].states == ("café", "plain")


@each_seed(24)
def test_both_paths_agree_with_the_csv_module(read, monkeypatch, seed):
    """In small pieces, so that their ends fall everywhere, inside quotes too."""
    rng, rows = np.random.default_rng(seed), 700
    for module, name, value in (
        (text_files, "_STEP", 1 << 11),
        (delimited, "_PIECE", int(rng.integers(3000, 20_000))),
        (delimited, "_FOOT", 200),
        (delimited, "_HEAD_LINES", 150),
    ):
        monkeypatch.setattr(module, name, value)
    separator = str(rng.choice(list(",;\t")))
    mark = "," if seed % 3 == 0 else "."
    words = [
        "a",
        "",
        "naïve 名前",
        "longer than eight",
        "x" * 70,
        *['say "hi"', "two\nlines", "a,b;c"][: seed % 4],
    ]
    numbers = rng.normal(0, 10.0 ** rng.integers(-3, 9), rows).round(int(rng.choice([4, 5, 20])))
    short = rng.normal(0, 10.0 ** rng.integers(1, 4), rows).round(int(rng.integers(3)))
    odd = ["", "NA", "<5", "-", "1-2", "1.2.3", "007"][: seed % 8]
    table = [
        [
            str(rng.choice(words)),
            *(
                str(rng.choice(odd)) if odd and rng.random() < 0.01 else repr(n).replace(".", mark)
                for n in pair
            ),
            f"id{rng.integers(5000)}",
        ]
        for pair in zip(numbers.tolist(), short.tolist(), strict=True)
    ]
    text = as_text(
        [["w", "n", "s", "i"], *table], separator, quoting=csv.QUOTE_MINIMAL if seed % 5 else csv.QUOTE_ALL
    )
    if seed % 2:
        text = text.replace("\na" + separator, "\n\na" + separator, 60)
    dataset = read(text.replace("\n", "\r\n") if seed % 3 else text, header=1)
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    ends = [(reader.line_num, row) for row in reader]
    assert dataset.lines.tolist() == [end - "".join(row).count("\n") for end, row in ends[1:] if row]

    def value(cell):
        return cell if cell in odd else float(cell.replace(",", "."))

    found, wanted = ([[w, value(n), value(s), i] for w, n, s, i in t] for t in (cells_of(dataset), table))
    assert found == wanted


def test_a_ragged_row_deep_in_a_large_file_is_found(read):
    lines = ["a,b,c\n", *["yes,1.5,no\n"] * 30_000]
    lines[12_000:12_002] = ["yes,1.5\n", "yes,1.5,no,no\n"]
    with pytest.raises(TableRefused, match="line 12001: This row has 2 cells"):
        read("".join(lines))


def test_limits_and_cancel(read, monkeypatch):
    with pytest.raises(TableRefused, match="more than 100,000 columns"):
        read("a," * 100_001 + "\n1\n")
    (progress := bn.Progress()).cancel()
    with pytest.raises(bn.Cancelled):
        read(CLEAN, progress=progress)
    monkeypatch.setattr(raw_table, "MOST_ROWS", 10)
    with pytest.raises(TableRefused, match="more than 10 rows"):
        read(CLEAN)
    monkeypatch.setattr(text_files, "MOST_LINE", 1000)
    with pytest.raises(TableRefused, match="line is longer"):
        read("a" * 3_000_000)


def test_short_numbers_are_parsed_as_python_parses_them():
    rng = np.random.default_rng(0)
    letters = rng.choice(list("0123456789" * 3 + "..--0e :/"), (20_000, 8))
    lengths = rng.integers(9, size=len(letters))
    texts = ["".join(row[:length]) for row, length in zip(letters.tolist(), lengths, strict=True)]
    wanted = [float(text) if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*)?", text) else np.nan for text in texts]
    words = letters.astype("S1").view("<u8").ravel()
    np.testing.assert_array_equal(short_numbers(words, lengths, "."), wanted)


def test_a_rule_under_the_header_is_no_case_and_day_numbers_are_dates(saved):
    rows = "".join(f"{45292 + 9 * i},{40 + i}\n" for i in range(30))
    data = read_table(saved(f"Admitted,age\n-,---\n{rows}"))
    assert (data.rows, data.column("Admitted").recipe.reason) == (30, "date")
    assert any("line 2" in note for note in data.notes)


def test_a_stray_unit_few_people_and_heaped_zeros_are_noticed(saved):
    rows = [
        f"{'ABCD'[i % 4]} Smith,{40 + i % 31 if i else '6 months'},{0 if i % 2 else 15 + 2 * i},"
        f"{('250.1', '250.10', '410.5')[i % 3]},{('-', '++', 'trace', '+')[i % 4]}"
        for i in range(110)
    ]
    data = read_table(saved("\n".join(["Patient name,age,insulin,icd,protein", *rows])))
    assert data.column("Patient name").recipe.reason == "identifier"
    assert (data.column("age").recipe.unit, data.column("age").missing_count) == ("", 1)
    assert data.column("insulin").suspects == ("0",)
    assert data.column("protein").states == ("-", "trace", "+", "++")
    assert any("“250.1” and “250.10”" in note for note in data.notes)
