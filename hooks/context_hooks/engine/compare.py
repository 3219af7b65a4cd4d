"""Tells the findings that a change brought, or made worse, from those that the base had."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from context_hooks.agents.boot_set import BootSet
from context_hooks.base.findings import Finding
from context_hooks.base.rules import RULES
from context_hooks.markdown.document import parse
from context_hooks.project.context import Project

_ESCALATES_TO = {"near-budget": "over-budget", "near-limit": "truncated", "over-limit": "truncated"}
"""A file that shrinks from over its limit to near it has no new fault."""


class SizeChange(NamedTuple):
    name: str
    before: int
    after: int

    @property
    def added(self) -> int:
        return self.after - self.before


class BootChange(NamedTuple):
    boot: BootSet
    total: SizeChange
    files: list[SizeChange]
    """Those whose size differs, the largest change first."""


def identified(project: Project, finding: Finding) -> Finding:
    """The finding with its identity: its rule and file, and for a finding at one place the words there."""
    line = ""
    if not RULES[finding.rule].whole_file:
        line = parse(project.snapshot.text(finding.path)).source((finding.line, finding.line))
    rule = _ESCALATES_TO.get(finding.rule, finding.rule)
    path = "" if rule == "over-budget" else finding.path  # A total stands at whichever file is heaviest.
    return finding._replace(identity=" ".join([rule, path, *line[:1000].split()]))


def marked_new(findings: Iterable[Finding], earlier: Iterable[Finding]) -> Iterator[Finding]:
    """The findings, each marked as new unless an earlier one of its identity was at least as bad."""
    known: dict[str, list[Finding]] = defaultdict(list)
    for old in earlier:
        known[old.identity].append(old)
    for finding in findings:
        same = known[finding.identity]
        match = next((old for old in same if _is_no_worse(finding, old)), None)
        if match:
            same.remove(match)
        yield finding._replace(new=match is None or finding.is_urgent)


def _is_no_worse(now: Finding, old: Finding) -> bool:
    return now.amount <= old.amount and (now.rule == old.rule or now.rule in _ESCALATES_TO)


def boot_changes(before: Iterable[BootSet], after: Iterable[BootSet]) -> list[BootChange]:
    """How each boot set's size has changed, the largest set first."""
    earlier = {boot.label: boot for boot in before}
    changes = []
    for boot in sorted(after, key=lambda boot: -boot.size):
        old = earlier.get(boot.label, BootSet(boot.agent, boot.start, ()))
        was, now = _sizes(old), _sizes(boot)
        files = (SizeChange(path, was.get(path, 0), now.get(path, 0)) for path in now | was)
        changed = sorted((file for file in files if file.added), key=lambda file: -abs(file.added))
        changes.append(BootChange(boot, SizeChange(boot.label, old.size, boot.size), changed))
    return changes


def _sizes(boot: BootSet) -> dict[str, int]:
    return {entry.path: entry.size for entry in boot.listed} | {file.path: file.size for file in boot.files}
