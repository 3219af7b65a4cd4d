"""Makes a command of one or more checks: the four hooks, and `context-hooks check`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from context_hooks.base.rules import Severity
from context_hooks.base.text import join_truncated
from context_hooks.checks.check import Check
from context_hooks.cli import options
from context_hooks.cli.runner import Command, Exit, report_error, with_version_flag
from context_hooks.config.files import read_tool_file
from context_hooks.engine import baseline
from context_hooks.engine.run import Result, run_checks
from context_hooks.output import console, text
from context_hooks.project.context import Project
from context_hooks.snapshot.recorder import Recorder
from context_hooks.snapshot.sources import unstaged_files_read


def run_hook(check: Check, recorder: Recorder, limits: Collection[str]) -> None:
    """Runs one check as its own command, with the limit flags that it takes."""
    check_command(check.name, [check], check.purpose, limits).main(obj=recorder)


def check_command(name: str, checks: Sequence[Check], purpose: str, limits: Collection[str]) -> Command:
    def callback(style: str, strict: bool, everything: bool, **given: Any) -> Exit:
        return _run(name, checks, Project.open(options.request(given)), style, strict, everything)

    return with_version_flag(Command(name, params=options.of_checks(limits), callback=callback, help=purpose))


def _run(
    name: str, checks: Sequence[Check], project: Project, style: str, strict: bool, everything: bool
) -> Exit:
    compare = project.request.base is not None or project.snapshot.recorder.is_committing
    with unstaged_files_read(project.snapshot) as unseen:
        results, errors = run_checks(checks, project, compare)
        if compare and style == "json" and project.change and project.snapshot.git:
            base = project.snapshot.git.id_of(project.change.base)
            results = [result._replace(base=base) for result in results]
        if results:
            _print_results(style, results, strict, quiet=compare and not everything)
        for error in errors:
            report_error(name, error)
        if errors:
            return Exit.BROKEN
        for warning in _about_the_index(project, unseen()):
            console.print_error(f"{name}: {warning}")
    blocks = (
        finding.level_with(strict) == Severity.ERROR for result in results for finding in result.findings
    )
    return Exit.BLOCKED if any(blocks) else Exit.PASSED


def _about_the_index(project: Project, unstaged: Sequence[str]) -> Iterator[str]:
    """Says where the run saw something other than the user may think."""
    snapshot, git, config = project.snapshot, project.snapshot.git, project.config.path
    # An untracked config is read from disk, and so was not missed.
    if missed := [path for path in unstaged if path != config or path in snapshot.entries]:
        cause = f"read the git index, so it missed unstaged or untracked {join_truncated(missed)}"
        yield f"{cause}; use git add or --worktree"
    if git and snapshot.recorder.is_committing and not project.request.config:
        for path in (config, baseline.FILE_NAME):
            # One that git ignores is meant to be personal.
            if path not in git.index and read_tool_file(snapshot, path) and not git.ignores(path):
                yield f"used {path} from disk; the commit does not hold it, so a clone is judged without it"


def _print_results(style: str, results: Sequence[Result], strict: bool, quiet: bool) -> None:
    """With `quiet`, text speaks only of what blocks and what is new. Only the format in use is imported."""
    if style == "text":
        console.print_lines(text.of_change(results, strict) if quiet else text.results(results, strict))
    elif style == "markdown":
        from context_hooks.output import markdown

        console.print_lines(markdown.report(results, strict))
    elif style == "json":
        from context_hooks.output import json_format

        console.print_json(json_format.results(results))
    else:
        from context_hooks.output import ci

        if style == "github":
            ci.annotate(results, strict)
        else:
            console.print_json(ci.log(results, strict))
