"""Gathers what `report` and `init` show: what loads, what the checks find, and what could go."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from context_hooks.base.errors import describe
from context_hooks.base.findings import Finding
from context_hooks.base.text import Span, pluralize
from context_hooks.checks import dead_links
from context_hooks.checks.registry import CHECKS
from context_hooks.engine.compare import BootChange, boot_changes
from context_hooks.engine.run import Result, run_checks
from context_hooks.project import guarded_files
from context_hooks.project.boot_sets import detect_boot_sets
from context_hooks.project.budgets import BootSetUsage, measure_boot_set
from context_hooks.project.context import Project
from context_hooks.project.entries import finished_entries, read_outline
from context_hooks.project.rule_files import rule_reader
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.snapshot.sources import at_commit


class Saving(NamedTuple):
    kind: str
    """finished, repeat, dead-link or cases."""
    path: str
    spans: Sequence[Span]
    size: int
    evidence: str
    command: str = ""


class Report(NamedTuple):
    sets: Sequence[BootSetUsage]
    """One for each agent, started in the working folder."""
    descriptions: Mapping[str, str]
    """What each boot file is declared to hold."""
    results: Sequence[Result]
    savings: Sequence[Saving]
    problems: Sequence[str]
    """What kept a check from running."""
    recent: Sequence[tuple[str, BootChange]]
    """How the largest set has changed in the last day and week, where history reaches that far."""

    @property
    def findings(self) -> list[Finding]:
        return [finding for result in self.results for finding in result.findings]


def build_report(project: Project) -> Report:
    here = project.snapshot.names.here
    sets = [measure_boot_set(project, boot) for boot in detect_boot_sets(project.selector, here)]
    paths = [file.path for usage in sets for file in usage.boot.files]
    savings = _savings(project, [*paths, *guarded_files.sure_memory_files(project)])
    results, errors = run_checks(CHECKS, project)
    descriptions = {path: project.declared(path).description for path in paths}
    recent = list(_recent(project, here, sets)) if sets else []
    return Report(sets, descriptions, results, savings, list(map(describe, errors)), recent)


def _recent(project: Project, here: str, sets: Sequence[BootSetUsage]) -> Iterator[tuple[str, BootChange]]:
    snapshot, git = project.snapshot, project.snapshot.git
    for period, days in (("day", 1), ("week", 7)):
        day = date.fromordinal(max(project.today.toordinal() - days, 1))
        if commit := git and git.commit_on(day, snapshot.commit.id if snapshot.commit else "HEAD"):
            before = detect_boot_sets(project.at(at_commit(snapshot, commit.id)).selector, here)
            yield period, boot_changes(before, [usage.boot for usage in sets])[0]


def _savings(project: Project, paths: Sequence[str]) -> list[Saving]:
    """The savings, largest first. Neither size nor age is evidence against a line."""
    sources = (project.snapshot.read(path) for path in paths if path.endswith(MARKDOWN))
    paths = list(dict.fromkeys(source.path for source in sources if source and not source.problem))
    found = [*_repeats(project, paths), *(saving for path in paths for saving in _of_file(project, path))]
    found = [saving for saving in found if not project.declared(saving.path).read_only]
    return sorted(found, key=lambda saving: -saving.size)


def _of_file(project: Project, path: str) -> Iterator[Saving]:
    outline, shell = read_outline(project, project.snapshot.text(path)), project.shell

    def saving(kind: str, spans: Sequence[Span], evidence: str, command: str = "") -> Saving:
        return Saving(kind, path, spans, sum(map(outline.document.size, spans)), evidence, command)

    for finding in dead_links.dead_links(project.snapshot, path):
        yield saving("dead-link", [(finding.line, finding.line)], f"a dead link: {finding.message}")
    if spans := sorted(entry.span for entry in finished_entries(project, outline)):
        evidence = pluralize(len(spans), "finished entry", "finished entries")
        yield saving("finished", spans, evidence, shell.file_command("prune", path, "--all"))
    if len(spans := [case.span for case in rule_reader(project).cases(path)]) > 1:
        evidence = f"{pluralize(len(spans), 'dated case')}, which principles could replace"
        yield saving("cases", spans, evidence, shell.file_command("fold", path, "--brief"))


def _repeats(project: Project, paths: Sequence[str]) -> Iterator[Saving]:
    reader = rule_reader(project)
    for path, span, ((first_path, first_span), *_) in reader.repeats(paths):
        size = reader.document(path).size(span)
        yield Saving("repeat", path, [span], size, f"repeats {first_path}:{first_span[0]}")
