"""`context-hooks fold`: lists the clauses that are likely to be one rule."""

from collections.abc import Iterable
from typing import Any

import click

from context_hooks.cli import editing, options
from context_hooks.edits import write
from context_hooks.output import console, fold, json_format, plan
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.reports.fold import build_brief, fold_groups


@click.command("fold", params=[options.output_format(), *options.shared()])
@click.argument("paths", nargs=-1, metavar="[FILE]...")
@click.option("--brief", is_flag=True, help="Print the rewrite as a task that an agent can carry out.")
def command(style: str, brief: bool, **given: Any) -> None:
    """List the clauses that are likely to be one rule. Changes nothing."""
    if given["paths"] == ("MEMORY.md",):
        local = editing.open_project(given | {"paths": ()})
        given["paths"] = [local.snapshot.names.absolute(guarded_files.locate(local, "MEMORY.md"))]
    project = Project.open(options.request(given, worktree=True))
    paths, shell = guarded_files.rule_files(project), project.shell
    lines: Iterable[str] = ["fold: no clauses look like one rule"]
    if style == "json":
        console.print_json(json_format.fold(fold_groups(project, paths)))
        lines = []
    elif brief and (task := build_brief(project, paths)).groups:
        edits = (write.begin(project.snapshot, group.path) for group in task.groups)
        lines = fold.task(task, {edit.path: plan.header(edit.path, edit.sha256) for edit in edits})
    elif groups := fold_groups(project, paths):
        lines = fold.ranking(groups, shell.command("fold", *map(shell.path, project.paths), "--brief"))
    console.print_lines(lines)
    project.cache.save()
