"""Prints the results of checks in the format that `--format` names, importing only that one."""

from collections.abc import Sequence

from context_hooks.engine.run import Result
from context_hooks.output import console


def print_results(style: str, results: Sequence[Result], strict: bool, quiet: bool) -> None:
    """With `quiet`, text speaks only of what blocks and what is new."""
    if style == "text" and quiet:
        from context_hooks.output import change

        console.print_lines(change.results(results, strict))
    elif style == "markdown":
        from context_hooks.output import markdown

        console.print_lines(markdown.report(results, strict))
    elif style == "text":
        from context_hooks.output import text

        console.print_lines(text.results(results, strict))
    elif style == "github":
        from context_hooks.output import github

        github.annotate(results, strict)
    elif style == "sarif":
        from context_hooks.output import sarif

        console.print_json(sarif.log(results, strict))
    else:
        from context_hooks.output import json_format

        console.print_json(json_format.results(results))
