"""What becomes of a check's findings: severities, then waivers, then the baseline."""

from collections.abc import Callable, Iterable
from functools import cache

from context_hooks.base.findings import OFF, Finding
from context_hooks.engine import baseline
from context_hooks.engine.waivers import Waivers
from context_hooks.project.context import Project


def settle(project: Project, find: Callable[[Project], Iterable[Finding]]) -> tuple[list[Finding], int]:
    """The findings that stand, each once, and the number waived."""
    kept, waived = unwaived(project, find(project))
    if any(finding.figures for finding in kept):
        kept = list(baseline.apply(project, kept, find))
    return kept, waived


def unwaived(project: Project, findings: Iterable[Finding]) -> tuple[list[Finding], int]:
    @cache
    def waivers(path: str) -> Waivers:
        return Waivers(project.snapshot.text(path), project.today)

    kept, waived = [], 0
    for finding in dict.fromkeys(findings):
        finding = finding._replace(level=project.config.severity.get(finding.rule, finding.level))
        if finding.severity == OFF:
            continue
        found = [
            (path, each) for path in (finding.path, *finding.also_in) for each in waivers(path).on(finding)
        ]
        if any(not waiver.flaw for _, waiver in found):
            waived += 1
            continue
        for path, waiver in dict.fromkeys(found):
            finding = finding.noting(f"the waiver at {path}:{waiver.line} {waiver.flaw}")
        kept.append(finding)
    return kept, waived
