"""Works out what `explain` says of a file or of a line. It reads the text anew, and never the cache."""

from collections.abc import Sequence
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.reasons import Decision
from context_hooks.base.text import Span
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.project.rule_files import rule_reader
from context_hooks.project.tracker_scan import configured_trackers, scan_trackers, tracker_words
from context_hooks.trackers.classify import Outcome
from context_hooks.trackers.reader import FileReader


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
