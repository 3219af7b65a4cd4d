"""What the commands that change a file share: opening it, the preview, and writing on request."""

import signal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.clauses.entries import Outline
from context_hooks.cli import options
from context_hooks.edits import write
from context_hooks.edits.preview import preview
from context_hooks.edits.rewrite import Rewrite
from context_hooks.edits.write import Edit
from context_hooks.output import console, plan
from context_hooks.project import guarded_files
from context_hooks.project.context import UNLOCK_VARIABLE, Project
from context_hooks.project.shell import quote
from context_hooks.snapshot.paths import is_outside

WRITE = click.option("--write", "for_real", is_flag=True, help="Change the files. Without it, only preview.")
LINE = click.option(
    "--line", type=click.IntRange(1), metavar="N", help="The heading's line, where two sections share it."
)


def open_project(given: Mapping[str, Any]) -> Project:
    """This machine's view of the project, since the file may be auto-memory or ignored by git."""
    return Project.open(options.request(given, worktree=True, local=True))


def open_file(project: Project, typed: str) -> tuple[Project, Edit]:
    """Opens a file to edit. One that nothing guards is taken for a memory file, and so has its limits."""
    path = guarded_files.locate(project, typed)
    if path not in guarded_files.sized_files(project):
        project = project.with_paths([path])
    return project, write.begin(project.snapshot, path)


def conclude_rewrite(
    project: Project,
    outline: Outline,
    rewrite: Rewrite,
    for_real: bool,
    remarks: Iterable[str] = (),
    with_diff: bool = True,
) -> None:
    """Shows a rewrite with its effect on the limits, and writes it on request."""
    lines = [*plan.preview_text(preview(project, outline, rewrite)), *remarks]
    conclude(project, rewrite.edits, lines, for_real, with_diff)


def conclude(
    project: Project, edits: Sequence[Edit], remarks: Iterable[str], for_real: bool, with_diff: bool = True
) -> None:
    """Shows some edits, and writes them on request."""
    for edit in edits:
        if project.declared(edit.path).read_only and not project.is_unlocked(edit.path):
            raise InputError(
                f"{edit.path}: is declared read-only; only its owner may set {UNLOCK_VARIABLE} to change it"
            )
    ending = ["Nothing was changed. Add --write to do this."]
    if for_real:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the draft is removed.
        write.apply(project.snapshot, edits)
        ending = [*_new_to_git(project, edits), "Written."]
    console.print_lines([*plan.changes(edits, with_diff), *remarks, *ending])


def _new_to_git(project: Project, edits: Sequence[Edit]) -> Iterator[str]:
    """Names each destination that `git commit -a` would leave out, although it records the removal."""
    git = project.snapshot.git
    for path in (edit.path for edit in edits if edit.before is None or edit is not edits[-1]):
        if git and path not in git.index and not is_outside(path) and not git.ignores(path):
            yield f"{path} is new to git: git add {quote(project.shell.path(path))}"
