"""`context-hooks prune`"""

from collections.abc import Iterator
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.base.sizes import parse_size
from context_hooks.base.text import pluralize
from context_hooks.clauses.memory_sections import identity_sections
from context_hooks.cli import options
from context_hooks.cli.commands import editing
from context_hooks.edits import prune, sections, write
from context_hooks.markdown.document import Document
from context_hooks.output import console
from context_hooks.project import guarded_files, next_steps
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import is_outside, parent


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
    project, source = editing.open_file(file, given)
    if guarded_files.is_archive(source.path):
        raise InputError(f"{source.path}: is an archive already")
    archive = write.begin(project.snapshot.names, prune.archive_of(source.path))
    if archive.path == source.path:
        raise InputError(f"{prune.archive_of(source.path)}: is a link to the file itself")
    named = [sections.pick(source.path, Document(source.after), heading, line) for heading in headings]
    plan = prune.plan(project, source, archive, parse_size(target) if target else None, named, everything)
    drafts = {edit.path: edit.after for edit in plan.edits}
    after = project.with_snapshot(project.snapshot.drafted(drafts))
    remarks = list(_what_is_left(after, source.path, plan))
    if not plan.edits:
        fits = "" if plan.excess else "; it is within its limits"
        console.print_lines([f"{source.path}: nothing to archive{fits}", *remarks])
        return
    if any(file.path == archive.path for boot in after.detected_sets for file in boot.files):
        remarks.append(f"warning: {archive.path} loads at start where it lies; move it out of that folder")
    moved = (
        pluralize(len(named), "section")
        if named
        else pluralize(len(plan.entries), "finished entry", "finished entries")
    )
    editing.conclude(project, plan.edits, [f"Archived word for word: {moved}.", *remarks], for_real)


def _what_is_left(project: Project, path: str, plan: prune.Prune) -> Iterator[str]:
    if not plan.excess:
        return
    gaps = " and ".join(gauge.format(gauge.used - gauge.limit) for gauge in plan.excess)
    yield f"Still {gaps} too much, and no finished entry is left."
    parts = next_steps.heaviest_sections(project, [path])
    stable = {
        section.first for section in identity_sections(Document(project.snapshot.text(path)), project.phrases)
    }
    for part in [part for part in parts if part.section.first in stable][:2]:
        command = next_steps.move_command(project, part, next_steps.home_for_identity(project, path))
        yield f"  {part} does not decay: {command}"
    for part in [part for part in parts if part.section.first not in stable][:1]:
        beside = parent(path) if is_outside(path) else "docs"
        yield f"  {part} could load on demand: {next_steps.move_command(project, part, beside)}"
