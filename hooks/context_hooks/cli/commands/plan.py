"""`context-hooks plan`: prints a plan for the committer to fill in."""

from typing import Any

import click

from context_hooks.cli import editing, options
from context_hooks.output import console, json_format, plan
from context_hooks.reports.plan import build_listing


@click.command("plan", params=[options.output_format(), *options.shared()])
@click.argument("file")
def command(file: str, style: str, **given: Any) -> None:
    """List a file's entries as a plan to fill in. Changes nothing."""
    project, source = editing.open_file(editing.open_project(given), file)
    listing = build_listing(project, source.path, source.after, source.sha256)
    if style == "json":
        console.print_json(json_format.plan(listing))
    else:
        console.print_lines(plan.plan_text(listing))
