"""Prints the results of checks in the format that `--format` names, importing only that one."""

from collections.abc import Sequence

from context_hooks.engine.run import Result
from context_hooks.output import console


def print_results(style: str, results: Sequence[Result], strict: bool) -> None:
    if style == "text":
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
