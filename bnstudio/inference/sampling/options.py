"""The approximate methods and their choices, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from bnstudio.checks import check_choice, check_number, check_share, check_whole
from bnstudio.errors import QueryError

REJECTION, WEIGHTING, IMPORTANCE, GIBBS, METROPOLIS = SAMPLERS = (
    "rejection",
    "likelihood-weighting",
    "importance",
    "gibbs",
    "metropolis-hastings",
)
CHAINS = (GIBBS, METROPOLIS)
PROPAGATION, ANNEALING = "belief-propagation", "annealing"
APPROXIMATE = (*SAMPLERS, PROPAGATION)

Z_95 = 1.96  # standard errors in half a 95 % interval
USUAL_SAMPLES = 100_000
MOST_ITERATIONS = 1000  # of belief propagation
SECONDS_FOR_PRECISION = 60.0
MOST_CHAINS, MOST_THINNING, MOST_SAMPLES = 64, 1000, 10**15


@dataclass(frozen=True)
class SamplingOptions:
    """A run ends at the first of `samples`, `seconds` and `precision` that it reaches.

    `precision` is half the width of the widest 95 % interval. `samples` are shared among the `chains`. Each
    first discards `burn_in` sweeps, and then keeps one in `thin`. `textbook` asks for the plain
    one-variable chain, or for an importance proposal from plain belief propagation. `damping` is the share
    of an old message that belief propagation keeps. A `seed` of None is a fresh one.
    """

    samples: int | None = None
    seconds: float | None = None
    precision: float | None = None
    seed: int | None = 0
    chains: int = 4
    burn_in: int | None = None
    thin: int = 1
    textbook: bool = False
    damping: float = 0.5
    threads: int | None = None

    def __post_init__(self) -> None:
        for value, least, most, what in (
            (self.samples, 1, MOST_SAMPLES, "The number of samples"),
            (self.burn_in, 0, MOST_SAMPLES, "The burn-in"),
            (self.threads, 1, None, "The number of threads"),
            (self.seed, 0, None, "The seed"),
        ):
            if value is not None:
                check_whole(value, least, what, most)
        check_whole(self.chains, 1, "The number of chains", MOST_CHAINS)
        check_whole(self.thin, 1, "The thinning", MOST_THINNING)
        for name in ("samples", "seed", "chains", "burn_in", "thin", "threads"):
            if (whole := getattr(self, name)) is not None:  # NumPy's narrow integers would overflow
                object.__setattr__(self, name, int(whole))
        if self.precision is not None:
            check_share(self.precision, "The precision")
        if self.seconds is not None:
            check_number(self.seconds, "The time in seconds")
        check_number(self.damping, "The damping")
        if self.damping >= 1:
            raise QueryError(f"The damping must be below 1, not {self.damping!r}.")

    @classmethod
    def named(cls, options: Mapping[str, Any]) -> "SamplingOptions":
        for name in options:
            check_choice(name, [each.name for each in fields(cls)], "option")
        return cls(**options)

    @property
    def most_samples(self) -> int:
        is_open_ended = self.seconds is not None or self.precision is not None
        return self.samples or (MOST_SAMPLES if is_open_ended else USUAL_SAMPLES)

    @property
    def most_seconds(self) -> float:
        """A precision may be out of reach, so on its own it is given a time."""
        if self.seconds is None:
            return SECONDS_FOR_PRECISION if self.precision and not self.samples else float("inf")
        return float(self.seconds)

    @property
    def is_hurried(self) -> bool:
        """Whether a thorough preparation could take most of the time."""
        return self.most_seconds < 3

    def keys(self, count: int, purpose: int = 0) -> list[int]:
        """Unrelated keys to random numbers, from the seed."""
        words = np.random.SeedSequence(self.seed, spawn_key=[purpose]).generate_state(count, np.uint64)
        return list(words.view(np.int64).tolist())
