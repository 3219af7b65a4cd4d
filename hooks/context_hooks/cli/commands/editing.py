"""What `prune` and `move` share: opening the file, showing the plan, and writing it on request."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import unified_diff
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.base.sizes import format_size
from context_hooks.base.text import pluralize, split_lines, utf8_size
from context_hooks.cli import options
from context_hooks.edits import write
from context_hooks.edits.write import Edit
from context_hooks.markdown.document import Document
from context_hooks.output import console
from context_hooks.project.context import UNLOCK_VARIABLE, Project
from context_hooks.project.shell import quote
from context_hooks.snapshot.paths import is_outside

WRITE = click.option(
    "--write", "for_real", is_flag=True, help="Change the files. Without it, only show the plan."
)
LINE = click.option(
    "--line", type=click.IntRange(1), metavar="N", help="The heading's line, where two sections share it."
)


def open_file(file: str, given: Mapping[str, Any]) -> tuple[Project, Edit]:
    """The file may be auto-memory or ignored by git, so the view is always this machine's."""
    project = Project.open(options.request(given, paths=[file], worktree=True, local=True))
    if project.paths != [project.snapshot.file(project.snapshot.names.typed(file))]:
        raise InputError(f"{file}: is not a file")
    return project, write.begin(project.snapshot.names, project.paths[0])


def conclude(project: Project, edits: Sequence[Edit], remarks: Sequence[str], for_real: bool) -> None:
    for edit in edits:
        if project.declared(edit.path).read_only and not project.is_unlocked(edit.path):
            raise InputError(
                f"{edit.path}: is declared read-only; set {UNLOCK_VARIABLE} to its path to change it"
            )
    if for_real:
        write.apply(project.snapshot.names, edits)
    ending = "Written." if for_real else "Nothing was changed. Add --write to do this."
    diffs = [line for edit in reversed(edits) for line in _diff(edit)]
    console.print_lines(
        [
            *diffs,
            *map(_sizes, reversed(edits)),
            *remarks,
            *_untracked(project, edits[0].path, for_real),
            ending,
        ]
    )


def _diff(edit: Edit) -> Iterator[str]:
    before, after = Document(edit.before or "").lines, Document(edit.after).lines
    yield from unified_diff(before, after, edit.path, edit.path, n=1, lineterm="")
    yield ""


def _sizes(edit: Edit) -> str:
    def size(text: str) -> str:
        return f"{format_size(utf8_size(text))} ({pluralize(len(split_lines(text)), 'line')})"

    return f"{edit.path}: {'new' if edit.before is None else size(edit.before)} to {size(edit.after)}"


def _untracked(project: Project, path: str, written: bool) -> Iterator[str]:
    """`git commit -a` would record the removal without the destination."""
    git = project.snapshot.git
    if git and git.ignores(path):
        yield f"warning: git ignores {path}, so this text will not be committed or reach anyone else"
    elif git and written and path not in git.index and not is_outside(path):
        yield f"{path} is new to git: git add {quote(project.shell.path(path))}"
