"""Runs checks as a command: the one error boundary, and the exit status."""

import gc
import os
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any, NoReturn

import click

from context_hooks import __version__
from context_hooks.base.errors import InputError
from context_hooks.base.findings import ERROR, Result
from context_hooks.base.text import some
from context_hooks.cli import options
from context_hooks.output import console, render
from context_hooks.project.context import Project
from context_hooks.snapshot.changes import left_out

PASSED, BLOCKED, BROKEN, INTERRUPTED = 0, 1, 2, 130
Check = Callable[[Project], Result]


class Command(click.Command):
    """Ends with the status that its callback returns, or with one line and status 2."""

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        if not args:
            _restart_in_utf8()
        gc.set_threshold(100_000)  # A run is short and makes few cycles.
        try:
            kwargs["standalone_mode"] = False
            status: int | None = super().main(*args, **kwargs)
        except click.Abort:
            console.complain(f"{self.name}: interrupted")
            status = INTERRUPTED
        except Exception as error:
            console.complain(f"{self.name}: {explain(error)}")
            status = BROKEN
        gc.freeze()  # Spares the collection at exit.
        sys.exit(status or PASSED)


def _restart_in_utf8() -> None:
    """In a legacy locale, a file's name on disk would not equal the same name in an import or in config."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        shown_in = {"PYTHONIOENCODING": sys.stdout.encoding} if sys.stdout else {}
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | shown_in)


def explain(error: Exception) -> str:
    if isinstance(error, click.ClickException):
        return " ".join(error.format_message().split())
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return str(error) if isinstance(error, InputError) else f"internal error, please report it: {error!r}"


def versioned(command: Command) -> Command:
    return click.version_option(__version__, message="%(prog)s %(version)s")(command)


def hook(name: str, check: Check, summary: str | None, limits: Collection[str]) -> Command:
    sentence = (summary or "").partition(": ")[2]
    return checker(name, [check], f"Check that {sentence}", limits)


def checker(name: str, checks: Sequence[Check], summary: str, limits: Collection[str]) -> Command:
    def callback(style: str, strict: bool, **given: Any) -> int:
        return run(name, checks, Project.open(options.request(given)), style, strict)

    return versioned(Command(name, params=options.of_checks(limits), callback=callback, help=summary))


def attempt(checks: Sequence[Check], project: Project) -> tuple[list[Result], list[str]]:
    """The results, and the causes that stopped the other checks."""
    results, causes = [], []
    for check in checks:
        try:
            results.append(check(project))
        except InputError as error:
            causes.append(str(error))
    project.cache.save()
    return results, list(dict.fromkeys(causes))


def run(name: str, checks: Sequence[Check], project: Project, style: str, strict: bool) -> int:
    with left_out(project.snapshot) as unseen:
        results, causes = attempt(checks, project)
        if results:
            render(style, results, strict)
        for complaint in causes or _missed(project, unseen()):
            console.complain(f"{name}: {complaint}")
    if causes:
        return BROKEN
    blocks = (strict or finding.severity == ERROR for result in results for finding in result.findings)
    return BLOCKED if any(blocks) else PASSED


def _missed(project: Project, unseen: Sequence[str]) -> list[str]:
    """An untracked config is read from disk, and so is not missed."""
    paths = [path for path in unseen if path != project.config.path or path in project.snapshot.entries]
    line = f"read the git index, so it missed unstaged or untracked {some(paths)}; use git add or --worktree"
    return [line] if paths else []
