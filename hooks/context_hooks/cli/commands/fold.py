"""`context-hooks fold`"""

from typing import Any

import click

from context_hooks.cli import options
from context_hooks.output import console, fold, json_format
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.project.rule_files import Review


@click.command("fold", params=[options.output_format(), *options.shared()])
@click.argument("paths", nargs=-1, metavar="[FILE]...")
@click.option("--brief", is_flag=True, help="Print the rewrite as a task that an agent can carry out.")
def command(style: str, brief: bool, **given: Any) -> None:
    """List the clauses that are likely to be one rule. Changes nothing."""
    project = Project.open(options.request(given, worktree=True))
    candidates = Review(project).candidates(guarded_files.rule_files(project))
    project.cache.save()
    if style == "json":
        groups = [
            {"path": each.path, "lines": each.spans, "shared": each.shared, "bytes": each.size}
            for each in candidates
        ]
        console.send(json_format.document(groups=groups))
    elif not candidates:
        console.say(["fold: no clauses look like one rule"])
    else:
        console.say(fold.brief(project, candidates) if brief else fold.ranking(project, candidates))
