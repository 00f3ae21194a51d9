"""Impossible findings get the usual message, also where only a sampler could tell."""

from dataclasses import replace

from bnstudio.errors import Error, ImpossibleFindings
from bnstudio.ui.session import Session


def blame_findings(session: Session, error: Error) -> bool:
    """Whether the findings are at fault. If so, the session's beliefs say it from now on."""
    if not (isinstance(error, ImpossibleFindings) and error.conflict and session.beliefs_are_current):
        return False
    if not isinstance(session.beliefs.error, ImpossibleFindings):
        session.beliefs = replace(session.beliefs, posterior=None, estimates=None, error=error)
    session.beliefs_changed.emit()
    return True
