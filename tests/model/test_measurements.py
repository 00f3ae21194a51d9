"""A raw number as the finding of a node that has bins."""

from dataclasses import replace

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.cli.findings import parse_findings, parse_interventions
from bnstudio.document.case import Case, typed_finding
from bnstudio.model.bins import Bins
from bnstudio.model.findings import Finding
from bnstudio.model.node import Node
from bnstudio.model.state_edits import merge_states, remove_states, rename_states, reorder_states
from bnstudio.model.table import Table

AGE = Node(
    0, "age", ("young", "middle", "old"), (), Table([0.3, 0.4, 0.3]), bins=Bins.in_order([0.7, 60], "y")
)
ILL = Node(1, "ill", ("yes", "no"), (0,), Table([[0.1, 0.9], [0.2, 0.8], [0.6, 0.4]]))
NET = bn.Network((AGE, ILL))


@pytest.mark.parametrize("method", ["exact", "elimination"])
@pytest.mark.parametrize(
    ("value", "risk"),
    [(63, 0.6), (60, 0.6), (59.99, 0.2), (-1, 0.1), (np.int8(63), 0.6), (np.float32(0.7), 0.2), ("63", 0.6),
     (np.array(63.0), 0.6)],
)  # fmt: skip
def test_a_number_picks_its_interval(value, risk, method):
    assert bn.infer(NET, {"age": value}, method=method)["ill"]["yes"] == pytest.approx(risk)
    assert bn.infer(NET, do={"age": value}, method=method)["ill"]["yes"] == pytest.approx(risk)


def test_the_name_of_a_state_wins():
    named = rename_states(NET, 0, ["70", "b", "c"])
    assert bn.infer(named, {"age": "70"})["age"]["70"] == 1
    assert bn.infer(named, {"age": 70})["age"]["c"] == 1


@pytest.mark.parametrize("value", [np.nan, np.inf, True, np.True_, None, "elderly", "6_3", 10**400])
def test_what_is_no_number_is_refused(value):
    with pytest.raises(bn.Error, match="finite number in y, or one of its states"):
        bn.infer(NET, {"age": value})


def test_an_interval_without_a_state_is_refused():
    with pytest.raises(bn.Error, match="no state for 63"):
        bn.infer(remove_states(NET, 0, [2]), {"age": 63})
    with pytest.raises(bn.Error, match="has no state “63”"):
        bn.infer(NET, {"ill": 63})


def test_numbers_on_the_command_line():
    assert parse_findings(NET, ["age=63"], []) == {"age": "old"}
    assert parse_findings(NET, ["age != 63"], []) == {"age": {"young", "middle"}}
    assert parse_interventions(NET, ["age=61", "age=63"]) == {"age": "old"}


def test_typed_values():
    assert {typed_finding(AGE, text).text for text in ("6.5", " 6,5 y", "+65e-1")} == {"6.5 y (middle)"}
    assert typed_finding(AGE, "old").text == "old"
    for text in ("120/80", "45%", "1,200", "nan", "", "1.2.3"):
        with pytest.raises(bn.Error):
            typed_finding(AGE, text)


@pytest.mark.parametrize(
    ("edited", "text"),
    [
        (reorder_states(NET, 0, [2, 1, 0]), "63 y (old)"),
        (merge_states(NET, 0, [1, 2], {}), "63 y (middle or old)"),
        (NET.replacing([replace(AGE, bins=Bins.in_order([40, 70], "y"))]), "63 y (middle)"),
        (NET.replacing([replace(AGE, bins=Bins.in_order([40, 70], "months"))]), None),
        (NET.replacing([replace(AGE, bins=None)]), None),
        (remove_states(NET, 0, [2]), None),
    ],
)
def test_a_measurement_follows_edits_or_is_retracted(edited, text):
    kept = Case({0: Finding.measured(AGE, 63)}).carried(NET, edited).findings.get(0)
    assert (kept and kept.text) == text
