"""A table against an existing network, results written out, and the commands' shared options."""

import csv

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.cli.tables import Reading, read_data
from bnstudio.data.encoding import encode
from bnstudio.data.matching import encode_for, match_report
from bnstudio.data.writing import write_csv
from bnstudio.model import recipe_edits as edits
from bnstudio.model.bins import NO_STATE, Bins
from bnstudio.model.node import Node
from tests.data.samples import HEADINGS, as_text, clinic

NETWORK = bn.Network(
    [
        Node(4, "Smoker", ("yes", "no"), title="Smokes now"),
        Node(2, "Grade", ("2", "1", "NA")),
        Node(7, "Age", ("old", "young"), bins=Bins((50.0,), (1, 0), "years")),
        Node(0, "Allele", ("a", "A")),
    ]
)
NONE = 255


def test_names_and_values_match_leniently(read):
    text = "smokes now,GRADE,age,other\nYes ,1.0,49.9,x\nNA,NA,50,x\nno,?,young,x\n,2,70 years,x\n"
    cases = encode_for(dataset := read(text), NETWORK)
    assert cases.nodes is NETWORK.nodes
    assert cases.codes.tolist() == [[0, NONE, 1, NONE], [1, 2, NONE, 0], [1, 0, 1, 0], [NONE] * 4]
    report = match_report(dataset, NETWORK)
    assert (report.columns["Smoker"], report.unused, report.absent) == ("smokes now", ("other",), ("Allele",))


def test_an_exact_match_comes_first(read):
    cases = encode_for(read("allele,Allele\nx,A\nx,a\n"), NETWORK)
    assert cases.codes[3].tolist() == [1, 0]


def test_a_stranger_is_refused_until_it_is_matched(read):
    dataset = read("Smoker,Grade\nyes,1\nmaybe,1\nMaybe,2\nex,2\n")
    with pytest.raises(bn.FormatError, match=r"“Smoker” has “maybe” in line 3.*“ex”.*“yes” and “no”"):
        encode_for(dataset, NETWORK)
    assert match_report(dataset, NETWORK).unmatched == {"Smoker": (("maybe", 2, 1), ("ex", 1, 3))}
    assert encode_for(dataset, NETWORK, skip=["Smoker"]).codes[0].tolist() == [NONE] * 4
    recipe = edits.blank_values(edits.match_value(dataset.recipe, "Smoker", "ex", "no"), "Smoker", ["maybe"])
    assert encode_for(dataset.with_recipe(recipe), NETWORK).codes[0].tolist() == [0, NONE, NONE, 1]


def test_a_column_is_matched_by_hand(read):
    dataset = read("tobacco,x\nyes,1\nno,2\n")
    with pytest.raises(bn.ModelError, match="No column of the table matches"):
        encode_for(dataset, NETWORK)
    matched = dataset.with_recipe(edits.match_column(dataset.recipe, "tobacco", "Smoker"))
    assert encode_for(matched, NETWORK).codes[0].tolist() == [0, 1]


def test_the_network_overrules_the_readers_guess_but_not_the_user(column_of):
    network = bn.Network([Node(0, "x", tuple(map(str, range(200)))), Node(1, "z", ("k",))])
    for cells in (range(200), [*range(0, 200, 3)] * 2):  # taken for an identifier, and for a measurement
        dataset = column_of(cells)
        assert encode_for(dataset, network).codes[0].tolist() == list(cells)
        assert set(encode_for(dataset.with_roles(ignore=["x"]), network).codes[0]) == {NONE}


def test_a_number_without_a_state_is_refused(column_of):
    network = bn.Network([Node(0, "x", ("low",), bins=Bins((5.0,), (0, NO_STATE)))])
    with pytest.raises(bn.FormatError, match=r"“7\.5” in line 3"):
        encode_for(column_of([1.5, 7.5]), network)


@pytest.mark.parametrize("rows", [12, 400])
def test_a_table_matches_the_nodes_made_from_it(read, rows):
    table = clinic(rows)
    table[5][4], table[6][4] = "<40", "refused"
    dataset = read(as_text([HEADINGS, *table])).with_roles(outcome="grade")
    cases = encode(dataset)
    np.testing.assert_array_equal(encode_for(dataset, bn.Network(cases.nodes)).codes, cases.codes)
    assert encode(dataset) is cases


def test_results_are_written_exactly_and_run_no_formula(tmp_path):
    texts = ["=1+1", "@SUM(A1)", " -2+3", "+cmd", "\tx", "-3", 'a,"b"\nc', "-"]
    numbers = np.array([0.1, np.nan, 1e-300, 1 / 3, -2, 0, 1, 5e-324])
    write_csv(path := tmp_path / "out.csv", ["=h", "p"], [texts, numbers])
    with path.open(encoding="utf-8", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading == ["'=h", "p"]
    assert [row[0] for row in rows] == ["'" + text for text in texts[:5]] + texts[5:]
    np.testing.assert_array_equal([float(row[1] or "nan") for row in rows], numbers)
    before, progress = path.read_bytes(), bn.Progress()
    progress.cancel()
    with pytest.raises(bn.Cancelled):
        write_csv(path, ["p"], [numbers], progress)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_the_commands_read_by_a_saved_recipe_and_print_the_notes(saved, tmp_path, capsys):
    first = read_data([str(saved("Title\na,b\nx,-\ny,NA\nx,1\n"))], Reading(missing=["-"]), outcome="A")
    assert first.column("b").states == ("1",)
    assert capsys.readouterr() == ("", "Note: Skipped above the table: line 1.\n")
    bn.save(bn.Project(recipe=first.recipe), project := str(tmp_path / "m.bnstudio"))
    assert read_data([str(saved("b;a\n-;y\n"))], Reading(recipe=project)).column("a").states == ("x", "y")
    with pytest.raises(bn.FileError, match="asia has no recipe"):
        read_data(["any.csv"], Reading(recipe="asia"))
