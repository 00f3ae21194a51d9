"""Learns the tables of a given graph from a table of data."""

import warnings
from collections.abc import Collection

from bnstudio.data.dataset import Dataset
from bnstudio.data.matching import encode_for
from bnstudio.data.reading import read_table
from bnstudio.errors import QueryError
from bnstudio.learning.parameters.fitting import Fitted, fit_cases
from bnstudio.learning.parameters.options import FitOptions
from bnstudio.model.network import Network
from bnstudio.model.project import Project
from bnstudio.model.recipe import Recipe
from bnstudio.progress import UNWATCHED, Progress


class FitWarning(UserWarning):
    """EM did not converge or had to sample, or some cases could not be used."""


def as_dataset(data: object, progress: Progress, recipe: Recipe | None = None) -> Dataset:
    return data if isinstance(data, Dataset) else read_table(data, recipe=recipe, progress=progress)


def network_and_data(model: Network | Project, data: object, progress: Progress) -> tuple[Network, Dataset]:
    """What is not yet a Dataset is read by a project's recipe."""
    if not isinstance(model, Network | Project):
        raise QueryError(f"The first argument must be a Network or a Project, not a {type(model).__name__}.")
    project = model if isinstance(model, Project) else Project(model)
    return project.network, as_dataset(data, progress, project.recipe)


def warn_of(fitted: Fitted) -> None:
    if not fitted.converged or fitted.monte_carlo or len(fitted.impossible):
        warnings.warn(" ".join(fitted.notes), FitWarning, stacklevel=3)


def fit(
    network: Network | Project,
    data: object,
    *,
    prior: float = FitOptions.prior,
    prior_from: str = FitOptions.prior_from,
    locked: Collection[str] = FitOptions.locked,
    max_iterations: int = FitOptions.max_iterations,
    tolerance: float = FitOptions.tolerance,
    restarts: int | None = FitOptions.restarts,
    seed: int = FitOptions.seed,
    monte_carlo: str = FitOptions.monte_carlo,
    samples: int = FitOptions.samples,
    progress: Progress = UNWATCHED,
) -> Network:
    """The network with its tables learned from `data`, by EM if cells are missing or a node has no column.

    `data` is a Dataset, or anything that `read_table` takes. `prior` is the equivalent sample size of a
    Dirichlet prior, and 0 gives maximum likelihood; `FitOptions` explains the rest. If EM does not converge,
    or the tables are Monte Carlo estimates, or locked tables rule out some cases, a `FitWarning` says so.
    """
    options = FitOptions(
        prior, prior_from, locked, max_iterations, tolerance, restarts, seed, monte_carlo, samples
    )
    network, dataset = network_and_data(network, data, progress)
    cases = encode_for(dataset, network, progress=progress)
    fitted = fit_cases(network, cases, options, progress)
    warn_of(fitted)
    return fitted.network
