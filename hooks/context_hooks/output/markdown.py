"""Results as a short report for a pull request or a job summary.

Users' text stands only in code spans, the one place where no HTML, link or mention comes alive.
"""

import re
from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.base.sizes import format_change, format_size
from context_hooks.base.text import clip, pluralize, printable
from context_hooks.engine.compare import BootChange
from context_hooks.engine.run import Result
from context_hooks.output.text import measured

_MOST_FINDINGS = 25
_MOST_SETS, _MOST_FILES = 4, 10


def report(results: Sequence[Result], strict: bool) -> Iterator[str]:
    findings = [finding for result in results for finding in result.findings]
    errors = [each for each in findings if each.level_with(strict) == Severity.ERROR]
    others = [each for each in findings if each.level_with(strict) != Severity.ERROR]
    yield f"## context-hooks: {pluralize(len(errors), 'error') if errors else 'passed'}"
    yield ""
    for result in results:
        yield f"- {result.hook}: {_code(measured(result))}"
    for note in dict.fromkeys(note for result in results for note in result.summary.notes):
        yield f"- note: {_code(note)}"
    for result in results:
        yield from _sizes([each for each in result.boot_changes if result.before and each.files])
    new_title = "New" if any(result.before for result in results) else "Other findings"
    for title, listed in (
        ("Errors", errors),
        (new_title, [each for each in others if each.new is not False]),
    ):
        yield from ("", f"### {title}", "", *_listed(listed)) if listed else ()
    if older := [each for each in others if each.new is False]:
        yield from ("", f"<details><summary>{pluralize(len(older), 'older finding')}</summary>", "")
        yield from (*_listed(older), "", "</details>")


def _code(text: str) -> str:
    text = printable(clip(text, 400))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if fence != "`" else f"`{text}`"


def _sizes(changes: Sequence[BootChange]) -> Iterator[str]:
    if changes:
        yield from ("", "| Loads at start | Before | After | Change |", "|---|--:|--:|--:|")
    for change in changes[:_MOST_SETS]:
        for row in (change.total, *change.files[:_MOST_FILES]):
            name = _code(row.name).replace("|", "\\|")
            name = f"**Total** for {name}" if row is change.total else name
            yield (
                f"| {name} | {format_size(row.before)} | {format_size(row.after)} |"
                f" {format_change(row.added)} |"
            )
        if change.files[_MOST_FILES:]:
            yield f"| and {pluralize(len(change.files) - _MOST_FILES, 'more file')} | | | |"


def _listed(findings: Sequence[Finding]) -> Iterator[str]:
    for each in findings[:_MOST_FINDINGS]:
        yield f"- **{each.rule}** at {_code(f'{each.path}:{each.line}')}: {_code(each.message)}"
        yield from [f"  - help: {_code(each.help)}"] if each.help else ()
    if findings[_MOST_FINDINGS:]:
        yield f"- and {len(findings) - _MOST_FINDINGS:,} more"
