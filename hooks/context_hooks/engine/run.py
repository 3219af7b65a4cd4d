"""Runs checks, and decides what becomes of their findings: severities, then waivers, then the baseline."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.checks.check import Check, Summary
from context_hooks.engine.baseline import apply_baseline
from context_hooks.engine.waivers import waivers_in
from context_hooks.project.context import Project


class Result(NamedTuple):
    """All that one hook has to say."""

    hook: str
    summary: Summary
    findings: Sequence[Finding]
    waived: int


def run_checks(checks: Sequence[Check], project: Project) -> tuple[list[Result], list[Exception]]:
    """The results of the checks that ran, and the errors that stopped the others."""
    results, errors = [], {}
    for check in checks:
        try:
            results.append(run_check(check, project))
        except Exception as error:
            errors[repr(error)] = error
    project.cache.save()
    return results, list(errors.values())


def run_check(check: Check, project: Project) -> Result:
    kept, waived = apply_waivers(project, check.find(project))
    if check.merge:
        merged, parts = check.merge(project, kept), set(kept)
        kept = []
        for finding in merged:
            standing, count = ([finding], 0) if finding in parts else apply_waivers(project, [finding])
            kept += standing
            waived += count
    if any(finding.figures for finding in kept):
        kept = list(apply_baseline(project, kept, check.find))
    return Result(check.name, check.summarize(project, kept), kept, waived)


def apply_waivers(project: Project, findings: Iterable[Finding]) -> tuple[list[Finding], int]:
    """The findings that stand, each once and with its configured severity, and the number waived."""
    kept, waived = [], 0
    for finding in dict.fromkeys(findings):
        finding = finding._replace(level=project.config.severity.get(finding.rule, finding.level))
        if finding.severity == Severity.OFF:
            continue
        found = [
            (path, waiver)
            for path in (finding.path, *finding.also_in)
            for waiver in waivers_in(project.snapshot.text(path), project.today).covering(finding)
        ]
        if any(not waiver.flaw for _, waiver in found):
            waived += 1
            continue
        for path, waiver in dict.fromkeys(found):
            finding = finding.noting(f"the waiver at {path}:{waiver.line} {waiver.flaw}")
        kept.append(finding)
    return kept, waived
