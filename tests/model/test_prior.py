import numpy as np
import pytest

from bnstudio.errors import ModelError
from bnstudio.model import row_edits
from bnstudio.model.table import Table

DATA = np.array([[4.0, 1.0, 0.0], [2.0, 3.0, 5.0]])
PRIOR = np.array([[1.0, 2.0, 3.0], [0.5, 0.5, 1.0]])
STAYS = np.nan


def learned(prior=PRIOR):
    counts = DATA + prior
    return Table(counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=1), prior=prior)


def observed(table):
    return np.array([row_edits.observed_counts(table, row) for row in range(len(table.rows))])


def test_the_prior_is_told_from_the_data():
    assert observed(learned()) == pytest.approx(DATA)
    assert learned(np.array(0.5)).prior.shape == (2, 3)
    assert learned(np.array(0.0)).prior is None
    assert learned() != Table(learned().probabilities, learned().cases)


@pytest.mark.parametrize("prior", [[1, 2], -1, np.nan])
def test_a_bad_prior_is_refused(prior):
    with pytest.raises(ModelError, match="prior"):
        Table(learned().probabilities, learned().cases, prior=prior)


def test_the_prior_follows_states_and_parents():
    table = learned()
    assert observed(table.with_states(np.array([[1.0, 0, 1], [0, 1, 0]]))) == pytest.approx(
        np.array([[4, 1], [7, 3]])
    )
    assert observed(table.with_states(np.eye(3)[1:])) == pytest.approx(DATA[:, 1:])
    assert observed(table.with_parent_states(0, np.eye(2)[::-1])) == pytest.approx(DATA[::-1])
    assert table.with_parent_order([0]) == table
    assert table.with_parent_states(0, np.array([[0.5, 0.5]])).prior is None
    assert table.with_parent(2).prior is None


def test_an_edited_row_keeps_its_prior_only_while_its_counts_hold_it():
    def first_cell(value):
        return np.array([[value, STAYS, STAYS], [STAYS] * 3])

    table, second_only = learned(), PRIOR * [[0], [1]]
    assert (row_edits.set_counts(table, first_cell(9)).prior == PRIOR).all()
    assert (row_edits.set_counts(table, first_cell(0.5)).prior == second_only).all()
    assert (row_edits.set_probabilities(table, first_cell(0.9)).prior == second_only).all()
