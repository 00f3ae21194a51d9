"""Annealing against the full joint table, and against exact search on a grid."""

import pytest

import bnstudio as bn
from tests.support import each_seed, grid, summed_to


@each_seed(30)
@pytest.mark.parametrize("summing", [False, True])
def test_it_finds_the_best_states_of_a_small_network(problem, seed, summing):
    asked = problem(seed, nodes=8, density=0.5)
    names = asked.network.names[:: 2 if summing else 1]

    def anneal():
        over = names if summing else None
        return bn.most_probable(
            asked.network, asked.findings, over, do=asked.do, method="annealing", seed=seed
        )

    if not asked.total:
        with pytest.raises(bn.ImpossibleFindings, match="Retract"):
            anneal()
        return
    best, table = anneal(), summed_to(asked.network, asked.table, names) / asked.total
    assert table[
        tuple(asked.network.states(name).index(best.states[name]) for name in names)
    ] == pytest.approx(table.max())
    assert (best.probability, best.is_exact) == (pytest.approx(table.max()), False)


@pytest.mark.parametrize("every", [1, 2, 25])
def test_without_room_for_exact_proposals_it_comes_close_and_knows_the_probability(every):
    network, findings = grid(6), {"G5_5": "s0", "G5_2": "s1", "G2_5": "s0"}
    over = network.names[::every]
    exact = bn.most_probable(network, findings, over)
    best = bn.most_probable(network, findings, over, method="annealing", memory_limit=1)
    true = bn.infer(network, best.states | findings).log_evidence - bn.infer(network, findings).log_evidence
    assert true > exact.log_probability - 0.1
    assert best.log_probability == pytest.approx(true, abs=5 * best.log_probability_error)
    assert best == bn.most_probable(network, findings, over, method="annealing", memory_limit=1)
