"""The open project with its tables learned from a table of cases."""

from dataclasses import replace

from bnstudio.data.dataset import Dataset
from bnstudio.data.encoding import encode
from bnstudio.data.matching import encode_for, match_report
from bnstudio.errors import ModelError
from bnstudio.layout.layered import placed
from bnstudio.learning.parameters.em import Watch
from bnstudio.learning.parameters.fitting import FitOptions, Fitted, fit_cases
from bnstudio.learning.parameters.mixture import with_hidden_class
from bnstudio.model.edits import unused_name
from bnstudio.model.network import Network
from bnstudio.model.project import Project
from bnstudio.progress import Progress


def with_learned_tables(
    project: Project,
    dataset: Dataset,
    options: FitOptions,
    classes: int | None,
    watch: Watch,
    progress: Progress,
) -> tuple[Project, Fitted]:
    """With `classes`, a hidden class node is added first: to the nodes of the columns, if there are none."""
    network = project.network
    if classes is None and not network.nodes:
        raise ModelError("There is no graph to learn tables for. Learn one, draw one, or add hidden classes.")
    network = network if network.nodes else Network(encode(dataset, progress).nodes)
    unmatched = match_report(dataset, network).notes
    if classes is not None:
        name = unused_name("Hidden class", {*network.positions, *dataset.names})
        children = [child for child in network.names if child not in options.locked]
        network = with_hidden_class(network, name, classes, children)
    fitted = fit_cases(network, encode_for(dataset, network, progress=progress), options, progress, watch)
    fitted = replace(fitted, notes=(*unmatched, *fitted.notes))
    return placed(project.with_network(fitted.network), progress), fitted
