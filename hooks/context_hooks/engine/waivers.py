"""Reads waivers, such as `<!-- context-hooks: allow due until 2027-01-15: the organiser postponed -->`."""

import re
from collections import defaultdict
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from context_hooks.base.findings import RULES, Finding
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document, parse

_WAIVER = r"<!--\s*context-hooks\s*:\s*allow\s+([\w\-, ]+?)(?: until ([^:：]*?))?\s?(?:[:：](.*))?-->"


class Waiver(NamedTuple):
    rule: str
    line: int
    covers: int
    """Its own line when it shares that with other text, and else the next."""
    flaw: str
    """Why it does not work."""


class Waivers:
    """The waivers of one file, looked up by the finding that they cover."""

    def __init__(self, text: str, today: date) -> None:
        self._by_rule: dict[str, list[Waiver]] = defaultdict(list)
        self._by_line: dict[tuple[str, int], list[Waiver]] = defaultdict(list)
        for waiver in _read(text, today) if "context-hooks" in text else ():
            self._by_rule[waiver.rule].append(waiver)
            self._by_line[waiver.rule, waiver.covers].append(waiver)

    def covering(self, finding: Finding) -> list[Waiver]:
        if finding.rule not in self._by_rule or finding.rule == "read-only":
            return []
        if RULES[finding.rule].whole_file:
            return self._by_rule[finding.rule]
        first, last = next(
            (span for span in finding.lines if span[0] <= finding.line <= span[1]), (finding.line,) * 2
        )
        return [
            waiver
            for line in range(first, last + 1)
            for waiver in self._by_line.get((finding.rule, line), ())
        ]


@lru_cache(maxsize=256)
def waivers_in(text: str, today: date) -> Waivers:
    """The waivers of a file, read once however many findings it has."""
    return Waivers(text, today)


def _read(text: str, today: date) -> list[Waiver]:
    document = parse(text)
    lines = ["" if n in document.code_lines else line for n, line in enumerate(document.lines, 1)]
    text = "\n".join(
        inline.without(line, inline.code_spans(line), "`") if "<!--" not in line.partition("`")[0] else line
        for line in lines
    )
    waivers, line, position = [], 1, 0
    for start, end in inline.comments(text):
        line, position = line + text.count("\n", position, start), start
        found = re.fullmatch(_WAIVER, " ".join(text[start:end].split())) if end - start < 2000 else None
        if not found:
            continue
        last = line + text.count("\n", start, end)
        beside = document.prose[line - 1] if last == line else lines[line - 1].partition("<!--")[0]
        covers = line if beside.strip("> \t") or line <= document.front else _next_text(document, last + 1)
        flaw = _flaw(found[2], (found[3] or "").strip(), today)
        waivers += [Waiver(rule, line, covers, flaw) for rule in found[1].lower().replace(",", " ").split()]
    return waivers


def _next_text(document: Document, line: int) -> int:
    """The first line from this one on that is not just another comment."""
    while line < len(document.lines) and not document.prose[line - 1].strip("> "):
        if not document.lines[line - 1].lstrip("> ").startswith("<!--"):
            break
        line += 1
    return line


def _flaw(until: str | None, reason: str, today: date) -> str:
    if not reason:
        return "gives no reason"
    try:
        return f"ended on {until.strip()}" if until and date.fromisoformat(until.strip()) < today else ""
    except ValueError:
        return "has an end date that is not a day written as YYYY-MM-DD"
