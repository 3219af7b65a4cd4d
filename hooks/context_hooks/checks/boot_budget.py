"""boot-budget: what an agent loads before any work starts stays within a budget."""

from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Finding
from context_hooks.base.sizes import Gauge, format_limit
from context_hooks.base.text import join_truncated, pluralize
from context_hooks.checks.budgets import budget_findings, read_first_notes
from context_hooks.checks.check import Check, Summary
from context_hooks.checks.dead_links import dead_links_and_imports
from context_hooks.checks.missing_files import missing_files
from context_hooks.checks.not_loaded import not_loaded
from context_hooks.checks.stale_paths import stale_paths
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
    notes = [note for boot in project.boot_sets for note in boot.notes]
    if folders := sorted(project.selector.passed_over):
        copies = pluralize(len(folders), "folder")
        notes.append(f"passed over {copies} of backups, templates or samples: {join_truncated(folders, 2)}")
    return Summary(line, notes, boot=sets)


def find(project: Project) -> Iterator[Finding]:
    config = project.config
    yield from missing_files(
        project, [*config.boot.terms, *(term for each in config.scenarios for term in each.files)]
    )
    sets = sorted(boot_set_usages(project), key=lambda each: -each.budget.used)
    for usage in sets:
        for file in [
            *usage.boot.files,
            *(file for load in usage.scenarios if not load.order for file in load.files),
        ]:
            if not (file.source.unread and usage.budget.over):
                file.source.checked()
    yield from budget_findings(project, sets)
    yield from _soft_caps(project, sets)
    yield from dead_links_and_imports(project)
    yield from not_loaded(project)
    yield from stale_paths(project)
    yield from read_first_notes(project, sets)
    for usage in sets:
        gauges = [usage.budget, *usage.soft_caps, *(load.budget for load in usage.scenarios)]
        if usage.boot.files and not all(gauge.exact for gauge in gauges):
            yield estimated_warning(usage.boot.files[0].path)
            break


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
            next_steps.plan_command(project, [path]),
            amount=gauge.used,
        )


CHECK = Check(
    "boot-budget",
    "Check that what an agent loads before any work starts stays within a budget.",
    find,
    summarize,
)
