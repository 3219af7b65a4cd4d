"""`context-hooks history`"""

from datetime import date
from typing import Any

import click

from context_hooks.cli import options
from context_hooks.output import chart, console, json_format
from context_hooks.project.context import Project
from context_hooks.reports import history


@click.command("history", params=[options.output_format(), *options.shared()])
@click.option("--since", type=options.DAY, help="Leave out the commits before this day.")
def command(since: date | None, style: str, **given: Any) -> None:
    """Chart the boot total over the git history."""
    project = Project.open(options.request(given))
    points = history.points(project, since, lambda steps: console.progress(steps, "Reading commits"))
    shallow = bool(project.snapshot.git and project.snapshot.git.shallow)
    if style == "json":
        rows = [
            {"commit": point.commit.id, "date": point.commit.day.isoformat(), "bytes": point.size}
            for point in points
        ]
        console.send(json_format.document(points=rows, shallow=shallow))
    else:
        console.say([*chart.growth(points, history.budget_bytes(project)), *["", chart.SHALLOW] * shallow])
