"""Simulated annealing for the most probable states.

With every variable asked about, a chain walks on the joint distribution raised to a growing power. Where some
are summed out, ever more copies of those do the same to the marginal (Doucet, Godsill and Robert 2002).
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bnstudio.errors import ImpossibleFindings
from bnstudio.inference.question import Question
from bnstudio.inference.sampling.climbing import Climber
from bnstudio.inference.sampling.field import Field
from bnstudio.inference.sampling.options import SamplingOptions
from bnstudio.inference.sampling.proposal import QUICK, THOROUGH, Effort, propose
from bnstudio.kernels.exact.factors import MAXIMISED, WANTED, WEIGHTED
from bnstudio.kernels.marks import Ints
from bnstudio.progress import Progress

_LONG_TRIAL = 8192
_MOST_COPIES, _MOST_COPIED_CELLS, _MOST_COPIED_VARIABLES = 32, 4e6, 5000
_FIRST_SAMPLES, _LATER_SAMPLES = 16_384, 256
# A choice that the first chain makes this often has been told apart from its rivals by that alone.
_FREQUENT = 0.03
_FAVOURITES, _MOST_RIVALS = 3, 48

Choice = tuple[int, ...]  # a remaining state for each variable that is asked about
Total = tuple[float, float | None]  # a logarithm, and its standard error if that is known


class Best(NamedTuple):
    states: Ints  # for every variable; only those asked about mean something
    log_probability: float
    error: float | None


class Annealer:
    def __init__(
        self, question: Question, seed: int | None, memory_limit: float | None, progress: Progress
    ) -> None:
        self._field = field = Field(question, progress)
        self._asked = field.variables[question.roles[field.variables] & MAXIMISED > 0]
        self._memory_limit, self._progress = memory_limit, progress
        self._climber = Climber(SamplingOptions(seed=seed), memory_limit, progress)
        self._totals: dict[Choice, Total] = {}

    def best(self) -> Best:
        if len(self._asked) == len(self._field.variables):
            return self._with_probability(tuple(self._climber.peak(self._field)[self._asked].tolist()))
        choices: list[Choice] = []
        for stage, visits in enumerate(self._visits()):
            favourites = Counter(map(tuple, visits.T.tolist())).most_common(_FAVOURITES)
            choices += [choice for choice, _ in favourites]
            if stage == 0 and favourites[0][1] >= _FREQUENT * _FIRST_SAMPLES:
                if any(self._total(choice)[1] is None for choice in choices):
                    return Best(
                        self._originals(choices[0]), math.log(favourites[0][1] / visits.shape[1]), None
                    )
                break
        counts = [np.bincount(row) for row in visits]
        best = max([*choices, tuple(int(row.argmax()) for row in counts)], key=self._log_total)
        return self._with_probability(self._polished(best, counts) if self._total(best)[1] == 0 else best)

    def _visits(self) -> Iterator[Ints]:
        """For each number of copies, the choices that a chain made, as columns."""
        field, state, copies = self._field, None, 1
        most = min(
            _MOST_COPIED_CELLS / len(field.factors.values), _MOST_COPIED_VARIABLES / len(field.variables)
        )
        while copies <= max(min(most, _MOST_COPIES), 1):
            self._progress.report(math.log(copies) / math.log(2 * _MOST_COPIES))
            samples = _FIRST_SAMPLES if copies == 1 else _LATER_SAMPLES
            visits, state = self._climber.wander(
                field.with_copies(self._asked, copies), state, samples, self._asked
            )
            yield visits
            state, copies = np.tile(state, 2), 2 * copies

    def _polished(self, best: Choice, counts: list[Ints]) -> Choice:
        """After trying, one by one, the other states that the last chain was in most."""
        rivals = sorted(
            (-n, i, state) for i, row in enumerate(counts) for state, n in enumerate(row.tolist()) if n
        )
        for _, i, state in [rival for rival in rivals if rival[2] != best[rival[1]]][:_MOST_RIVALS]:
            best = max(best, (*best[:i], state, *best[i + 1 :]), key=self._log_total)
        return best

    def _with_probability(self, choice: Choice) -> Best:
        log_total, error = self._total(choice)
        log_evidence, other = self._estimate(self._field.question.asking(WANTED, ()), THOROUGH)
        error = None if error is None or other is None else math.hypot(error, other)
        return Best(self._originals(choice), min(log_total - log_evidence, 0.0), error)

    def _originals(self, choice: Choice) -> Ints:
        places = self._field.state_starts[:-1].copy()
        places[self._asked] += np.array(choice, np.int64)
        return self._field.originals[places]

    def _estimate(self, question: Question, efforts: tuple[Effort, ...]) -> Total:
        self._progress.check()
        patient = tuple(effort._replace(trial=_LONG_TRIAL) for effort in efforts)
        return propose(Field(question, self._progress), patient, self._memory_limit, self._progress).log_total

    def _log_total(self, choice: Choice) -> float:
        return self._total(choice)[0]

    def _total(self, choice: Choice) -> Total:
        """Of the choice together with the findings."""
        if choice not in self._totals:
            question, states = self._field.question, self._originals(choice)
            asked = question.roles & MAXIMISED > 0
            weighted = asked & (question.findings == WEIGHTED)
            likelihoods = question.weights[(question.graph.flat.state_starts[:-1] + states)[weighted]]
            try:
                chosen = question._replace(findings=np.where(asked, states, question.findings))
                log_total, error = self._estimate(chosen, QUICK)
                self._totals[choice] = log_total + float(np.log(likelihoods).sum()), error
            except ImpossibleFindings:
                self._totals[choice] = -math.inf, 0.0
        return self._totals[choice]
