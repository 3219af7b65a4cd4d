"""`context-hooks fold`"""

from typing import Any

import click

from context_hooks.cli import options
from context_hooks.output import console, fold, json_format
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.reports.fold import build_brief, fold_groups


@click.command("fold", params=[options.output_format(), *options.shared()])
@click.argument("paths", nargs=-1, metavar="[FILE]...")
@click.option("--brief", is_flag=True, help="Print the rewrite as a task that an agent can carry out.")
def command(style: str, brief: bool, **given: Any) -> None:
    """List the clauses that are likely to be one rule. Changes nothing."""
    project = Project.open(options.request(given, worktree=True))
    groups = fold_groups(project, guarded_files.rule_files(project))
    project.cache.save()
    if style == "json":
        console.print_json(json_format.fold(groups))
    elif not groups:
        console.print_lines(["fold: no clauses look like one rule"])
    elif brief:
        console.print_lines(fold.task(build_brief(project, groups)))
    else:
        shell = project.shell
        console.print_lines(
            fold.ranking(groups, shell.command("fold", *map(shell.path, project.paths), "--brief"))
        )
