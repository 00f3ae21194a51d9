"""Bins, priors and the recipe in the project file."""

import json
from dataclasses import replace

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.formats import project_file
from bnstudio.model.bins import NO_STATE, Bins
from bnstudio.model.knowledge import Knowledge
from bnstudio.model.node import Node
from bnstudio.model.recipe import Binning, ColumnRecipe, Recipe, Source
from bnstudio.model.table import Table
from tests.support import INPUTS

FROZEN = INPUTS / "version_2.bnstudio"
RECIPE = Recipe(
    (
        Source("/studies/oslo.xlsx", "Visits", 3, study="Oslo"),
        Source("/studies/bonn.csv", None, None, ";", ",", "cp1250"),
    ),
    ("?", "-999"),
    (
        ColumnRecipe("id", "id", role="left out", reason="identifier"),
        ColumnRecipe(
            "age", "Âge", "measurement", blanks=("0",), unit="years", binning=Binning("given", 4, (0.0, 62.5))
        ),
        ColumnRecipe("flat", "flat", "measurement", binning=Binning(cuts=())),
        ColumnRecipe(
            "num", "Disease", role="outcome", states=("0", "ill"), labels=(("1", "ill"), ("2", "ill")),
            positive="ill", node="CAD", matches=(("0", "no"),),
        ),
        ColumnRecipe("INT", "INT", role="interventions"),
    ),
    "Centre",
    (ColumnRecipe("sex", "sex", states=("f", "m")),),
)  # fmt: skip
AGE = Table(np.array([0.25, 0.75]), np.array(8.0), prior=np.array(0.5))
DISEASE = Table(np.array([[0.5, 0.5], [0.1, 0.9]]), np.array([4.0, 10.0]), prior=np.array([[1, 1], [0.5, 2]]))
NODES = [
    Node(0, "Âge", ("old", "young"), (), AGE, bins=Bins((0.0, 62.5), (NO_STATE, 1, 0), "years")),
    Node(1, "Disease", ("0", "ill"), (0,), DISEASE, column="num"),
    Node(2, "flat", ("any",), bins=Bins((), (0,))),
]
KNOWLEDGE = Knowledge(
    (("Âge", "Disease"),), (("flat", "Âge"),), (("Âge",), ("flat", "Disease")), (("flat", "Disease", 0.25),)
)
PROJECT = bn.Project(bn.Network(NODES), title="Every field of version 2", recipe=RECIPE, knowledge=KNOWLEDGE)


def test_version_2_opens_whole():
    assert bn.load_project(FROZEN) == PROJECT


def test_saving_it_unchanged_changes_no_byte():
    assert project_file.write(PROJECT, FROZEN.parents[-1] / "studies" / "models") == FROZEN.read_text("utf-8")


def test_a_uniform_prior_beside_a_row_without_cases():
    table = replace(DISEASE, cases=np.array([4.0, 0]), prior=np.array(0.25))
    project = bn.Project(bn.Network([NODES[0], replace(NODES[1], definition=table)]))
    assert project_file.read(project_file.write(project)) == project


def test_the_data_is_found_after_either_move(tmp_path):
    (study := tmp_path / "study" / "data").mkdir(parents=True)
    (data := study / "t.csv").touch()
    bn.save(bn.Project(recipe=Recipe((Source(str(data)),))), project := study.parent / "m.bnstudio")
    (alone := tmp_path / "m.bnstudio").write_bytes(project.read_bytes())
    assert bn.load_project(alone).recipe.sources[0].path == str(data)
    moved = study.parent.rename(tmp_path / "moved")
    assert bn.load_project(moved / "m.bnstudio").recipe.sources[0].path == str(moved / "data" / "t.csv")


def test_bif_says_what_it_loses(tmp_path):
    assert {"bins", "recipe for reading the data"} <= set(bn.save(PROJECT, tmp_path / "m.bif"))


@pytest.mark.parametrize(
    ("part", "key", "value", "message"),
    [
        (lambda file: file["nodes"][0]["bins"], "cuts", [2, 1], "“Âge”.*larger than the one before"),
        (lambda file: file["nodes"][0]["bins"], "states", [0, 1, 2], "“Âge” name a state"),
        (lambda file: file["nodes"][1]["table"], "prior", [[1]], "“Disease” needs a prior"),
        (lambda file: file["recipe"]["columns"][1], "rows", [], r"`rows` - at `\$.recipe.columns\[1\]`"),
        (lambda file: file["recipe"]["columns"][1], "kind", "odd", r"recipe.columns\[1\].kind"),
        (lambda file: file["recipe"]["columns"][1], "name", "id", "Two columns are called “id”"),
        (lambda file: file["recipe"]["sources"][0], "header", 0, "header row"),
    ],
)
def test_a_wrong_field_is_named(tmp_path, part, key, value, message):
    part(file := json.loads(FROZEN.read_bytes()))[key] = value
    (path := tmp_path / "wrong.bnstudio").write_text(json.dumps(file))
    with pytest.raises(bn.FormatError, match=message):
        bn.load(path)
