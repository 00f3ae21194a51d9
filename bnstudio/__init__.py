"""BN Studio: draw Bayesian networks, learn them from data and reason with them.

>>> import bnstudio as bn
>>> round(bn.infer(bn.load("asia"), {"smoke": "yes"})["lung"]["yes"], 6)
0.1
"""

import importlib
from typing import TYPE_CHECKING, Any

from bnstudio.errors import (
    Cancelled,
    Error,
    FileError,
    FormatError,
    ImpossibleFindings,
    Mismatch,
    ModelError,
    NoSamples,
    QueryError,
    TooLarge,
    WouldOverwrite,
)

if TYPE_CHECKING:
    from bnstudio.data.dataset import Dataset
    from bnstudio.data.reading import read_table
    from bnstudio.formats.files import load, load_project, save
    from bnstudio.inference.queries import infer, joint, most_probable, sampling_steps, start_sampling
    from bnstudio.inference.sampling.estimates import Estimates
    from bnstudio.inference.sampling.options import SamplingOptions
    from bnstudio.learning.learning import check_graph, learn, learn_in_full, score
    from bnstudio.learning.parameters.from_data import FitWarning, fit
    from bnstudio.learning.parameters.mixture import with_hidden_class
    from bnstudio.learning.prediction import predict
    from bnstudio.model.builder import NetworkBuilder
    from bnstudio.model.independence import independence
    from bnstudio.model.network import Network
    from bnstudio.model.project import Project
    from bnstudio.model.recipe import Recipe
    from bnstudio.progress import Progress
    from bnstudio.simulation import simulate, simulate_to_file

__version__ = "0.3.0"
__all__ = [
    "Cancelled",
    "Dataset",
    "Error",
    "Estimates",
    "FileError",
    "FitWarning",
    "FormatError",
    "ImpossibleFindings",
    "Mismatch",
    "ModelError",
    "Network",
    "NetworkBuilder",
    "NoSamples",
    "Progress",
    "Project",
    "QueryError",
    "Recipe",
    "SamplingOptions",
    "TooLarge",
    "WouldOverwrite",
    "check_graph",
    "fit",
    "independence",
    "infer",
    "joint",
    "learn",
    "learn_in_full",
    "load",
    "load_project",
    "most_probable",
    "predict",
    "read_table",
    "sampling_steps",
    "save",
    "score",
    "simulate",
    "simulate_to_file",
    "start_sampling",
    "with_hidden_class",
]

# Imported on first use, so that `bnstudio --help` does not wait for NumPy.
_HOMES = {
    "data.dataset": ("Dataset",),
    "data.reading": ("read_table",),
    "formats.files": ("load", "load_project", "save"),
    "inference.queries": ("infer", "joint", "most_probable", "sampling_steps", "start_sampling"),
    "inference.sampling.estimates": ("Estimates",),
    "inference.sampling.options": ("SamplingOptions",),
    "learning.learning": ("check_graph", "learn", "learn_in_full", "score"),
    "learning.parameters.from_data": ("FitWarning", "fit"),
    "learning.parameters.mixture": ("with_hidden_class",),
    "learning.prediction": ("predict",),
    "model.builder": ("NetworkBuilder",),
    "model.independence": ("independence",),
    "model.network": ("Network",),
    "model.project": ("Project",),
    "model.recipe": ("Recipe",),
    "progress": ("Progress",),
    "simulation": ("simulate", "simulate_to_file"),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
