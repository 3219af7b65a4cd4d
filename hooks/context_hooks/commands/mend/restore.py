"""`context-hooks restore`: appends a file's earlier text. To overwrite the file could lose other work."""

import os
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.base.text import BOM, bare_lines
from context_hooks.cli import editing, options
from context_hooks.edits import write
from context_hooks.edits.lines import appended
from context_hooks.snapshot.sources import at_commit
from context_hooks.snapshot.view import Snapshot


@click.command("restore", params=options.shared())
@click.argument("file")
@click.option(
    "--from", "origin", metavar="SOURCE", required=True, help="A commit, or a file that holds a copy."
)
@editing.WRITE
def command(file: str, origin: str, for_real: bool, **given: Any) -> None:
    """Append the text that a file had before it was wiped."""
    project, edit = editing.open_file(editing.open_project(given, for_real), file)
    earlier = _earlier_text(project.snapshot, edit.path, origin).removeprefix(BOM)
    if not earlier:
        raise InputError(f"{origin}: has no text of {edit.path}")
    lines = bare_lines(earlier)
    edits = [edit._replace(after=appended(edit.after, lines, like=earlier))]
    advice = "The earlier text goes at the end. Afterwards, remove what is doubled or unwanted."
    editing.conclude(project, edits, [*editing.sizes(edits), advice], for_real)


def _earlier_text(snapshot: Snapshot, path: str, origin: str) -> str:
    if os.path.isfile(origin):
        return write.begin(snapshot, snapshot.names.typed(origin)).after
    before = at_commit(snapshot, origin)
    return before.checked_text(path) if before.blob_id(path) else ""
