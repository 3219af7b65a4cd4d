"""boot-budget: what an agent loads before any work starts stays within a budget."""

from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Figure, Finding
from context_hooks.base.sizes import Gauge, format_limit
from context_hooks.checks.check import Check, Summary
from context_hooks.checks.dead_links import dead_links_and_imports
from context_hooks.checks.missing_files import missing_files
from context_hooks.checks.token_estimate import estimated_warning
from context_hooks.project import next_steps
from context_hooks.project.budgets import BootSetUsage, boot_set_usages, largest
from context_hooks.project.context import Project


def summarize(project: Project, findings: Sequence[Finding]) -> Summary:
    sets = boot_set_usages(project)
    line = "no agent files found, so nothing to check"
    if sets:
        budget = largest(sets).budget
        limit = format_limit(budget.limit, budget.unit)
        line = f"{budget.format(budget.used)} loads before any work starts; the budget is {limit}"
    return Summary(line, [note for boot in project.boot_sets for note in boot.notes], boot=sets)


def find(project: Project) -> Iterator[Finding]:
    config = project.config
    yield from missing_files(
        project, [*config.boot.terms, *(term for each in config.scenarios for term in each.files)]
    )
    sets = sorted(boot_set_usages(project), key=lambda each: -each.budget.used)
    for usage in sets:
        for file in [*usage.boot.files, *(file for load in usage.scenarios for file in load.files)]:
            if not (file.source.unread and usage.budget.over):
                file.source.checked()
    yield from _merged(finding for usage in sets for finding in _budgets(project, usage))
    yield from _soft_caps(project, sets)
    yield from dead_links_and_imports(project)
    for usage in sets:
        gauges = [usage.budget, *usage.soft_caps, *(load.budget for load in usage.scenarios)]
        if usage.boot.files and not all(gauge.exact for gauge in gauges):
            yield estimated_warning(usage.boot.files[0].path)
            break


def _budgets(project: Project, usage: BootSetUsage) -> Iterator[tuple[str, Finding]]:
    boot = usage.boot
    loads = [
        ("", boot.files, usage.budget),
        *((s.name, [*boot.files, *s.files], s.budget) for s in usage.scenarios),
    ]
    for scenario, files, gauge in loads:
        if gauge.reaches(project.config.warn_at):
            subject = f"{boot.label}, scenario {scenario}" if scenario else boot.label
            paths = [file.path for file in sorted(files, key=lambda file: -file.size)]
            yield subject, _budget_finding(project, subject, paths or [boot.listed[0].path], gauge)


def _budget_finding(project: Project, subject: str, paths: list[str], gauge: Gauge) -> Finding:
    heaviest = next_steps.heaviest_sections(project, paths)
    gap = gauge.format(abs(gauge.used - gauge.limit))
    return Finding(
        "over-budget" if gauge.over else "near-budget",
        paths[0],
        1,
        f"{gap} over ({gauge.against()})" if gauge.over else f"{gap} left ({gauge.against()})",
        next_steps.advice_to_shrink(project, heaviest),
        (f"heaviest sections: {', '.join(map(str, heaviest[:3]))}",) if heaviest else (),
        figures=(Figure(subject, gauge.unit, gauge.used),) if gauge.over else (),
        also_in=tuple(paths[1:]),
    )


def _merged(found: Iterator[tuple[str, Finding]]) -> Iterator[Finding]:
    """Joins the findings of agents that load the same files into one that names them all."""
    alike: dict[object, list[tuple[str, Finding]]] = {}
    for subject, finding in found:
        key = finding.rule, frozenset((finding.path, *finding.also_in)), subject.partition(", scenario ")[2]
        alike.setdefault(key, []).append((subject, finding))
    for same in alike.values():
        subjects = " and ".join(subject for subject, _ in same)
        figures = tuple(figure for _, finding in same for figure in finding.figures)
        yield same[0][1]._replace(message=f"{same[0][1].message} for {subjects}", figures=figures)


def _soft_caps(project: Project, sets: Sequence[BootSetUsage]) -> Iterator[Finding]:
    pairs = (pair for usage in sets for pair in zip(usage.boot.files, usage.soft_caps, strict=True))
    over: dict[str, Gauge] = {}
    for file, gauge in pairs:
        if gauge.over and project.selector.included([file.path]):
            over.setdefault(file.path, gauge)
    for path, gauge in over.items():
        about = project.declared(path).description
        message = f"{gauge.against()}, the soft cap for one file" + (f" ({about})" if about else "")
        yield Finding(
            "file-soft-cap",
            path,
            1,
            message,
            next_steps.advice_to_shrink(project, next_steps.heaviest_sections(project, [path])),
        )


CHECK = Check(
    "boot-budget",
    "Check that what an agent loads before any work starts stays within a budget.",
    find,
    summarize,
)
