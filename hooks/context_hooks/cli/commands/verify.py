"""`context-hooks verify`"""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from context_hooks import snapshot
from context_hooks.base.errors import InputError
from context_hooks.base.sizes import show
from context_hooks.base.text import clip, some
from context_hooks.cli import options, runner
from context_hooks.output import console, json_format
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.reports.rewrite import Comparison, compare
from context_hooks.snapshot import Snapshot
from context_hooks.snapshot.paths import MARKDOWN


@click.command("verify", params=[options.output_format(), *options.shared()])
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--against", metavar="REV", help="The commit to compare with. [default: HEAD and what is staged]"
)
def command(files: tuple[str, ...], against: str | None, style: str, **given: Any) -> int:
    """Check that a rewrite lost no date, path, link, figure or name."""
    project = Project.open(options.request(given, worktree=True))
    now, git = project.snapshot, project.snapshot.git
    versions, against = snapshot.earlier(now, against), against or "HEAD"
    assert git
    seen = (*map(project.seeing, versions), project)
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
        console.send(json_format.document(files=list(map(_as_data, comparisons))))
    else:
        console.say(
            [line for each in comparisons for line in _as_text(each)]
            or [f"verify: no rule file differs from {against}"]
        )
    return runner.BLOCKED if any(each.vanished for each in comparisons) else runner.PASSED


def _named(versions: Sequence[Snapshot], file: str, against: str) -> str:
    for version in versions:
        if path := version.file(version.names.typed(file)):
            return path
    raise InputError(f"{file}: is not in {against}, so there is nothing to compare it with")


def _as_data(each: Comparison) -> dict[str, object]:
    return {
        "path": each.path,
        "bytes_before": each.size_before,
        "bytes_after": each.size_after,
        "vanished": [fact._asdict() for fact in each.vanished],
        "moved": [{**fact._asdict(), "to": home} for fact, home in each.moved.items()],
    }


def _as_text(each: Comparison) -> Iterator[str]:
    for fact in each.vanished:
        yield f"{each.path}:{fact.line}: error vanished: the {fact.kind} {clip(fact.text, 200)}"
    if each.vanished:
        yield "  help: these are lines of the old version; put each back, or move it to an archive"
    for home in dict.fromkeys(each.moved.values()):
        texts = (clip(fact.text, 60) for fact in each.moved if each.moved[fact] == home)
        yield f"{each.path}: moved to {home}: {some(texts, 12)}"

    def kept(dates: bool) -> str:
        total, lost = (
            sum((fact.kind == "date") == dates for fact in facts) for facts in (each.facts, each.vanished)
        )
        return f"{total - lost} of {total}"

    change = each.size_after / max(each.size_before, 1) - 1
    saving = f"{show(each.size_before)} to {show(each.size_after)}, {change:+.0%}"
    yield f"{each.path}: {saving}; {kept(dates=False)} terms and {kept(dates=True)} dates kept"
