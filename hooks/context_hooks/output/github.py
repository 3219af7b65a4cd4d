"""Results as GitHub Actions annotations."""

from collections.abc import Sequence

from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.base.text import printable
from context_hooks.engine.run import Result
from context_hooks.output import console


def annotate(results: Sequence[Result], strict: bool) -> None:
    for result in results:
        console.print_commands(_annotation(result.hook, finding, strict) for finding in result.findings)
        console.print_lines(
            [*(f"note: {note}" for note in result.summary.notes), f"{result.hook}: {result.summary.line}"]
        )


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")


def _annotation(hook: str, finding: Finding, strict: bool) -> str:
    place = f"file={_property(finding.path)},line={finding.line},title={_property(f'{hook}: {finding.rule}')}"
    # A step shows only ten errors as annotations, and the log shows only the message.
    lines = [
        f"{finding.path}:{finding.line}: {finding.message}",
        *finding.details,
        *([f"help: {finding.help}"] if finding.help else []),
    ]
    level = "notice" if finding.severity == Severity.NOTE else finding.level_with(strict)
    return f"::{level} {place}::{'%0A'.join(map(_escaped, lines))}"
