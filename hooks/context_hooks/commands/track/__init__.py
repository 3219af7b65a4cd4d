"""`context-hooks track`: lists what is watched, and declares trackers."""

from collections.abc import Iterator
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.base.text import clip, line_numbers, pluralize
from context_hooks.cli import editing, options
from context_hooks.commands.track.declare import declare_trackers
from context_hooks.commands.track.mentions import Mention, MentionFinder
from context_hooks.edits import write
from context_hooks.markdown.document import Document
from context_hooks.output import console
from context_hooks.output.console import columns
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.project.tracker_scan import scan_trackers
from context_hooks.snapshot.paths import MARKDOWN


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
        console.print_lines([*_watched(project), *_offers(project)])
        return
    paths = dict.fromkeys(guarded_files.locate(project, file) for file in files)
    found = [declare_trackers(project, write.begin(project.snapshot, path), line) for path in paths]
    remarks = [remark for each in found for remark in each.remarks]
    if edits := [each.edit for each in found if each.edit.changes]:
        editing.conclude(project, edits, [*editing.diffs(edits), *editing.sizes(edits), *remarks], for_real)
    else:
        hint = "To watch any line, add to it: <!-- context-hooks: watch YYYY-MM-DD -->"
        console.print_lines(remarks or [f"track: there is no table left to declare. {hint}"])


def _watched(project: Project) -> Iterator[str]:
    rows = [
        [
            path,
            pluralize(scan.rows, "row"),
            f"{len(scan.waiting)} waiting",
            f"{sum(not item.dates for item in scan.waiting)} with no date",
        ]
        for path, scan in scan_trackers(project).files.items()
        if scan.trackers
    ]
    yield "Watched:" if rows else "Nothing is watched."
    yield from columns(rows, "<>>>")


def _offers(project: Project) -> Iterator[str]:
    """A command for each file that has an undated item or a status phrase elsewhere, likeliest first."""
    snapshot, finder, scans = project.snapshot, MentionFinder(project), scan_trackers(project).files
    best = {}
    for source in snapshot.read_all(
        snapshot.real_files(project.selector.included(snapshot.ending(*MARKDOWN)))
    ):
        waiting = scans[source.path].waiting if source.path in scans else ()
        watched = line_numbers((item.span[0], item.span[1]) for item in waiting)
        watched.update(item.table for item in waiting)
        mentions = finder.mentions(source.path, Document(source.text))
        if undated := [item for item in waiting if not item.dates]:
            best[source.path] = Mention(undated[0].line, clip(undated[0].name, 60), "", (True, True, True))
        elif unwatched := [mention for mention in mentions if mention.line not in watched]:
            best[source.path] = max(unwatched, key=lambda mention: mention.weight)
    if best:
        yield "These may await a result:"
    for path in sorted(best, key=lambda path: best[path].weight, reverse=True):
        yield f"  {path}:{best[path].line}: {best[path].text}"
        yield f"    {project.shell.command('track', project.shell.path(path))}"
