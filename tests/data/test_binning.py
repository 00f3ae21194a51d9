"""Cut points, against a plain implementation of each method."""

import math
from collections import Counter

import numpy as np
import pytest

from bnstudio.data.binning import cut_points, mdl_cuts, roundest
from bnstudio.model import recipe_edits
from bnstudio.model.recipe import Binning
from tests.support import each_seed


def entropy(pairs):
    return -sum(n / len(pairs) * math.log2(n / len(pairs)) for n in Counter(c for _, c in pairs).values())


def sizes_by_the_paper(pairs):
    """The sizes of the bins that Fayyad and Irani's recursion makes of sorted (number, class) pairs."""
    n = len(pairs)
    splits = [(pairs[:i], pairs[i:]) for i in range(1, n) if pairs[i - 1][0] < pairs[i][0]]
    if not splits:
        return [n]
    left, right = min(splits, key=lambda split: round(sum(len(s) * entropy(s) for s in split), 9))
    gain = entropy(pairs) - (len(left) * entropy(left) + len(right) * entropy(right)) / n
    k, k1, k2 = (len({c for _, c in part}) for part in (pairs, left, right))
    delta = math.log2(3**k - 2) - (k * entropy(pairs) - k1 * entropy(left) - k2 * entropy(right))
    return (
        sizes_by_the_paper(left) + sizes_by_the_paper(right) if gain > (math.log2(n - 1) + delta) / n else [n]
    )


@each_seed(25)
def test_mdl_follows_the_paper(seed):
    rng = np.random.default_rng(seed)
    classes = rng.integers(2 + seed % 3, size=150).astype(np.uint8)
    numbers = (rng.normal(size=150) + classes * rng.choice([0, 1, 3])).round(seed % 3)
    pairs = sorted(zip(numbers[10:].tolist(), classes[10:].tolist(), strict=True))
    numbers[:5], classes[5:10] = np.nan, 255
    sizes = np.bincount(np.digitize(numbers[10:], mdl_cuts(numbers, classes)))
    assert sizes.tolist() == sizes_by_the_paper(pairs)


def test_mdl_finds_a_threshold_among_very_many_numbers():
    numbers = np.random.default_rng(0).random(50_000)
    assert mdl_cuts(numbers, (numbers > 0.37).astype(np.uint8))[0] == pytest.approx(0.37, abs=1e-3)


@each_seed(20)
def test_quantiles_and_equal_widths(seed):
    rng = np.random.default_rng(seed)
    numbers, count = rng.lognormal(size=120) * 10.0 ** rng.integers(-9, 9) * rng.choice([-1, 1]), 2 + seed % 5
    cuts = cut_points(numbers, Binning("quantiles", count), None)
    assert np.bincount(np.digitize(numbers, cuts)).tolist() == [120 // count] * count
    cuts = cut_points(numbers, Binning("equal width", count), None)
    assert np.bincount(np.digitize(numbers, cuts)).tolist() == np.histogram(numbers, count)[0].tolist()


@pytest.mark.parametrize(
    ("numbers", "cuts"),
    [([0] * 9 + [8], (4,)), ([0, 1], (0.5,)), ([5, 5], ()), ([np.nan], ()), ([-1e308, 1e308], (0,))],
)
def test_ties_and_ends(numbers, cuts):
    found = cut_points(np.array(numbers, float), Binning(), None)
    assert found == cuts


def test_a_cut_has_the_fewest_digits():
    assert [roundest(*gap) for gap in ((99.2, 100.7), (0.0123, 0.0131), (-5.5, -4.9), (1, 1 + 2**-52))] == [
        100, 0.013, -5, 1 + 2**-52,
    ]  # fmt: skip


def test_the_bins_follow_the_outcome(read):
    rows = "".join(f"{n / 2 + 0.25},{'a' if n < 10 else 'b' if n < 50 else 'c'}\n" for n in range(60))
    plain = read("x,y\n" + rows)
    dataset = plain.with_roles(outcome="y")
    merged = dataset.with_recipe(recipe_edits.label_values(dataset.recipe, "y", "bc", "late"))
    undone = merged.with_recipe(recipe_edits.set_role(merged.recipe, "y", "used"))
    assert [d.columns[0].cuts for d in (plain, dataset, merged, undone)] == [
        (10, 20),
        (5, 25),
        (5,),
        (10, 20),
    ]
