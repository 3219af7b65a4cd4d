"""`context-hooks prune`: the plan that archives what says that it is finished."""

from collections.abc import Sequence
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.base.sizes import parse_size
from context_hooks.base.text import pluralize
from context_hooks.clauses.entries import Entry
from context_hooks.cli import editing, options
from context_hooks.edits import prune, sections
from context_hooks.edits.rewrite import rewrite
from context_hooks.output import console
from context_hooks.project import guarded_files
from context_hooks.project.entries import finished_entries, read_outline


@click.command("prune", params=options.shared())
@click.argument("file")
@click.option(
    "--to", "target", type=options.SIZE, help="The size to reach. [default: under each warning level]"
)
@click.option(
    "--section",
    "headings",
    metavar="HEADING",
    multiple=True,
    help="Archive this section instead. Repeatable.",
)
@click.option("--all", "everything", is_flag=True, help="Archive every finished entry, whatever the size.")
@editing.LINE
@editing.WRITE
def command(
    file: str,
    target: str | None,
    headings: tuple[str, ...],
    line: int | None,
    everything: bool,
    for_real: bool,
    **given: Any,
) -> None:
    """Archive a memory file's finished entries, oldest first."""
    project, source = editing.open_file(editing.open_project(given), file)
    outline, size = read_outline(project, source.after), parse_size(target) if target else None
    if guarded_files.is_archive(source.path):
        raise InputError(f"{source.path}: is an archive already")
    entries: Sequence[Entry] = finished_entries(project, outline)
    if headings:
        named = [sections.pick(source.path, outline.document, heading, line) for heading in headings]
        entries = prune.entries_under(outline, named)
    elif not everything:
        entries = prune.enough_entries(project, source, outline, entries, size)
    steps = prune.archive_steps(outline, entries)
    result = rewrite(project, source, outline, steps) if steps else None
    remarks = []
    if unmet := prune.unmet_goals(project, source.path, (result.edits[-1] if result else source).after, size):
        excess = " and ".join(goal.gauge.format(goal.excess) for goal in unmet)
        remarks = [
            f"Still {excess} too much, and no other entry says that it is finished.",
            f"  help: {project.shell.command('plan', project.shell.path(source.path))}",
        ]
    if result:
        archived = f"Archived word for word: {pluralize(len(entries), 'entry', 'entries')}."
        editing.conclude_rewrite(project, outline, result, for_real, [archived, *remarks])
    else:
        fits = "" if unmet else "; it is within its limits"
        console.print_lines([f"{source.path}: nothing to archive{fits}", *remarks])
