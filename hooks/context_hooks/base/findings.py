"""The rules, and what a check reports."""

from __future__ import annotations

from datetime import date
from enum import StrEnum
from typing import NamedTuple

from context_hooks.base.text import Span


class Severity(StrEnum):
    """How much a finding matters. Only an error blocks."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    """For a guess. It never blocks, not even with --strict."""
    OFF = "off"


class Rule(NamedTuple):
    hook: str
    severity: Severity
    summary: str
    whole_file: bool = False
    """Whether a waiver anywhere in the file covers it."""


_BOOT, _MEMORY = "boot-budget", "memory-size"
_CASES, _DATES = "rule-list-detector", "announcement-date-monitor"
RULES = {
    "over-budget": Rule(_BOOT, Severity.ERROR, "A boot set or scenario is over its total.", True),
    "near-budget": Rule(_BOOT, Severity.WARNING, "A boot set or scenario is near its total.", True),
    "file-soft-cap": Rule(_BOOT, Severity.WARNING, "One boot file is over the soft cap.", True),
    "missing-file": Rule(_BOOT, Severity.ERROR, "A configured file or glob matches nothing."),
    "dead-import": Rule(_BOOT, Severity.WARNING, "An @import of a file will not be followed."),
    "dead-link": Rule(_BOOT, Severity.WARNING, "A boot file links to a local file that is not there."),
    "always-loaded": Rule(
        _BOOT, Severity.WARNING, "A rule file meant to load on demand loads every time.", True
    ),
    "tokens-estimated": Rule(_BOOT, Severity.WARNING, "A token limit was judged on the estimate.", True),
    "truncated": Rule(_MEMORY, Severity.ERROR, "An agent cuts or drops the file.", True),
    "over-limit": Rule(_MEMORY, Severity.ERROR, "A file is over its declared limit.", True),
    "near-limit": Rule(_MEMORY, Severity.WARNING, "A file is near a cut or a limit.", True),
    "read-only": Rule(_MEMORY, Severity.ERROR, "The commit changes a file that HEAD declares read-only."),
    "identity-in-memory": Rule(
        _MEMORY, Severity.WARNING, "A nearly full memory file holds stable sections.", True
    ),
    "case-list": Rule(_CASES, Severity.ERROR, "A file stores its rules as a list of dated cases.", True),
    "new-case": Rule(_CASES, Severity.WARNING, "The commit adds a dated case."),
    "restated": Rule(_CASES, Severity.WARNING, "A rule stands almost word for word in several places."),
    "lost-keyword": Rule(_CASES, Severity.ERROR, "A term in rules.keep is in no guarded file."),
    "due": Rule(_DATES, Severity.ERROR, "The announcement date has arrived and no result is recorded."),
    "blind": Rule(_DATES, Severity.WARNING, "A submission has no result and no date that can be watched."),
    "soon": Rule(_DATES, Severity.WARNING, "The announcement is a few days away."),
    "no-tracker": Rule(
        _DATES, Severity.ERROR, "A declared tracker, or a column that it names, is not there.", True
    ),
    "unwatched": Rule(_DATES, Severity.NOTE, "A file seems to await a result, and is not watched.", True),
    "bad-mark": Rule(_DATES, Severity.WARNING, "A context-hooks comment cannot be read, and does nothing."),
}
SIZE_RULES = ("over-budget", "near-budget", "file-soft-cap", "truncated", "over-limit", "near-limit")


class Figure(NamedTuple):
    """A number behind a finding, which a baseline can hold as a ceiling."""

    subject: str
    unit: str
    value: int


class Finding(NamedTuple):
    """One fault at one place, with what to do about it."""

    rule: str
    path: str
    line: int
    message: str
    help: str = ""
    details: tuple[str, ...] = ()
    lines: tuple[Span, ...] = ()
    level: Severity | None = None
    """The severity, where it is not the rule's own."""
    figures: tuple[Figure, ...] = ()
    also_in: tuple[str, ...] = ()
    """Other files that the finding is about, and that may hold its waiver."""

    @property
    def severity(self) -> Severity:
        return self.level or RULES[self.rule].severity

    def level_with(self, strict: bool) -> Severity:
        """The severity by which it blocks or not: `strict` makes an error of a warning."""
        return Severity.ERROR if strict and self.severity == Severity.WARNING else self.severity

    def noting(self, detail: str) -> Finding:
        """This finding with one more line of detail."""
        return self._replace(details=(*self.details, detail))


def waiver_template(rule: str, until: date) -> str:
    """The comment that waives a rule until a day, with a reason left to fill in."""
    return f"<!-- context-hooks: allow {rule} until {until}: the reason -->"
