"""What a column is taken for, its states, and what a user can change."""

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.data.cases import Cases
from bnstudio.data.dataset import dataset_of
from bnstudio.data.encoding import encode
from bnstudio.data.reading import read_table
from bnstudio.formats import project_file
from bnstudio.model import recipe_edits as edits
from bnstudio.model.node import Node
from tests.data.samples import HEADINGS, as_text, clinic, meaning, says

AGES = [30 + 7 * n % 53 for n in range(80)]
MANY = np.random.default_rng(0).normal(120, 15, 400).round(2).tolist()


def edited(dataset, edit, *arguments):
    return dataset.with_recipe(edit(dataset.recipe, *arguments))


@pytest.mark.parametrize(
    ("name", "cells", "guess"),
    [
        ("age", AGES, "measurement"),
        ("income", [n * 977 + 20_000 for n in AGES], "measurement"),
        ("bp", list(range(50, 140, 10)) * 5, "measurement"),
        ("change", [f"({n}.5)" if n % 2 else n for n in AGES], "measurement"),
        ("crp", [*AGES, "<5", "<5", "haemolysed"], "measurement"),
        ("score", list(range(1, 11)) * 5, "categories"),
        ("edema", [0, 0.5, 1] * 5, "categories"),
        ("site_id", [1, 2, 3] * 9, "categories"),
        ("code", [f"{n:02}" for n in range(1, 16)] * 5, "categories"),
        ("stage", ["1a", "1b", "2a", "2", "3"] * 5, "categories"),
        ("PatientID", AGES, "identifier"),
        ("n", range(1, 41), "identifier"),
        ("ref", [f"AB{n}" for n in range(40)], "identifier"),
        ("Name", ["Ann", "Bo", "Cy"], "identifier"),
        ("when", ["1/2/2020", "13.02.20", "March 3, 2021", "2020-01-02T10:00:00Z"], "date"),
        ("when", [20200101 + n % 28 for n in AGES], "date"),
        ("visit date", [45000 + n for n in AGES], "date"),
        ("remark", [f"seen by the nurse on day {n}" for n in range(6)], "free text"),
        ("drug", [f"d{n % 300}" for n in range(900)], "too many values"),
        ("x", ["", "NA", "?"], "empty"),
    ],
)
def test_the_first_guess(column_of, name, cells, guess):
    recipe = column_of(cells, name).columns[0].recipe
    assert (recipe.reason or recipe.kind) == guess


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        (["10", "9", "63.0", "63", "-1"], ("-1", "9", "10", "63")),
        (["01", "10", "1", "02"], ("01", "1", "02", "10")),
        (["Not present", "notpresent ", "Not present", "None", "nan", "*", "N/A"], ("None", "Not present")),
        (["T10", "t2", "T1"], ("T1", "t2", "T10")),
        ([">60", "<40", "40-60"], ("<40", "40-60", ">60")),
        (["high", "low", "medium", "LOW"], ("low", "medium", "high")),
    ],
)
def test_states_are_natural_whatever_the_order_of_rows(column_of, cells, states):
    assert column_of(cells).columns[0].states == column_of(cells[::-1]).columns[0].states == states


@pytest.mark.parametrize("numbers", [AGES, MANY])
def test_codes_for_missing_are_pointed_out_and_can_be_blanked(column_of, numbers):
    dataset = column_of([*(n + 60 for n in numbers), 0, 0, "-999.0", "NA"])
    assert dataset.columns[0].suspects == ("-999", "0")
    assert says(dataset, "“-999” and “0”", "missing")
    dataset = edited(edited(dataset, edits.blank_values, "x", ["0"]), edits.set_missing, ["-999", "NA"])
    column = dataset.columns[0]
    assert (column.suspects, column.missing_count) == ((), 4)
    assert [column.is_missing(row) for row in range(len(dataset))] == [False] * len(numbers) + [True] * 4


def test_an_ordinary_zero_is_no_suspect(column_of):
    assert column_of([0] * 30 + list(range(1, 60))).columns[0].suspects == ()
    assert column_of([1, 2, 2, 1, 9, "unknown"]).columns[0].suspects == ("9", "unknown")


def test_bounds_and_words_among_numbers(column_of):
    dataset = column_of([*MANY, "<5", ">200", "trace"])
    below, above, word = dataset.columns[0].numbers()[-3:]
    assert (4.99 < below < 5, 200 < above < 200.5, np.isnan(word)) == (True, True, True)
    assert says(dataset, "“trace”", "line 404")
    assert says(dataset, "“<5”", "line 402")
    assert edited(dataset, edits.label_values, "x", ["trace"], "0.1").columns[0].numbers()[-1] == 0.1


def test_values_are_merged_labelled_ordered_and_blanked(column_of):
    first = column_of([0, 1, 2, "3.0", 4, 0, "?"])
    dataset = edited(first, edits.label_values, "x", ["1", "2", "3", "4"], "disease")
    dataset = edited(dataset, edits.label_values, "x", ["0"], "healthy")
    assert meaning(dataset)["x"] == (["healthy", "disease"], [0, 1, 1, 1, 1, 0, 255])
    dataset = edited(dataset, edits.order_states, "x", ["disease", "healthy"])
    dataset = edited(edited(dataset, edits.set_positive, "x", "disease"), edits.blank_values, "x", ["4"])
    assert meaning(dataset)["x"] == (["disease", "healthy"], [1, 0, 0, 0, 255, 1, 255])
    assert dataset.columns[0].values[-2:] == (("0", 2, "healthy"), ("4", 1, None))
    assert edited(dataset, edits.label_values, "x", "1234", "ill").recipe.column("x").positive == "ill"
    assert dataset.columns[1] is first.columns[1]
    assert dataset.with_recipe(first.recipe).recipe == first.recipe


def test_a_new_marker_changes_the_guess(column_of):
    dataset = column_of([*AGES[:20], *["skipped"] * 30])
    assert not dataset.columns[0].is_measurement
    assert edited(dataset, edits.set_missing, ["skipped"]).columns[0].is_measurement


def test_too_many_states_are_refused(column_of):
    with pytest.raises(bn.ModelError, match=r"“x” has 3\d\d different values"):
        edited(column_of(MANY), edits.set_kind, "x", "categories")


def test_only_a_reading_choice_goes_back_to_the_file(saved):
    dataset = read_table(path := saved("a,b\nx,1\ny,2\n"))
    assert len(edited(dataset, lambda recipe: edits.set_reading(recipe, header=None))) == 3
    path.unlink()
    assert edited(dataset, edits.rename, "a", "c").names == ["c", "b"]


def test_roles_go_by_lenient_names(read):
    dataset = read(as_text([HEADINGS, *clinic()]))
    chosen = dataset.with_roles(outcome="GRADE ", ignore=["Site"])
    assert (chosen.recipe.outcome.name, list(meaning(chosen))[-2:]) == ("grade", ["platelets", "grade"])
    with pytest.raises(bn.ModelError, match="Did you mean “grade”"):
        dataset.with_roles(outcome="grad")
    with pytest.raises(bn.ModelError, match="only one of"):
        dataset.with_roles(outcome="sex", ignore=["sex"])


def test_interventions_by_name_or_column_number(read):
    text = "id,A,B,set\n" + "".join(f"p{n},x,y,{c}\n" for n, c in enumerate(["b", "2", "0", "", "3.0", "1"]))
    assert encode(read(text).with_roles(interventions="set")).set_in.tolist() == [1, 0, -1, -1, 1, -1]
    with pytest.raises(bn.FormatError, match="“9” in line 8"):
        encode(read(text + "p9,x,y,9\n").with_roles(interventions="set"))


@pytest.mark.parametrize("header", [[HEADINGS], []])
def test_a_recipe_holds_nothing_of_a_patient(read, header):
    rows = clinic()
    dataset = read(as_text([["Audit of Ann Lee"], *header, *rows]))
    site = dataset.names[6]
    dataset = edited(dataset, edits.label_values, site, ["Zürich"], "Swiss").with_roles(ignore=[site])
    text = project_file.write(bn.Project(recipe=dataset.recipe))
    platelets = sorted(int(row[5]) for row in rows)
    for secret in ("Ann", "P0", "2023", "Zürich", "Swiss", "Mary", str(platelets[0]), str(platelets[-1])):
        assert secret not in text


def test_a_recipe_is_replayed_on_a_file_in_another_form(read):
    first = read(as_text([["Title"], HEADINGS, *clinic()]), header=2).with_roles(outcome="grade")
    first = edited(edited(first, edits.label_values, "grade", "23", "high"), edits.rename, "sex", "Gender")
    rows = [[*row[:0:-1], "x"] for row in [HEADINGS, *clinic(15, seed=1)]]
    second = read(as_text(rows, ";").upper(), recipe=first.recipe)
    assert set(encode(second).nodes[0].states) == {"1", "high"}
    assert {(n.name, n.states) for n in encode(second).nodes} == {
        (n.name, n.states) for n in encode(first).nodes
    }
    assert says(second, "“X”", "not being in the recipe")
    assert read_table(recipe=first.recipe).recipe == first.recipe
    third = read("sex,age\nother,50\nmale,60\n", recipe=first.recipe)
    assert says(third, "lacks", "“weight”")
    assert says(third, "“Gender”", "“other”")
    with pytest.raises(bn.FormatError, match="none of the recipe's columns"):
        read("p,q\n1,2\n", recipe=first.recipe)


def test_a_replay_keeps_the_chosen_encoding(read):
    content = "a,b\nŁódź,x\nŁódź,y\n"
    recipe = read(content.encode("cp1250"), encoding="cp1250").recipe
    assert [read(content.encode(e), recipe=recipe).recipe.columns for e in ("cp1250", "utf-8")] == [
        recipe.columns
    ] * 2


def test_a_fold_is_binned_anew_and_keeps_its_states(column_of):
    dataset = column_of(range(100, 400, 5))
    assert dataset.of_rows(range(30)).columns[0].cuts == (150, 200)
    assert edited(dataset, edits.set_cuts, "x", [300]).of_rows(range(30)).columns[0].cuts == (300,)
    fold = column_of("abca").of_rows([3, 1])
    assert (meaning(fold)["x"], fold.lines.tolist()) == ((["a", "b", "c"], [0, 1]), [5, 3])


def test_simulated_cases_come_back_whole():

    states = {"A": ("NA", "a", "A", "1", "1.0", " "), "a": tuple(map(str, range(255)))}
    nodes = tuple(Node(v, name, states[name], column=name) for v, name in enumerate(states))
    codes = np.array([[0, 1, 2, 3, 4, 5, 255], [254, 255, 0, 1, 2, 3, 4]], np.uint8)
    set_in = np.array([-1, 0, 1, -1, -1, -1, 1], np.int16)
    again = encode(dataset_of(Cases(nodes, codes, set_in)))
    assert (again.nodes, again.codes.tolist(), again.set_in.tolist()) == (
        nodes,
        codes.tolist(),
        set_in.tolist(),
    )
