"""Which lines could go, each with its evidence and the bytes that it would free."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from context_hooks.base.text import Span, clip, pluralize
from context_hooks.checks import dead_links
from context_hooks.clauses.finished import FinishedEntryFinder
from context_hooks.markdown.document import parse
from context_hooks.project import guarded_files, next_steps
from context_hooks.project.context import Project
from context_hooks.project.rule_files import RuleFileReader, rule_reader
from context_hooks.snapshot.changes import line_days
from context_hooks.snapshot.paths import MARKDOWN

_UNTOUCHED_DAYS = 180
_WORTH_MOVING = 1024


class Saving(NamedTuple):
    kind: str
    """finished, repeat, dead-link, cases, untouched or heavy."""
    path: str
    spans: Sequence[Span]
    size: int
    evidence: str
    command: str = ""


def savings(project: Project, paths: Sequence[str]) -> list[Saving]:
    """Largest first. A section that is only heavy comes last, since size is no evidence against it."""
    sources = (project.snapshot.read(path) for path in paths if path.endswith(MARKDOWN))
    paths = list(dict.fromkeys(source.path for source in sources if source and not source.problem))
    parts = [
        part
        for part in next_steps.heaviest_sections(project, paths)
        if not project.declared(part.path).read_only
    ]
    reader, finder = rule_reader(project), FinishedEntryFinder(project.phrases, project.grammar)
    found = [*_repeats(reader, paths), *_untouched(project, parts)]
    for path in paths:
        found += _of_file(project, reader, finder, path)
    found.sort(key=lambda saving: -saving.size)
    listed = {(saving.path, *saving.spans) for saving in found}
    heavy = [
        _to_move(project, "heavy", part, "is among the heaviest sections")
        for part in parts[:3]
        if part.size >= _WORTH_MOVING
    ]
    return found + [saving for saving in heavy if (saving.path, *saving.spans) not in listed]


def _to_move(project: Project, kind: str, part: next_steps.SizedSection, evidence: str) -> Saving:
    span, title = (part.section.first, part.section.last), clip(part.section.title, 40)
    return Saving(
        kind, part.path, [span], part.size, f'"{title}" {evidence}', next_steps.move_command(project, part)
    )


def _of_file(
    project: Project, reader: RuleFileReader, finder: FinishedEntryFinder, path: str
) -> Iterator[Saving]:
    document, shell = reader.document(path), project.shell

    def saving(kind: str, spans: Sequence[Span], evidence: str, command: str = "") -> Saving:
        return Saving(kind, path, spans, sum(map(document.size, spans)), evidence, command)

    for finding in dead_links.dead_links(project.snapshot, path):
        yield saving("dead-link", [(finding.line, finding.line)], f"a dead link: {finding.message}")
    if spans := sorted(entry.span for entry in finder.finished(document)):
        command = shell.command("prune", shell.path(path), "--all") if guarded_files.is_index(path) else ""
        yield saving("finished", spans, pluralize(len(spans), "finished entry", "finished entries"), command)
    if len(spans := [case.span for case in reader.cases(path)]) > 1:
        evidence = f"{pluralize(len(spans), 'dated case')}, which principles could replace"
        yield saving("cases", spans, evidence, shell.command("fold", shell.path(path), "--brief"))


def _repeats(reader: RuleFileReader, paths: Sequence[str]) -> Iterator[Saving]:
    for (first_path, first_span), *copies in reader.restated(paths):
        for path, span in copies:
            size = reader.document(path).size(span)
            yield Saving("repeat", path, [span], size, f"repeats {first_path}:{first_span[0]}")


def _untouched(project: Project, parts: Sequence[next_steps.SizedSection]) -> Iterator[Saving]:
    texts = [
        parse(project.snapshot.text(part.path)).lines[part.section.first - 1 : part.section.last]
        for part in parts
    ]
    lines = [{line.strip() for line in text if any(map(str.isalpha, line))} for text in texts]
    wanted: dict[str, set[str]] = {}
    for part, own in zip(parts, lines, strict=True):
        wanted.setdefault(part.path, set()).update(own)
    days = line_days(project.snapshot, wanted) if wanted else {}
    for part, own in zip(parts, lines, strict=True):
        written = max((days.get(line, project.today) for line in own), default=project.today)
        if (project.today - written).days >= _UNTOUCHED_DAYS:
            yield _to_move(project, "untouched", part, f"has not changed since {written}")
