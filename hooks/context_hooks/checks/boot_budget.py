"""boot-budget: what an agent loads before any work starts stays within a budget."""

from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Figure, Finding
from context_hooks.base.sizes import Gauge, show_limit
from context_hooks.checks.check import Check, Summary
from context_hooks.checks.dead_links import dead_ends
from context_hooks.checks.missing_files import missing_files
from context_hooks.checks.token_estimate import estimated_warning
from context_hooks.project import next_steps
from context_hooks.project.budgets import Weighed, boot_set_usages, largest
from context_hooks.project.context import Project


def summarize(project: Project, findings: Sequence[Finding]) -> Summary:
    sets = boot_set_usages(project)
    line = "no agent files found, so nothing to check"
    if sets:
        budget = largest(sets).budget
        limit = show_limit(budget.limit, budget.unit)
        line = f"{budget.show(budget.used)} loads before any work starts; the budget is {limit}"
    return Summary(line, [note for boot in project.boot_sets for note in boot.notes], boot=sets)


def find(project: Project) -> Iterator[Finding]:
    config = project.config
    yield from missing_files(
        project, [*config.boot.terms, *(term for each in config.scenarios for term in each.files)]
    )
    sets = sorted(boot_set_usages(project), key=lambda each: -each.budget.used)
    for weighed in sets:
        for file in [*weighed.boot.files, *(file for load in weighed.scenarios for file in load.files)]:
            if not (file.source.unread and weighed.budget.over):
                file.source.checked()
    yield from _merged(finding for weighed in sets for finding in _budgets(project, weighed))
    yield from _soft_caps(project, sets)
    yield from dead_ends(project)
    for weighed in sets:
        gauges = [weighed.budget, *weighed.soft_caps, *(load.budget for load in weighed.scenarios)]
        if weighed.boot.files and not all(gauge.exact for gauge in gauges):
            yield estimated_warning(weighed.boot.files[0].path)
            break


def _budgets(project: Project, weighed: Weighed) -> Iterator[tuple[str, Finding]]:
    boot = weighed.boot
    loads = [
        ("", boot.files, weighed.budget),
        *((s.name, [*boot.files, *s.files], s.budget) for s in weighed.scenarios),
    ]
    for scenario, files, gauge in loads:
        if gauge.reaches(project.config.warn_at):
            subject = f"{boot.label}, scenario {scenario}" if scenario else boot.label
            paths = [file.path for file in sorted(files, key=lambda file: -file.size)]
            yield subject, _budget_finding(project, subject, paths or [boot.listed[0].path], gauge)


def _budget_finding(project: Project, subject: str, paths: list[str], gauge: Gauge) -> Finding:
    heaviest = next_steps.parts(project, paths)
    gap = gauge.show(abs(gauge.used - gauge.limit))
    return Finding(
        "over-budget" if gauge.over else "near-budget",
        paths[0],
        1,
        f"{gap} over ({gauge.against()})" if gauge.over else f"{gap} left ({gauge.against()})",
        next_steps.lighten(project, heaviest),
        (f"heaviest sections: {', '.join(map(str, heaviest[:3]))}",) if heaviest else (),
        figures=(Figure(subject, gauge.unit, gauge.used),) if gauge.over else (),
        also_in=tuple(paths[1:]),
    )


def _merged(found: Iterator[tuple[str, Finding]]) -> Iterator[Finding]:
    """Agents that load the same files get one finding, which names them all."""
    alike: dict[object, list[tuple[str, Finding]]] = {}
    for subject, finding in found:
        key = finding.rule, frozenset((finding.path, *finding.also_in)), subject.partition(", scenario ")[2]
        alike.setdefault(key, []).append((subject, finding))
    for same in alike.values():
        subjects = " and ".join(subject for subject, _ in same)
        figures = tuple(figure for _, finding in same for figure in finding.figures)
        yield same[0][1]._replace(message=f"{same[0][1].message} for {subjects}", figures=figures)


def _soft_caps(project: Project, sets: Sequence[Weighed]) -> Iterator[Finding]:
    pairs = (pair for weighed in sets for pair in zip(weighed.boot.files, weighed.soft_caps, strict=True))
    over: dict[str, Gauge] = {}
    for file, gauge in pairs:
        if gauge.over and project.selector.included([file.path]):
            over.setdefault(file.path, gauge)
    for path, gauge in over.items():
        about = project.declared(path).description
        message = f"{gauge.against()}, the soft cap for one file" + (f" ({about})" if about else "")
        yield Finding(
            "file-soft-cap", path, 1, message, next_steps.lighten(project, next_steps.parts(project, [path]))
        )


CHECK = Check(
    "boot-budget",
    "Check that what an agent loads before any work starts stays within a budget.",
    find,
    summarize,
)
