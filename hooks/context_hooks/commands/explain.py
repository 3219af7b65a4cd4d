"""`context-hooks explain`: says what a rule is for, who loads a file, or why a line was judged as it was."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import click

from context_hooks.base.errors import InputError
from context_hooks.base.findings import Decision
from context_hooks.base.rules import RULES, UNWAIVABLE
from context_hooks.base.text import Span, clip, format_span, nearest
from context_hooks.cli import editing, options
from context_hooks.output import console
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.project.rule_files import rule_reader
from context_hooks.project.tracker_scan import configured_trackers, scan_trackers, tracker_words
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.trackers.classify import Outcome
from context_hooks.trackers.reader import FileReader


@click.command("explain", params=options.shared())
@click.argument("subject")
def command(subject: str, **given: Any) -> None:
    """Explain a rule id, a FILE or a FILE:LINE."""
    if subject in RULES:
        console.print_lines(rule_text(subject))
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
        console.print_lines(line_text(f"{path}:{place[2]}", explain_line(project, path, int(place[2]))))
    else:
        console.print_lines(file_text(path, explain_file(project, path)))


class Route(NamedTuple):
    """Whether one agent loads a file, and how or why not."""

    agent: str
    loads: bool
    how: str


class Answer(NamedTuple):
    """What one hook makes of a line."""

    hook: str
    span: Span
    decision: Decision
    remark: str = ""


def explain_file(project: Project, path: str) -> list[Route]:
    routes: dict[tuple[str, str], Route] = {}
    for boot in project.boot_sets:
        file = next((file for file in boot.files if file.path == path), None)
        reason = dict(boot.not_loaded).get(path)
        if file and file.cut and file.cut.dropped:
            route = Route(boot.label, False, file.cut.rule)
        elif file:
            how = (
                f"imported at {file.via}" if file.importer else _ROUTES.get(file.via, f"named by {file.via}")
            )
            route = Route(
                boot.label, True, how + (f"; {file.cut.rule}" if file.cut and file.cut.loses_text else "")
            )
        elif any(entry.path == path for entry in boot.listed):
            route = Route(
                boot.label, False, "only its name or description is listed, and the rest loads on demand"
            )
        else:
            route = Route(
                boot.label,
                False,
                reason or "it is none of this agent's own files, and nothing that loads imports it",
            )
        routes.setdefault((boot.agent, route.how), route)
    return list(routes.values())


_ROUTES = {
    "start": "it is one of this agent's own files",
    "rules": "it is a rule file that applies always",
    "user": "it is the user's own file",
    "managed": "it is the machine's managed policy",
    "auto-memory": "it is the auto-memory index",
    "config": "the config lists it",
}


def explain_line(project: Project, path: str, line: int) -> Sequence[Answer]:
    document = rule_reader(project).document(path)
    if line > len(document.lines):
        raise InputError(f"{path}: ends at line {len(document.lines)}")
    return [_as_clause(project, path, line), _as_item(project, path, line)]


def _as_clause(project: Project, path: str, line: int) -> Answer:
    reader = rule_reader(project)
    remark = "" if path in guarded_files.rule_files(project) else "this hook does not guard the file"
    for clause, _, decision in reader.detector.rulings(path, reader.document(path)):
        if clause.span[0] <= line <= clause.span[1]:
            return Answer("rule-list-detector", clause.span, decision, remark)
    decision = Decision("no-clause", "no case", "it is blank, code, a comment or a heading", [])
    return Answer("rule-list-detector", (line, line), decision)


def _as_item(project: Project, path: str, line: int) -> Answer:
    document = rule_reader(project).document(path)
    reader = FileReader(path, document, tracker_words(project), path in configured_trackers(project))
    here = [each for each in reader.readings if each.span[0] <= line <= each.span[1]]
    if not here:
        decision = Decision("no-record", Outcome.NONE, "it is no row, list item or labelled field", [])
        return Answer("announcement-date-monitor", (line, line), decision)
    span, decision, submission, _ = min(
        here,
        key=lambda reading: (reading.decision.outcome == Outcome.NONE, reading.span[1] - reading.span[0]),
    )
    items = scan_trackers(project.with_paths([path])).items
    verdicts = (
        item.verdict.upper() for item in items if submission and item.submission.line == submission.line
    )
    return Answer(
        "announcement-date-monitor", span, decision, next((f"today it is {each}" for each in verdicts), "")
    )


def rule_parts(name: str) -> dict[str, str]:
    """What there is to say of a rule, by heading."""
    rule = RULES[name]
    place = "Anywhere in the file" if rule.whole_file else "On the line, or alone above it"
    waiver = (
        "It cannot be waived."
        if name in UNWAIVABLE
        else f"{place}: `<!-- context-hooks: allow {name}: the reason -->`"
    )
    return {"Catches": rule.summary, "Why": rule.why, "Fix": rule.fix, "Waiver": waiver}


def rule_text(name: str) -> Iterator[str]:
    yield f"{name} ({RULES[name].hook}, {RULES[name].severity} by default)"
    yield from (f"  {heading}: {text}" for heading, text in rule_parts(name).items())


def rules_page() -> str:
    lines = ["# Rules", "", "`context-hooks explain RULE` prints the same. `make docs` writes this page."]
    for name, rule in RULES.items():
        lines += ["", f"## {name}", "", f"[{rule.hook}]({rule.hook}.md), {rule.severity} by default.", ""]
        lines += [f"- **{heading}:** {text}" for heading, text in rule_parts(name).items()]
    return "\n".join(lines)


def file_text(path: str, routes: Sequence[Route]) -> Iterator[str]:
    yield path if routes else f"{path}: no agent was detected, so none loads it; --agent NAME tries one"
    for agent, loads, how in routes:
        yield f"  {agent}: {'loads at start' if loads else 'not loaded'}: {how}"


def line_text(place: str, answers: Sequence[Answer]) -> Iterator[str]:
    yield place
    for hook, span, decision, remark in answers:
        yield f"  {hook}, {format_span(span)}: {decision.outcome}" + (f"; {remark}" if remark else "")
        yield f"    reason: {decision.reason}: {decision.meaning}"
        if decision.words:
            yield "    words: " + ", ".join(f'"{clip(each, 40)}"' for each in decision.words)
