"""Finds the lines that could go, each with its evidence and the bytes that it would free."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from context_hooks.base.text import Span, pluralize
from context_hooks.checks import dead_links
from context_hooks.project.context import Project
from context_hooks.project.entries import finished_entries, read_outline
from context_hooks.project.rule_files import rule_reader
from context_hooks.snapshot.paths import MARKDOWN


class Saving(NamedTuple):
    kind: str
    """finished, repeat, dead-link or cases."""
    path: str
    spans: Sequence[Span]
    size: int
    evidence: str
    command: str = ""


def savings(project: Project, paths: Sequence[str]) -> list[Saving]:
    """The savings, largest first. Neither size nor age is evidence against a line."""
    sources = (project.snapshot.read(path) for path in paths if path.endswith(MARKDOWN))
    paths = list(dict.fromkeys(source.path for source in sources if source and not source.problem))
    found = [*_repeats(project, paths), *(saving for path in paths for saving in _of_file(project, path))]
    found = [saving for saving in found if not project.declared(saving.path).read_only]
    return sorted(found, key=lambda saving: -saving.size)


def _of_file(project: Project, path: str) -> Iterator[Saving]:
    outline, shell = read_outline(project, project.snapshot.text(path)), project.shell

    def saving(kind: str, spans: Sequence[Span], evidence: str, command: str = "") -> Saving:
        return Saving(kind, path, spans, sum(map(outline.document.size, spans)), evidence, command)

    for finding in dead_links.dead_links(project.snapshot, path):
        yield saving("dead-link", [(finding.line, finding.line)], f"a dead link: {finding.message}")
    if spans := sorted(entry.span for entry in finished_entries(project, outline)):
        evidence = pluralize(len(spans), "finished entry", "finished entries")
        yield saving("finished", spans, evidence, shell.command("prune", shell.path(path), "--all"))
    if len(spans := [case.span for case in rule_reader(project).cases(path)]) > 1:
        evidence = f"{pluralize(len(spans), 'dated case')}, which principles could replace"
        yield saving("cases", spans, evidence, shell.command("fold", shell.path(path), "--brief"))


def _repeats(project: Project, paths: Sequence[str]) -> Iterator[Saving]:
    reader = rule_reader(project)
    for path, span, ((first_path, first_span), *_) in reader.repeats(paths):
        yield Saving(
            "repeat", path, [span], reader.document(path).size(span), f"repeats {first_path}:{first_span[0]}"
        )
