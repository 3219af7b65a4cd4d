"""Results during a commit: what blocks, then what is new, and a count of the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.base.sizes import format_change
from context_hooks.base.text import clip, join_truncated, pluralize
from context_hooks.engine.compare import SizeChange
from context_hooks.engine.run import Result
from context_hooks.output import text
from context_hooks.project.budgets import largest

_MOST_LINES = 30


def results(found: Sequence[Result], strict: bool) -> Iterator[str]:
    def blocks(finding: Finding) -> bool:
        return finding.level_with(strict) == Severity.ERROR

    for result in sorted(found, key=lambda result: not any(map(blocks, result.findings))):
        shown = [each for each in result.findings if each.new or blocks(each)]
        shown.sort(key=lambda each: not blocks(each))
        lines = list(text.findings(result._replace(findings=shown), cut_errors=True))
        yield from lines[:_MOST_LINES]
        if lines[_MOST_LINES:]:
            yield f"and {pluralize(len(lines) - _MOST_LINES, 'more line')}; --all gives everything"
        known = result.before.notes if result.before else ()
        yield from (f"note: {note}" for note in dict.fromkeys(result.summary.notes) if note not in known)
        older = Counter(str(each.severity) for each in result.findings if not (each.new or blocks(each)))
        older.update("note" for note in set(result.summary.notes) if note in known)
        counts = " and ".join(pluralize(number, f"older {level}") for level, number in older.items())
        yield text.summary_line(result, measured(result), strict) + (f"; {counts} (--all)" if counts else "")


def measured(result: Result) -> str:
    """A hook's figures, with the change in the total and the item that comes due next."""
    line = result.summary.line
    if result.summary.boot:
        top = largest(result.summary.boot)
        change = next(each for each in result.boot_changes if each.boot is top.boot)
        line = top.budget.against()
        if result.before and change.total.added:
            line += f", {format_change(change.total.added)} ({changed_files(change.files)})"
    if soon := [item for item in result.summary.items or () if item.verdict == "soon"]:
        first = min(soon, key=lambda item: str(item.period.latest))
        line += f"; next is {clip(first.submission.name, 40)} on {first.period.latest}"
    return line


def changed_files(files: Iterable[SizeChange]) -> str:
    return join_truncated((f"{file.name} {format_change(file.added)}" for file in files), 3)
