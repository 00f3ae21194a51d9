"""What the kernels count and score, against plain counting."""

import math

import numpy as np
import pytest

from bnstudio.kernels.marks import MISSING
from bnstudio.learning import counts
from bnstudio.learning.structure import scored, searcher
from bnstudio.learning.structure.scores import TITLES
from bnstudio.learning.structure.searcher import Searcher
from tests.learning.graph_support import (
    arcs_in,
    graph_scorer,
    plain_score,
    related_table,
    table_of,
    task_for,
    usable_rows,
)
from tests.support import each_seed

# Around the rows that fit in four bits, in a byte and in a chunk.
ROWS = [1, 2, 14, 15, 16, 31, 254, 255, 256, 511, 513, 2047, 2048, 2049]


def awkward_table(rng, rows, missing, interventions):
    sizes = rng.permutation([1, 2, 2, 3, 4, 17, rng.choice([5, 70, 255])])
    common = rng.integers(1000, size=rows)
    codes = np.array([np.where(rng.random(rows) < 0.6, common, rng.integers(1000, size=rows)) for _ in sizes])
    codes %= sizes[:, None]
    codes[rng.integers(len(sizes))] //= 100  # one state fills every counter to the brim
    codes[rng.random(codes.shape) < missing * rng.integers(2, size=(len(sizes), 1))] = MISSING
    return table_of(codes, sizes, rng.integers(-1, len(sizes), rows) if interventions else ())


def link(cases, child, parents, name):
    """The gain of the last parent on the rows that are complete, scaled up beyond what chance gives."""
    rows = usable_rows(cases, child, parents)
    gain = plain_score(cases, child, parents, name, rows) - plain_score(
        cases, child, parents[:-1], name, rows
    )
    total = max(int((cases.set_in != child).sum()) if len(cases.set_in) else cases.rows, 1)
    scale, chance = total / max(rows.sum(), 1), math.log(total)
    added = cases.sizes[parents[:-1]].prod() * (cases.sizes[parents[-1]] - 1) * (cases.sizes[child] - 1)
    if scale > 2 and added > rows.sum():
        gain = min(gain, 0)
    if name in ("aic", "log-likelihood"):
        chance += added * max(chance / 2 - (name == "aic"), 0)
    return gain * scale if gain <= 0 else gain + (scale - 1) * max(gain - chance, 0)


def chained_score(cases, child, parents, name):
    if not cases.has_gaps[[*parents, child]].any():
        return plain_score(cases, child, parents, name)
    ranked = sorted(sorted(parents), key=lambda parent: -round(link(cases, child, [parent], name), 7))
    links = (link(cases, child, ranked[: i + 1], name) for i in range(len(ranked)))
    return plain_score(cases, child, [], name) + sum(links)


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_gains_are_differences_of_plain_scores(rows, packed, missing, monkeypatch):
    if rows % 2:
        monkeypatch.setattr(searcher, "_CACHED_BYTES", 0)
        monkeypatch.setattr(searcher, "_BLOCK_BYTES", 3000)
    if not packed:
        monkeypatch.setattr(searcher, "_MOST_PACKED_BYTES", 0)
    rng = np.random.default_rng([rows, packed, bool(missing)])
    cases, name = awkward_table(rng, rows, missing, rng.integers(2)), rng.choice(list(TITLES))
    task = task_for(cases, str(name))
    kernels, (child, *others) = Searcher(task), rng.permutation(np.flatnonzero(cases.sizes > 1)).tolist()
    small = [v for v in others if cases.sizes[v] < 5]
    # A family straight after a larger one is summed out of that one's counts.
    for parents in (small[:2], small[1:2], [], small[:2], small[:1]):
        before = chained_score(cases, child, parents, name)
        for parent, gain in enumerate(kernels.gains(child, parents)):
            family = [*parents, parent]
            too_large = cases.sizes[[*family, child]].prod() > task.rules.most_cells
            if parent in (child, *parents) or cases.sizes[parent] == 1 or too_large:
                assert gain == -math.inf
            elif packed and missing and (estimate := link(cases, child, family, name)) < 1e-7:
                assert gain == pytest.approx(estimate, abs=1e-6) or estimate > -1e-7
            else:
                assert gain == pytest.approx(chained_score(cases, child, family, name) - before, abs=1e-6)


@pytest.mark.parametrize("name", TITLES)
@pytest.mark.parametrize("search", [scored.climb, scored.tabu, scored.anneal, scored.search_orders])
def test_the_score_that_a_search_shows_is_that_of_its_graph(name, search):
    cases = related_table(3, 7, 300, interventions=True)
    task = task_for(cases, name, max_parents=3)
    graph = search(task)
    assert task.watch.score() == pytest.approx(graph_scorer(cases, name)(arcs_in(graph)))


@each_seed(4)
def test_a_memo_that_keeps_overflowing_changes_no_result(seed, monkeypatch):
    cases, memo_for = related_table(seed, 12, 400, missing=0.1 * (seed % 2)), searcher._memo_for
    roomy = task_for(cases)
    scored.search_orders(roomy, 0.05)
    monkeypatch.setattr(searcher, "_memo_for", lambda _: memo_for(2))
    cramped = task_for(cases)
    scored.search_orders(cramped, 0.05)
    assert cramped.watch.score() == pytest.approx(roomy.watch.score())


@pytest.mark.parametrize("rows", ROWS)
def test_tables_count_the_rows_in_which_they_are_known(rows, monkeypatch):
    monkeypatch.setattr(counts, "_ROWS_BETWEEN_CHECKS", 600)
    rng = np.random.default_rng(rows)
    cases = awkward_table(rng, rows, 0.2, rows % 2)
    scopes = [rng.permutation(7)[:size].tolist() for size in (1, 3, 2, 3, 1)]
    for scope, table in zip(scopes, counts.count_tables(cases, scopes), strict=True):
        expected = np.zeros(cases.sizes[scope])
        np.add.at(expected, tuple(cases.codes[scope][:, usable_rows(cases, scope[-1], scope)]), 1)
        assert np.array_equal(table, expected)
