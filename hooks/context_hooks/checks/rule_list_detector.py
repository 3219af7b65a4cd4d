"""rule-list-detector: rules are stated as principles, and not piled up as dated cases."""

from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Finding
from context_hooks.base.text import clip, fold_case, format_span, join_truncated, pluralize
from context_hooks.checks.case_list import case_list
from context_hooks.checks.check import Check, Summary
from context_hooks.checks.missing_files import missing_files
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.project.rule_files import RuleFileReader, rule_reader


def summarize(project: Project, findings: Sequence[Finding]) -> Summary:
    files, reader = guarded_files.rule_files(project), rule_reader(project)
    cases = pluralize(sum(len(reader.cases(path)) for path in files), "dated case")
    return Summary(f"{pluralize(len(files), 'file')} checked; {cases}" if files else "no rule file found")


def find(project: Project) -> Iterator[Finding]:
    reader, files = rule_reader(project), guarded_files.rule_files(project)
    yield from missing_files(project, project.config.rules.terms)
    for path in files:
        yield from case_list(project, path)
    change = project.change if files else None
    if change and (changed := [path for path in files if path in change.paths]):
        from context_hooks.checks.new_cases import new_cases
        from context_hooks.checks.principles import added_dated_clauses

        for path in changed:
            if project.declared(path).format == "principles":
                yield from added_dated_clauses(project, change, path)
        yield from new_cases(project, {path: change.before.text(path) for path in changed})
    for path, span, earlier in reader.repeats(files):
        others = join_truncated(f"{other}:{first}" for other, (first, _) in earlier)
        text = clip(reader.document(path).source(span).lstrip("-*+ "), 60)
        message = f'"{text}" ({format_span(span)}) also stands at {others}, which loads in the same session'
        yield Finding("restated", path, span[0], message, "keep it in one place", lines=(span,))
    yield from _lost_keywords(project, reader, files)


def _lost_keywords(project: Project, reader: RuleFileReader, files: Sequence[str]) -> Iterator[Finding]:
    if project.config.keep and not project.paths:
        from context_hooks.clauses.facts import occurrences

        text = fold_case("\n".join(reader.document(path).body for path in files))
        for term in project.config.keep:
            if not occurrences(term.text, text):
                advice = "restore the rule that used it, or take the term out of rules.keep"
                message = f'"{term.text}" is in no guarded file'
                yield Finding("lost-keyword", project.config.path, term.line, message, advice)


CHECK = Check(
    "rule-list-detector",
    "Check that rules are stated as principles, and not piled up as dated cases.",
    find,
    summarize,
)
