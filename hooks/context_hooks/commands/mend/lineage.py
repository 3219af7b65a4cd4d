"""The dates that a folded clause keeps as its lineage."""

import re
from collections.abc import Collection, Sequence

from context_hooks.clauses.entries import Outline
from context_hooks.clauses.evidence import readable
from context_hooks.dates.days import days_in
from context_hooks.project.context import Project
from context_hooks.project.rule_files import rule_reader


def dates_of(project: Project, path: str, outline: Outline, lines: Collection[int]) -> list[str]:
    """The days of the entries in some lines: a case's own day, and otherwise all that the entry or its
    heading names.
    """
    document = outline.document
    cases = rule_reader(project).cases(path, document.text)
    days = []
    for (first, last), section, _ in (entry for entry in outline.entries if entry.span[0] in lines):
        of_cases = [case.day for case in cases if case.span[0] <= last and first <= case.span[1]]
        days += (
            of_cases
            or _days(project, "\n".join(document.prose[first - 1 : last]))
            or _days(project, section.title)
        )
    return sorted(set(days))


def _days(project: Project, text: str) -> list[str]:
    return [day.text for day in days_in(project.grammar, readable(text)) if not day.loose]


def with_dates(project: Project, lines: Sequence[str], days: Sequence[str]) -> list[str]:
    """The lines of a clause, with these days added to the lineage that it has, or in a new one at its end."""
    words = "|".join(re.escape(word.rstrip(":")) for word in project.phrases["rules"]["lineage"])
    result = list(lines)
    for index, line in enumerate(lines):
        if found := re.search(
            rf"(?i)(?<!\w)(?:{words})\**\s*[:：]\**\s*\d[^()（）|<]*?(?=\.?\s*(?:[)）|<]|$))", line
        ):
            known = _days(project, found[0])
            added = "".join(f", {day}" for day in days if day not in known)
            result[index] = line[: found.end()] + added + line[found.end() :]
            return result
    if days:
        text, ending = re.split(r"(?=(?:\s*<!--.*-->)?[\s|]*$)", result[-1], maxsplit=1)
        result[-1] = f"{text} (lineage: {', '.join(days)}){ending}"
    return result
