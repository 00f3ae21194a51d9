import pytest

import bnstudio as bn
from bnstudio.document.step_words import Story
from bnstudio.formats.files import locate
from bnstudio.inference.sampling.steps import Step
from bnstudio.model.findings import Finding, Kind

ASIA = bn.load(locate("asia"))
FINDINGS = {ASIA.node("xray").id: Finding(Kind.OBSERVED, ("yes",))}


@pytest.mark.parametrize(
    ("method", "kind", "facts", "words"),
    [
        ("gibbs", "block", {"nodes": ("tub", "lung")}, "together: Tuberculosis = no and Lung cancer = no."),
        ("gibbs", "jump", {"ratio": 0.2, "random": 0.7, "accepted": False}, "is proposed, and rejected"),
        ("gibbs", "draw", {"nodes": ("bronc",)}, "No finding lies below Bronchitis"),
        ("importance", "draw", {"nodes": ("lung",)}, "from the proposal"),
        ("importance", "draw", {"nodes": ("bronc",)}, "from its table"),
        ("likelihood-weighting", "verdict", {"weight": 0.0}, "does not count"),
        ("rejection", "verdict", {"nodes": ("xray",), "accepted": False}, "came out as “no”, against"),
    ],
)
def test_a_step_is_told_as_it_happened(method, kind, facts, words):
    step = Step(kind, 1, dict.fromkeys(ASIA.names, "no"), None, **facts)
    assert words in " ".join(Story(ASIA, FINDINGS, method, step).sentence.split())
