"""A small clinical table, and ways to compare what was read."""

import csv
import io

import numpy as np

from bnstudio.data.encoding import encode

HEADINGS = ["patient id", "seen", "age", "sex", "weight", "platelets", "site", "grade"]


def clinic(rows=40, seed=0):
    rng = np.random.default_rng(seed)
    return [
        [
            f"P{row:03}",
            f"2023-{row % 12 + 1:02}-{row % 28 + 1:02}",
            str(rng.integers(30, 90)),
            str(rng.choice(["female", "male"], p=[0.7, 0.3])),
            "" if row == 3 else f"{rng.normal(75, 9):.1f}",
            str(rng.integers(90_000, 400_000)),
            str(rng.choice(["Zürich", "St Mary, east"])),
            str(rng.integers(1, 4)),
        ]
        for row in range(rows)
    ]


def as_text(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def cells_of(dataset):
    return [[column.text(row) for column in dataset.columns] for row in range(len(dataset))]


def meaning(dataset):
    """All that learning sees of a table, but for letter case."""
    cases = encode(dataset)
    return {
        node.name.casefold(): ([state.casefold() for state in node.states], codes.tolist())
        for node, codes in zip(cases.nodes, cases.codes, strict=True)
    }


def says(dataset, *words):
    return any(all(word in note for word in words) for note in dataset.notes)
