"""`context-hooks track`: lists what is watched, and declares trackers."""

from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.cli import editing, options
from context_hooks.edits import write
from context_hooks.edits.track import declare_trackers
from context_hooks.output import console, trackers
from context_hooks.project import guarded_files
from context_hooks.project.tracker_scan import scan_trackers


@click.command("track", params=options.shared())
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--line", type=click.IntRange(1), metavar="N", help="Declare the table or list at this line.")
@editing.WRITE
def command(files: tuple[str, ...], line: int | None, for_real: bool, **given: Any) -> None:
    """List what is watched, or declare the trackers in some files."""
    project = editing.open_project(given, for_real)
    if line and len(files) != 1:
        raise InputError("--line needs exactly one file")
    if not files:
        console.print_lines(
            trackers.overview(scan_trackers(project).files, project.shell.command("track", "FILE"))
        )
        return
    paths = dict.fromkeys(guarded_files.locate(project, file) for file in files)
    found = [declare_trackers(project, write.begin(project.snapshot, path), line) for path in paths]
    remarks = [remark for each in found for remark in each.remarks]
    if edits := [each.edit for each in found if each.edit.changes]:
        editing.conclude(project, edits, [*editing.diffs(edits), *editing.sizes(edits), *remarks], for_real)
    else:
        hint = "To watch any line, add to it: <!-- context-hooks: watch YYYY-MM-DD -->"
        console.print_lines(remarks or [f"track: there is no table left to declare. {hint}"])
