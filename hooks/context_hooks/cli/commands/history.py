"""`context-hooks history`: charts the boot total over the commits."""

from datetime import date
from typing import Any

import click

from context_hooks.cli import options
from context_hooks.output import chart, console, json_format
from context_hooks.project.context import Project
from context_hooks.reports.history import build_history


@click.command("history", params=[options.output_format(), *options.shared()])
@click.option("--since", type=options.DAY, help="Leave out the commits before this day.")
def command(since: date | None, style: str, **given: Any) -> None:
    """Chart the boot total over the git history."""
    project = Project.open(options.request(given))
    history = build_history(project, since, lambda steps: console.progress(steps, "Reading commits"))
    if style == "json":
        console.print_json(json_format.history(history))
    else:
        console.print_lines(chart.growth(history))
