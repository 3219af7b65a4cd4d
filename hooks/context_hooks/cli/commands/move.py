"""`context-hooks move`"""

from collections.abc import Iterator
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.cli import options
from context_hooks.cli.commands import editing
from context_hooks.edits import move, sections, write
from context_hooks.markdown.document import Document
from context_hooks.output import console


@click.command("move", params=options.shared())
@click.argument("file")
@click.option(
    "--section",
    "heading",
    metavar="HEADING",
    required=True,
    help="The section to move, with its subsections.",
)
@click.option("--to", metavar="PATH", required=True, help="The file to add it to. It is made if need be.")
@editing.LINE
@editing.WRITE
def command(file: str, heading: str, to: str, line: int | None, for_real: bool, **given: Any) -> None:
    """Move a section to another file, keeping its links working."""
    project, source = editing.open_file(file, given)
    names = project.snapshot.names
    destination = write.begin(names, names.typed(to))
    if destination.path == source.path or to.endswith("/"):
        raise InputError(f"{to}: must be a file other than the one that the section is in")
    document = Document(source.after)
    here = [section for section in sections.named(document, heading) if line in (None, section.first)]
    if not here and sections.named(Document(destination.after), heading):
        console.print_lines([f"{source.path}: nothing to move; {heading!r} is in {destination.path} already"])
        return
    plan = move.plan(project, source, destination, sections.pick(source.path, document, heading, line))
    editing.conclude(project, plan.edits, list(_remarks(plan)), for_real)


def _remarks(plan: move.Move) -> Iterator[str]:
    destination = plan.edits[0]
    path = destination.path
    if files := list(plan.loads_for.values()):
        uncapped = "" if any(file.cut for file in files) else ", and is free of the memory cap"
        yield f"{path} loads at start for {', '.join(plan.loads_for)}{uncapped}."
        if files[0].importer:
            yield f"warning: {files[0].via} imports it, and an @import saves nothing: it loads every time"
    elif move.is_undescribed_skill(destination):
        yield f"warning: {path} has no `description`, so the agent cannot tell when to load it"
    elif move.is_skill(path):
        yield f"{path} loads on demand. Make its `description` say when, since only that is read at start."
    else:
        yield f"warning: {path} will not load at start."
        yield "It loads on demand, if the agent follows the pointer left behind."
        yield "An @import would load it every time, and so save nothing."
