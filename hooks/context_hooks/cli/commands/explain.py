"""`context-hooks explain`: says what a rule is for, who loads a file, or why a line was judged as it was."""

import re
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.base.rules import RULES
from context_hooks.base.text import nearest
from context_hooks.cli import editing, options
from context_hooks.output import console, explain
from context_hooks.project import guarded_files
from context_hooks.reports.explain import explain_file, explain_line
from context_hooks.snapshot.paths import MARKDOWN


@click.command("explain", params=options.shared())
@click.argument("subject")
def command(subject: str, **given: Any) -> None:
    """Explain a rule id, a FILE or a FILE:LINE."""
    if subject in RULES:
        console.print_lines(explain.rule_text(subject))
        return
    project = editing.open_project(given)
    place = re.fullmatch(r"(.+):([1-9]\d{0,8}):?", subject)
    file = place[1] if place else subject
    try:
        path = guarded_files.locate(project, file)
    except InputError:
        known = project.snapshot.ending(*MARKDOWN) if re.search("[./]", file) else []
        hint = nearest(file, known or RULES, cutoff=0)
        raise InputError(f"{file}: is neither a rule nor a file; {hint}") from None
    if place:
        console.print_lines(
            explain.line_text(f"{path}:{place[2]}", explain_line(project, path, int(place[2])))
        )
    else:
        console.print_lines(explain.file_text(path, explain_file(project, path)))
