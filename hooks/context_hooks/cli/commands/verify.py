"""`context-hooks verify`: checks that a rewrite by hand lost nothing."""

from collections.abc import Sequence
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.cli import options, runner
from context_hooks.output import console, json_format, verify
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.reports.rewrite import compare
from context_hooks.snapshot import sources
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.snapshot.view import Snapshot


@click.command("verify", params=[options.output_format(), *options.shared()])
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--against", metavar="REV", help="The commit to compare with. [default: HEAD and what is staged]"
)
@click.option("--all", "everything", is_flag=True, help="List everything that vanished, however much.")
def command(files: tuple[str, ...], against: str | None, everything: bool, style: str, **given: Any) -> int:
    """Check that a rewrite lost no rule, date, path, link, figure or name."""
    project = Project.open(options.request(given, worktree=True))
    now, git = project.snapshot, project.snapshot.git
    versions, against = sources.earlier(now, against), against or "HEAD"
    assert git
    seen = (*map(project.with_snapshot, versions), project)
    rule_files = list(dict.fromkeys(path for each in seen for path in guarded_files.rule_files(each)))
    paths = [_named(versions, file, against) for file in files] or [
        path
        for path in rule_files
        if any(old.file(path) and old.text(path) != now.text(path) for old in versions)
    ]
    touched = [path for path, entry in git.index.items() if versions[0].entries.get(path) != entry]
    touched += [*git.unstaged, *git.untracked]
    others = [path for path in dict.fromkeys([*touched, *rule_files]) if path.endswith((*MARKDOWN, ".txt"))]
    comparisons = compare(project, versions, paths, others)
    if style == "json":
        console.print_json(json_format.verify(comparisons))
    else:
        console.print_lines(
            verify.comparisons(comparisons, everything) or [f"verify: no rule file differs from {against}"]
        )
    return runner.Exit.BLOCKED if any(each.vanished for each in comparisons) else runner.Exit.PASSED


def _named(versions: Sequence[Snapshot], file: str, against: str) -> str:
    for version in versions:
        if path := version.file(version.names.typed(file)):
            return path
    raise InputError(f"{file}: is not in {against}, so there is nothing to compare it with")
