"""The approximate methods in plain words."""

from bnstudio.document.estimate_words import METHOD_NAMES
from bnstudio.inference.sampling.options import CHAINS, PROPAGATION, SamplingOptions

TITLES = {method: name[0].upper() + name[1:] for method, name in METHOD_NAMES.items()}
ABOUT = {
    "rejection": "Keeps only the cases that match the findings.",
    "likelihood-weighting": "Fixes the findings, and weighs each case.",
    "importance": "Aims at the findings: best if they are rare.",
    "gibbs": "Redraws each node, given its neighbours.",
    "metropolis-hastings": "Proposes a change, then takes or refuses it.",
    PROPAGATION: "Passes messages round loops; states no error.",
}
WITH_TEXTBOOK = {
    "importance": "The plain EPIS-BN proposal.",
    **dict.fromkeys(CHAINS, "One node at a time, with no blocks and no jumps. Zeros in tables can trap it."),
}


def title_of(method: str, options: SamplingOptions) -> str:
    return TITLES[method] + (", textbook" if options.textbook else "")
