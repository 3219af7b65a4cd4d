"""Everything that is shown. `console` is the only module that prints."""

from collections.abc import Sequence

from context_hooks.base.findings import Result
from context_hooks.output import console


def render(style: str, results: Sequence[Result], strict: bool) -> None:
    if style == "text":
        from context_hooks.output import text

        console.say(text.results(results, strict))
    elif style == "github":
        from context_hooks.output import github

        github.annotate(results, strict)
    elif style == "sarif":
        from context_hooks.output import sarif

        console.send(sarif.log(results, strict))
    else:
        from context_hooks.output import json_format

        console.send(json_format.results(results))
