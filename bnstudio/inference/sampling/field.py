"""What a question leaves of the factor graph, as tables over the states that are still possible."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bnstudio.errors import ImpossibleFindings, QueryError
from bnstudio.inference.exact.factor import log
from bnstudio.inference.question import Question
from bnstudio.inference.sampling.landscape import NO_TABLES, Landscape, Scope, tables_over
from bnstudio.kernels.exact.factors import ANCHORED, BARREN, WEIGHTED, Domains
from bnstudio.kernels.loader import SAMPLING
from bnstudio.kernels.marks import Floats, Ints
from bnstudio.kernels.sampling.programs import Program
from bnstudio.kernels.sampling.tables import Tables
from bnstudio.progress import Progress

MOST_STATES = 2**16 - 1


class Field(Landscape):
    """A variable with one state left is in no scope. The others number only the states that they have left.

    The landscape is that of the findings and their ancestors, or with `whole` of all that is asked about.
    The other variables are `followers`, drawn from their parents.

    A field that is not `narrow` keeps every state of each unobserved node. Its `factors` are only the
    findings' own, and `weighting` draws its variables.
    """

    def __init__(self, question: Question, progress: Progress, *, narrow: bool = True, whole: bool = False):
        self.question, self.kernels = question, SAMPLING.load(progress)
        graph, findings, children = question.graph, question.findings, question.graph.flat.children
        if max(graph.sizes, default=0) > MOST_STATES:
            raise QueryError(f"The approximate methods take nodes with at most {MOST_STATES:,} states.")
        self._domains = sizes, slots = Domains(
            np.zeros_like(findings), np.zeros(graph.state_starts[-1], np.int64)
        )
        weights = question.weights if narrow else np.ones(len(slots))
        kinds, is_possible = self.kernels.restrict(
            graph.flat, findings, weights, question.roles, narrow, self._domains
        )
        if not is_possible:
            raise ImpossibleFindings
        self.size_of = sizes.tolist()
        self.kept: Ints = np.flatnonzero(slots >= 0)  # each state's place among all the graph's
        is_open, is_inside = sizes[children] > 1, kinds >= (BARREN if whole else ANCHORED)
        self._drawn = np.flatnonzero(is_inside & is_open)
        self._following = np.flatnonzero((kinds == BARREN) & ~is_inside & is_open)
        families = np.flatnonzero(((kinds == ANCHORED) & ~is_open) | (is_inside & is_open & narrow))
        weighted = np.flatnonzero(findings == WEIGHTED).tolist()
        self.owners: list[int] = children[families].tolist() + weighted  # the variable behind each factor
        self.sampled: Ints = children[np.concatenate((self._drawn, self._following))]
        scopes, factors = self._sliced(families, weighted, logs=True)
        super().__init__(self.kernels, sizes, children[self._drawn], scopes, factors)

    def _sliced(self, families: Ints, weighted: Sequence[int], *, logs: bool) -> tuple[list[Scope], Tables]:
        graph, size_of = self.question.graph, self.size_of
        whole_scopes = [graph.scopes[f] for f in families.tolist()] + [(v,) for v in weighted]
        scopes = [tuple([v for v in scope if size_of[v] > 1]) for scope in whole_scopes]
        tables = tables_over(scopes, size_of)
        self.kernels.slice_factors(graph.flat, families, self._domains, tables, logs)
        for t, v in enumerate(weighted, len(families)):
            states = slice(graph.state_starts[v], graph.state_starts[v + 1])
            likelihood = self.question.weights[states][self._domains.slots[states] >= 0]
            tables.values[tables.places[t] : tables.places[t + 1]] = log(likelihood)
        return scopes, tables

    def _forward(self, families: Ints, gains: Tables) -> Program:
        (_, tables), steps = self._sliced(families, (), logs=False), np.arange(len(families))
        program = Program(
            self.question.graph.flat.children[families], steps, steps + 1, tables,
            np.empty(len(tables.values), np.uint32), np.zeros(len(families)), gains, np.empty(0),
        )  # fmt: skip
        self.kernels.fill_bounds(program, self.sizes, 0, False)
        return program

    @cached_property
    def followers(self) -> Program:
        return self._forward(self._following, NO_TABLES)

    @cached_property
    def weighting(self) -> Program:
        return self._forward(self._drawn, self.factors)

    @cached_property
    def originals(self) -> Ints:
        """Each remaining state's place among those of its node."""
        return self.kept - np.repeat(self.question.graph.flat.state_starts[:-1], self.sizes)

    def spread(self, values: Floats, others: float = 0.0) -> Floats:
        """From the remaining states to all the graph's."""
        result = np.full(self.question.graph.state_starts[-1], others, float)
        result[self.kept] = values
        return result
