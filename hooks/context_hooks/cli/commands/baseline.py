"""`context-hooks baseline`: records the ceilings that let a project adopt the hooks first and shrink
later.
"""

from typing import Any

import click

from context_hooks.base.sizes import format_size
from context_hooks.checks import boot_budget, memory_size, rule_list_detector
from context_hooks.cli import options
from context_hooks.edits import write
from context_hooks.engine import baseline, run
from context_hooks.output import console
from context_hooks.project.context import Project


@click.command("baseline", params=options.shared())
def command(**given: Any) -> None:
    """Record today's oversizes as ceilings that only fall."""
    project = Project.open(options.request(given, worktree=True))
    git = project.snapshot.git
    found = (
        finding for hook in (boot_budget, memory_size, rule_list_detector) for finding in hook.find(project)
    )
    ceilings = baseline.figures(run.apply_waivers(project, found)[0])
    edit = write.begin(project.snapshot, baseline.FILE_NAME)
    recorded = baseline.read(project)
    if not ceilings and not recorded:
        console.print_lines(["baseline: nothing is over a limit, so there is nothing to record"])
        return
    if not (recorded and recorded.ceilings == ceilings and recorded.counting == baseline.COUNTING):
        head = git.commit("HEAD") if git else None
        text = baseline.dump(baseline.Baseline(head.id if head else None, ceilings))
        write.apply(project.snapshot, [edit._replace(after=text)])
    opening = f"{baseline.FILE_NAME} holds these ceilings. Commit it; each is a warning until it grows."
    lines = [
        f"  {rule}: {subject} at {format_size(value, unit)}"
        for (rule, subject, unit), value in sorted(ceilings.items())
    ]
    console.print_lines([opening, *(lines or ["  none"])])
