"""What became of a file's facts in a rewrite."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from context_hooks.base.text import utf8_size
from context_hooks.clauses.facts import Fact, Facts
from context_hooks.clauses.lost_rules import lost_rules
from context_hooks.markdown.document import parse
from context_hooks.project.context import Project
from context_hooks.project.guarded_files import boot_files
from context_hooks.snapshot.view import Snapshot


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
