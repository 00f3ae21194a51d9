"""What is said of approximate beliefs."""

from typing import TYPE_CHECKING

from bnstudio.errors import Error
from bnstudio.inference.sampling.options import PROPAGATION, Z_95
from bnstudio.wording import counted

if TYPE_CHECKING:
    from bnstudio.inference.sampling.estimates import Estimates

APPROXIMATE, NOT_CONVERGED = "approximate", "not converged"
METHOD_NAMES = {
    "rejection": "rejection sampling",
    "likelihood-weighting": "likelihood weighting",
    "importance": "importance sampling",
    "gibbs": "Gibbs sampling",
    "metropolis-hastings": "Metropolis-Hastings",
    "belief-propagation": "belief propagation",
}


def shortfall(refusal: Error) -> str:
    """What an exact answer would need, without the advice that is meant for commands and scripts."""
    return str(refusal).partition(". ")[0].rstrip(".") + "."


def standing(estimates: "Estimates | None") -> str:
    """How far beliefs can be trusted, as the name of a mark. Empty if they are no estimates."""
    return "" if estimates is None else APPROXIMATE if estimates.converged else NOT_CONVERGED


def is_sampled(estimates: "Estimates") -> bool:
    return estimates.method != PROPAGATION


def margins_of(estimates: "Estimates", name: str) -> tuple[float, ...]:
    """Half the width of each state's 95 % interval. Empty if the method gives no errors."""
    errors = estimates.errors(name)
    return () if errors is None else tuple((Z_95 * errors).tolist())


def origin(estimates: "Estimates") -> str:
    """The method, how much work it did, and whether that was enough."""
    work = counted(estimates.samples, "sample" if is_sampled(estimates) else "iteration")
    return (
        f"{METHOD_NAMES[estimates.method]}, {work}, {'converged' if estimates.converged else NOT_CONVERGED}"
    )


def caption(estimates: "Estimates") -> str:
    errors = "Whiskers are 95 % intervals." if is_sampled(estimates) else "The size of the error is unknown."
    return f"Approximate beliefs: {origin(estimates)}. {errors}"
