"""rule-list-detector: rules are stated as principles, and not piled up as dated cases."""

from collections import Counter
from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Finding
from context_hooks.base.text import clip, fold_case, join_truncated, pluralize
from context_hooks.checks.case_list import case_list
from context_hooks.checks.check import Check, Summary
from context_hooks.checks.missing_files import missing_files
from context_hooks.clauses.case import Case
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.project.rule_files import ClosestClause, RuleFileReader, rule_reader


def summarize(project: Project, findings: Sequence[Finding]) -> Summary:
    files, reader = guarded_files.rule_files(project), rule_reader(project)
    cases = pluralize(sum(len(reader.cases(path)) for path in files), "dated case")
    return Summary(f"{cases} in {pluralize(len(files), 'file')}" if files else "no rule file found")


def find(project: Project) -> Iterator[Finding]:
    reader, files = rule_reader(project), guarded_files.rule_files(project)
    yield from missing_files(project, project.config.rules.terms)
    for path in files:
        cases = reader.cases(path)
        strict = project.declared(path).format == "principles"
        if len(cases) >= (1 if strict else project.config.min_cases):
            yield case_list(project, reader, path, cases, strict)
    yield from _new_cases(project, reader, files)
    for places in reader.restated(files):
        (path, span), others = places[-1], join_truncated(f"{path}:{span[0]}" for path, span in places[:-1])
        message = f'"{clip(reader.document(path).source(span).lstrip("-*+ "), 60)}" also stands at {others}'
        yield Finding("restated", path, span[0], message, "keep it in one place", lines=(span,))
    yield from _lost_keywords(project, reader, files)


def _new_cases(project: Project, reader: RuleFileReader, files: Sequence[str]) -> Iterator[Finding]:
    change = project.change if any(map(reader.cases, files)) else None
    if not change:
        return
    now = {path: reader.cases(path) for path in files if path in change.paths}
    if not any(now.values()):
        return
    # A case that was reworded, or moved here from another file, is not new.
    old = [case for path in now for case in reader.cases(path, change.before.text(path))]
    added = Counter(case.day for cases in now.values() for case in cases) - Counter(case.day for case in old)
    texts = {case.text for case in old}
    for path, cases in now.items():
        if new := [case for case in cases if case.day in added and case.text not in texts]:
            for case, home in zip(new, reader.closest(path, new, new), strict=True):
                yield _new_case(path, case, home)


def _new_case(path: str, case: Case, home: ClosestClause | None) -> Finding:
    message = f"a new dated case: {clip(case.text, 60)}"
    advice = f"state it as a principle, ending in (lineage: {case.day})"
    if home:
        message += f'; the closest clause is line {home.line}, "{clip(home.text, 60)}"'
        advice = (
            f"if that is the same rule, add {case.day} to the lineage at line {home.line} and delete this"
        )
    return Finding("new-case", path, case.span[0], message, advice, lines=(case.span,))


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
