"""Results for a person, or for the agent that made the commit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from context_hooks.base.findings import Finding, Severity
from context_hooks.base.sizes import Gauge, show, show_limit, show_tokens
from context_hooks.base.text import count, some
from context_hooks.engine.run import Result
from context_hooks.output.layout import bar, columns

if TYPE_CHECKING:
    from context_hooks.project.budgets import Weighed
    from context_hooks.trackers.verdicts import Item

Row = tuple[str, int, int, str]
"""A name, bytes, tokens and a note."""

_MOST_WARNINGS = 5
_MOST_ROWS = 12
_SIZE_RULES = ("over-budget", "near-budget", "file-soft-cap")


def results(found: Sequence[Result], strict: bool) -> list[str]:
    """A clean hook takes one line. Otherwise its summary is last, or first when it heads a table."""
    lines: list[str] = []
    for result in found:
        summary = f"{result.hook}: {result.summary.line}"
        if result.waived:
            summary += f"; {result.waived} waived"
        if strict and any(finding.severity == Severity.WARNING for finding in result.findings):
            summary += "; --strict makes warnings block"
        body = [*findings(result), *(f"note: {note}" for note in dict.fromkeys(result.summary.notes))]
        if result.summary.boot and any(finding.rule in _SIZE_RULES for finding in result.findings):
            block = [summary, "", *_sizes(result.summary.boot), "", *body]
        else:
            block = [*body, summary]
        apart = lines and lines[-1] and len(block) > 1
        lines += [*[""] * bool(apart), *block, *[""] * (len(block) > 1)]
    return lines[:-1] if lines and not lines[-1] else lines


def headline(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}: {finding.severity} {finding.rule}: {finding.message}"


def findings(result: Result) -> Iterator[str]:
    """Advice that repeats is given once, and a long run of warnings is folded."""
    blind = {
        (item.path, item.submission.line): item
        for item in result.summary.items or ()
        if item.verdict == "blind"
    }

    def run_of(finding: Finding) -> tuple[str, str, object]:
        item = blind.get((finding.path, finding.line)) if finding.rule == "blind" else None
        return finding.rule, finding.severity, item and (item.path, item.submission.table)

    for (rule, severity, table), grouped in groupby(result.findings, run_of):
        run = list(grouped)
        folded = len(run) > _MOST_WARNINGS and severity != Severity.ERROR and rule != "soon"
        if folded and table:
            yield from _by_cause(run[0], [blind[finding.path, finding.line] for finding in run])
            continue
        shown = run[:_MOST_WARNINGS] if folded else run
        for finding, following in zip(shown, [*shown[1:], None], strict=True):
            yield headline(finding)
            yield from (f"  {detail}" for detail in finding.details)
            if finding.help and not (following and following.help == finding.help):
                yield f"  help: {finding.help}"
        if folded:
            yield f"and {len(run) - len(shown):,} more {rule} warnings; --format json lists all"


def _by_cause(first: Finding, items: Sequence[Item]) -> Iterator[str]:
    """The BLIND items of one table."""
    yield headline(first._replace(message=f"{count(len(items), 'waiting item')} here cannot be watched"))
    causes: dict[str, list[int]] = {}
    for item in items:
        causes.setdefault(item.cause, []).append(item.submission.line)
    for cause, lines in sorted(causes.items(), key=lambda pair: -len(pair[1]))[:_MOST_WARNINGS]:
        yield f"  {cause}: {'lines' if lines[1:] else 'line'} {some(lines, 12)}"
    if len(causes) > _MOST_WARNINGS:
        yield f"  and {count(len(causes) - _MOST_WARNINGS, 'other cause')}; --format json lists all"
    yield f"  help: {first.help}"


def window_share(window: Gauge) -> str:
    size = f"{window.limit / 1000:g}k" if window.limit < 1_000_000 else f"{window.limit / 1_000_000:g}M"
    return f"{window.share:.0%} of a {size} window"


def _sizes(sets: Sequence[Weighed]) -> Iterator[str]:
    top, *others = sorted(sets, key=lambda weighed: -weighed.budget.used)
    rows = list(_parts(top))

    def total(name: str, size: int, tokens: int) -> Row:
        return name, size, tokens, f"tokens, {window_share(top.window._replace(used=tokens))}"

    rows.append(total(f"Total, {top.boot.label}", top.boot.size, top.window.used))
    for load in top.scenarios:
        size = top.boot.size + sum(file.size for file in load.files)
        rows.append(total(f"Scenario {load.name}", size, load.tokens))
    for other in others[:_MOST_ROWS]:
        boot = other.boot
        rows.append(
            (
                f"Also {boot.label}",
                boot.size,
                other.window.used,
                f"tokens in {count(len(boot.files), 'file')}",
            )
        )
    exact = top.window.exact
    return columns(
        [[name, show(size), show_tokens(tokens, exact), note] for name, size, tokens, note in rows], "<>><"
    )


def _parts(weighed: Weighed) -> Iterator[Row]:
    boot = weighed.boot
    files = zip(boot.files, weighed.file_tokens, weighed.soft_caps, strict=True)
    ranked = sorted(files, key=lambda row: -row[0].size)
    most = max([1, *(file.size for file in boot.files)])
    for file, tokens, cap in ranked[:_MOST_ROWS]:
        note = f"  over the {show_limit(cap.limit, cap.unit)} soft cap" if cap.over else ""
        yield file.path, file.size, tokens, bar(file.size / most) + note
    if rest := ranked[_MOST_ROWS:]:
        yield count(len(rest), "more file"), sum(row[0].size for row in rest), sum(row[1] for row in rest), ""
    if size := boot.listed_size:
        yield count(len(boot.listed), "description"), size, weighed.listed_tokens, bar(size / most)
