"""The `over-budget` and `near-budget` findings: one for each cause, with the help that fits that cause."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from context_hooks.agents.boot_set import BootFile, BootSet
from context_hooks.base.findings import Figure, Finding
from context_hooks.base.sizes import Gauge, format_size
from context_hooks.base.text import join_truncated, pluralize
from context_hooks.project import next_steps
from context_hooks.project.budgets import BootSetUsage
from context_hooks.project.context import Project
from context_hooks.project.guarded_files import is_agent_file
from context_hooks.snapshot.paths import is_within

_RULES_IN_A_GUIDE = 0.2


class _Strain(NamedTuple):
    """A boot set, or a scenario on top of it, that has reached its warning level."""

    boot: BootSet
    scenario: str
    files: Sequence[BootFile]
    """Heaviest first."""
    gauge: Gauge

    @property
    def subject(self) -> str:
        return f"{self.boot.label}, scenario {self.scenario}" if self.scenario else self.boot.label

    @property
    def paths(self) -> list[str]:
        return [file.path for file in self.files] or [self.boot.listed[0].path]

    def explains(self, other: "_Strain") -> bool:
        """Whether the other is this one again: the same files for another agent, or the same agent
        further down.
        """
        if (self.scenario, self.gauge.over) != (other.scenario, other.gauge.over):
            return False
        if self.boot.agent != other.boot.agent:
            return set(self.paths) == set(other.paths)
        return is_within(other.boot.start, self.boot.start) or self.paths[0] == other.paths[0]


def budget_findings(project: Project, sets: Sequence[BootSetUsage]) -> Iterator[Finding]:
    groups: list[list[_Strain]] = []
    for strain in sorted(
        _strains(project, sets), key=lambda strain: strain.boot.start.count("/") + bool(strain.boot.start)
    ):
        group = next((group for group in groups if any(each.explains(strain) for each in group[:20])), None)
        if group is None:
            groups.append([strain])
        else:
            group.append(strain)
    return (_finding(project, group) for group in sorted(groups, key=lambda group: -group[0].gauge.used))


def _strains(project: Project, sets: Sequence[BootSetUsage]) -> Iterator[_Strain]:
    for usage in sets:
        loads = [
            ("", [], usage.budget),
            *((each.name, each.files, each.budget) for each in usage.scenarios if not each.order),
        ]
        for scenario, extra, gauge in loads:
            if gauge.reaches(project.config.warn_at):
                files = sorted([*usage.boot.files, *extra], key=lambda file: -file.size)
                yield _Strain(usage.boot, scenario, files, gauge)


def _finding(project: Project, group: Sequence[_Strain]) -> Finding:
    first = group[0]
    gauge, paths = first.gauge, first.paths
    subjects = " and ".join(each.subject for each in group if each.boot.start == first.boot.start)
    state = f"{gauge.format(abs(gauge.used - gauge.limit))} {'over' if gauge.over else 'left'}"
    details = []
    if folders := dict.fromkeys(
        f"{each.boot.start}/" for each in group if each.boot.start != first.boot.start
    ):
        details.append(f"likewise when started in {join_truncated(folders)}")
    if heaviest := next_steps.heaviest_sections(project, paths[:10]):
        details.append(f"heaviest sections: {', '.join(map(str, heaviest[:3]))}")
    return Finding(
        "over-budget" if gauge.over else "near-budget",
        paths[0],
        1,
        f"{state} ({gauge.against()}) for {subjects}",
        _help(project, first),
        tuple(details),
        figures=tuple(Figure(each.subject, gauge.unit, each.gauge.used) for each in group if gauge.over),
        also_in=tuple(paths[1:]),
        amount=max(each.gauge.used for each in group),
    )


def _help(project: Project, strain: _Strain) -> str:
    """Names the cause where one thing makes up over half of the set, and otherwise `plan`."""
    boot, files = strain.boot, strain.files
    if 2 * boot.listed_size > boot.size or not files:
        longest = join_truncated(
            (entry.path for entry in sorted(boot.listed, key=lambda entry: -entry.size)), 3
        )
        listed = f"{pluralize(len(boot.listed), 'description')} ({format_size(boot.listed_size)})"
        return f"shorten the {listed} of skills, commands and subagents, longest first: {longest}"
    imported = [file for file in files if file.importer]
    if 2 * sum(file.size for file in imported) <= boot.size:
        return next_steps.plan_command(project, strain.paths)
    guides = [file for file in imported[:20] if not _holds_rules(project, file)]
    if guides and 2 * guides[0].size > boot.size:
        return f"{guides[0].via} imports {guides[0].path}; drop the @ there, and it loads only on demand"
    if 2 * (size := sum(file.size for file in guides)) > boot.size:
        places = join_truncated(f"{file.path} at {file.via}" for file in guides)
        return f"imports bring {format_size(size)}; drop the @ of those that only some tasks need: {places}"
    return next_steps.plan_command(project, strain.paths)


def _holds_rules(project: Project, file: BootFile) -> bool:
    """Whether a file may be rules, identity or open work, which must not be told to stop loading."""
    from context_hooks.clauses.hints import SHOULD_LOAD
    from context_hooks.project.entries import entry_hints, read_outline

    if is_agent_file(file.path):
        return True
    hints = entry_hints(project, file.path, read_outline(project, file.source.text))
    return sum(hint in SHOULD_LOAD for hint in hints) > _RULES_IN_A_GUIDE * len(hints)


def read_first_notes(project: Project, sets: Sequence[BootSetUsage]) -> Iterator[Finding]:
    """One note for each boot file whose orders matter. The sets come largest first."""
    told = set()
    for load in (load for usage in sets for load in usage.scenarios):
        if load.order and load.order.path not in told and load.budget.reaches(project.config.warn_at):
            told.add(load.order.path)
            paths = [file.path for file in sorted(load.files, key=lambda file: -file.size)]
            size = format_size(sum(file.size for file in load.files))
            message = (
                f"this orders {join_truncated(paths, 3)} ({size}) to be read in every session,"
                f" which makes {load.budget.against()}"
            )
            lines = f"boot: {{extra_files: {json.dumps(paths, ensure_ascii=False)}}}"
            advice = f"say when each is needed, or count them in {project.config.path}: {lines}"
            yield Finding(
                "read-first", load.order.path, load.order.line, message, advice, amount=load.budget.used
            )
