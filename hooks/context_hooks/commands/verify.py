"""`context-hooks verify`: checks that a rewrite by hand lost nothing."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import click

from context_hooks.base.errors import InputError
from context_hooks.base.sizes import format_size
from context_hooks.base.text import clip, join_truncated, pluralize, utf8_size
from context_hooks.clauses.facts import Fact, Facts, lost_rules
from context_hooks.cli import options, runner
from context_hooks.markdown.document import parse
from context_hooks.output import console, json_format
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.project.guarded_files import boot_files
from context_hooks.snapshot import sources
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.snapshot.view import Mode, Snapshot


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
    versions, against = _earlier_versions(now, against), against or "HEAD"
    assert git
    seen = (*map(project.at, versions), project)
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
        console.print_json(json_format.document(files=list(map(_as_json, comparisons))))
    else:
        console.print_lines(
            _lines(comparisons, everything) or [f"verify: no rule file differs from {against}"]
        )
    return runner.Exit.BLOCKED if any(each.vanished for each in comparisons) else runner.Exit.PASSED


def _earlier_versions(now: Snapshot, revision: str | None) -> list[Snapshot]:
    """The versions to compare with: that commit, or else HEAD and the index."""
    if revision is not None or now.git is None:
        return [sources.at_commit(now, revision or "HEAD")]
    head = [sources.at_commit(now, "HEAD")] if now.git.commit("HEAD") else []
    return [*head, Snapshot(now.names, now.git, now.git.index, Mode.INDEX)]


def _named(versions: Sequence[Snapshot], file: str, against: str) -> str:
    for version in versions:
        if path := version.file(version.names.typed(file)):
            return path
    raise InputError(f"{file}: is not in {against}, so there is nothing to compare it with")


class Comparison(NamedTuple):
    path: str
    size_before: int
    size_after: int
    facts: list[Fact]
    moved: dict[Fact, str]
    vanished: list[Fact]
    unloaded: int
    """How many of its lines are now neither in it nor in another file that loads at start."""


def compare(
    project: Project, versions: Sequence[Snapshot], paths: Sequence[str], others: Sequence[str]
) -> list[Comparison]:
    """Compares files with their earlier `versions`, which are given oldest first.

    A fact has moved if one of `others` gained it, or holds the very line that it stood in.
    """
    before, now = versions[0], project.snapshot

    changed = [other for other in others if before.text(other) != now.text(other)]

    @cache
    def facts_of(text: str) -> Facts:
        keep = [term.text for term in project.config.keep]
        return Facts(text, project.grammar, project.phrases["rules"], keep)

    @cache
    def lines_of(text: str) -> set[str]:
        return {line.strip() for line in text.split("\n")}

    def new_home(fact: Fact, path: str, line: str) -> str | None:
        for other in others:
            old, new = before.text(other), now.text(other)
            gained = (
                old != new
                and facts_of(new).has(fact)
                and not (old and facts_of(new).count(fact) <= facts_of(old).count(fact))
            )
            if other != path and (gained or line in lines_of(new)):
                return other
        return None

    def of_file(path: str) -> Comparison:
        *olds, new = (source.checked() if (source := each.read(path)) else "" for each in (*versions, now))
        first: dict[object, tuple[Fact, str]] = {}
        for old in olds:
            lines = old.split("\n") if "\n" in old else old.split("\r")
            for fact in facts_of(old).all:
                first.setdefault(fact.key, (fact, lines[fact.line - 1]))
        gone = [(fact, line) for fact, line in first.values() if not facts_of(new).has(fact)]
        moved = {fact: home for fact, line in gone if (home := new_home(fact, path, line.strip()))}
        vanished = [fact for fact, _ in gone if fact not in moved]
        homes = [parse(text) for text in (new, *(now.text(other) for other in changed if other != path))]
        lost = (
            each
            for old in olds
            for each in lost_rules(parse(old), homes, project.phrases["rules"], project.grammar)
        )
        rules = {clause.summary: Fact("rule", clause.summary, clause.span[0]) for clause in lost}
        vanished = sorted([*vanished, *rules.values()], key=lambda fact: fact.line)
        size = max(utf8_size(old) for old in olds if old != new or old is olds[0])
        loading = lines_of(new).union(*(lines_of(now.text(other)) for other in boot_files(project)))
        unloaded = len(set().union(*map(lines_of, olds)) - loading - {""})
        facts = [fact for fact, _ in first.values()]
        return Comparison(path, size, utf8_size(new), facts, moved, vanished, unloaded)

    return list(map(of_file, paths))


_MOST_LINES = 40


def _lines(found: Sequence[Comparison], everything: bool) -> list[str]:
    """The lines for some files. Where there are too many, those about what vanished come first."""
    errors = [line for each in found for line in _vanished(each)]
    moves = [line for each in found for line in _moved(each)]
    summaries = list(map(_summary, found))
    if not everything:
        summaries = _shortened(summaries, _MOST_LINES // 4)
        moves = _shortened(moves, _MOST_LINES // 4)
        errors = _shortened(errors, _MOST_LINES - len(summaries) - len(moves) - 1)
    if errors:
        errors.append("  help: these are lines of the old version; put each back, or move it to an archive")
    return [*errors, *moves, *summaries]


def _shortened(lines: list[str], most: int) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], f"and {len(lines) - most + 1:,} more; --all lists them"]


def _vanished(each: Comparison) -> Iterator[str]:
    for fact in each.vanished:
        yield f"{each.path}:{fact.line}: error vanished: the {fact.kind} {clip(fact.text, 200)}"


def _moved(each: Comparison) -> Iterator[str]:
    for home in dict.fromkeys(each.moved.values()):
        texts = (clip(fact.text, 60) for fact in each.moved if each.moved[fact] == home)
        yield f"{each.path}: moved to {home}: {join_truncated(texts, 12)}"


def _summary(each: Comparison) -> str:
    def kept(dates: bool) -> str:
        total, lost = (
            sum(fact.kind != "rule" and (fact.kind == "date") == dates for fact in facts)
            for facts in (each.facts, each.vanished)
        )
        return f"{total - lost} of {total}"

    change = each.size_after / max(each.size_before, 1) - 1
    saving = f"{format_size(each.size_before)} to {format_size(each.size_after)}, {change:+.0%}"
    facts = f"{kept(dates=False)} terms and {kept(dates=True)} dates kept"
    return f"{each.path}: {saving}; {facts}; {pluralize(each.unloaded, 'line')} stopped loading"


def _as_json(each: Comparison) -> dict[str, object]:
    return {
        "path": each.path,
        "bytes_before": each.size_before,
        "bytes_after": each.size_after,
        "lines_unloaded": each.unloaded,
        "vanished": [fact._asdict() for fact in each.vanished],
        "moved": [{**fact._asdict(), "to": home} for fact, home in each.moved.items()],
    }
