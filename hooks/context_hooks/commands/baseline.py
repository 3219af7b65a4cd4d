"""`context-hooks baseline`: records the ceilings that let a project adopt the hooks first and shrink
later.
"""

from typing import Any

import click

from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.base.sizes import format_size
from context_hooks.checks import boot_budget, memory_size, rule_list_detector
from context_hooks.cli import options
from context_hooks.edits import write
from context_hooks.engine import baseline, run
from context_hooks.output import console, text
from context_hooks.project import guarded_files
from context_hooks.project.context import Project

_CHECKS = (boot_budget.CHECK, memory_size.CHECK, rule_list_detector.CHECK)


@click.command("baseline", params=options.shared())
def command(**given: Any) -> None:
    """Record today's oversizes as ceilings that only fall."""
    project = Project.open(options.request(given, worktree=True))
    git, recorded = project.snapshot.git, baseline.read(project.snapshot)
    found = _findings(project)
    blocking = [each for each in found if each.severity == Severity.ERROR]
    if git:  # The next commit may hold what is staged, and not what is on disk.
        found += _findings(Project.open(options.request(given)))
    ceilings = _unseen(project, recorded) | baseline.figures(found)
    lines = ["baseline: nothing is over a limit, so there is nothing to record"]
    if ceilings or recorded:
        is_current = recorded and (recorded.ceilings, recorded.counting) == (ceilings, baseline.COUNTING)
        if not is_current or any(each.figures for each in blocking):
            head = git.commit("HEAD") if git else None
            record = baseline.dump(baseline.Baseline(head.id if head else None, ceilings))
            write.apply(
                project.snapshot.names,
                [write.begin(project.snapshot, baseline.FILE_NAME)._replace(after=record)],
            )
        lines = [f"{baseline.FILE_NAME} holds these ceilings. Commit it; each is a warning until it grows."]
        lines += [
            f"  {rule}: {subject} at {format_size(value, unit)}"
            for (rule, subject, unit), value in sorted(ceilings.items())
        ] or ["  none"]
    if rest := [f"  {text.headline(each)}" for each in blocking if not each.figures]:
        lines += ["These have no figure to record, and still block:", *rest]
    console.print_lines(lines)


def _findings(project: Project) -> list[Finding]:
    return [finding for check in _CHECKS for finding in run.run_check(check, project).findings]


def _unseen(project: Project, recorded: baseline.Baseline | None) -> baseline.Ceilings:
    """The recorded ceilings of the agents and files that this run does not judge."""
    seen = {boot.label for boot in project.boot_sets}
    if "agents" not in project.request.overrides:
        seen.update(guarded_files.sized_files(project), guarded_files.rule_files(project))
    earlier = recorded.ceilings if recorded else {}
    return {key: value for key, value in earlier.items() if key[1].partition(", scenario ")[0] not in seen}
