"""The `missing-file` finding: a configured file that is gone must not make a check pass."""

from collections.abc import Iterable, Iterator

from context_hooks.base.findings import Finding
from context_hooks.config import Term
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import is_outside


def missing_files(project: Project, terms: Iterable[Term]) -> Iterator[Finding]:
    """One finding for each configured name or glob that matches no file."""
    snapshot = project.snapshot
    for term in () if project.paths else terms:
        out_of_sight = is_outside(snapshot.names.join("", term.text)) and not snapshot.local
        if not out_of_sight and not snapshot.glob(term.text):
            advice = "correct the name here, or add the file to git"
            yield Finding(
                "missing-file", project.config.path, term.line, f"{term.text} matches no file", advice
            )
