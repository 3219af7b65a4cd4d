"""Reads waivers, such as `<!-- context-hooks: allow due until 2027-01-15: the organiser postponed -->`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from context_hooks.base.findings import Finding
from context_hooks.base.rules import RULES, UNWAIVABLE
from context_hooks.markdown.document import parse
from context_hooks.markdown.marks import read_marks

_WAIVER = r"([\w-]+(?: ?, ?[\w-]+)*)([^:：]*)[:：]?(.*)"
_END = r"(?i)(?:until|till) ?(.*)"


class Waiver(NamedTuple):
    rule: str
    line: int
    covers: int
    """Its own line when it shares that with other text, and else the next."""
    flaw: str
    """Why it does not work."""


def covering(text: str, today: date, finding: Finding) -> list[Waiver]:
    """The waivers in a file's text that are meant for a finding, whether or not they work."""
    if "context-hooks" not in text or finding.rule in UNWAIVABLE:
        return []
    by_line = _by_rule_and_line(text, today).get(finding.rule, {})
    if RULES[finding.rule].whole_file:
        return [waiver for waivers in by_line.values() for waiver in waivers]
    spans = [span for span in finding.lines if span[0] <= finding.line <= span[1]]
    first, last = spans[0] if spans else (finding.line, finding.line)
    return [waiver for line in range(first, last + 1) for waiver in by_line.get(line, ())]


@lru_cache(maxsize=256)
def _by_rule_and_line(text: str, today: date) -> dict[str, dict[int, list[Waiver]]]:
    found: dict[str, dict[int, list[Waiver]]] = defaultdict(lambda: defaultdict(list))
    for waiver in _read(text, today):
        found[waiver.rule][waiver.covers].append(waiver)
    return found


def _read(text: str, today: date) -> Iterator[Waiver]:
    for mark in read_marks(parse(text)):
        if mark.word == "allow" and (found := re.fullmatch(_WAIVER, mark.rest)):
            rules, rest = found[1].lower().replace(",", " ").split(), found[2].replace(",", " ").split()
            while rest and rest[0].lower() in RULES:
                rules.append(rest.pop(0).lower())
            flaw = _flaw(" ".join(rest), found[3].strip(), today)
            yield from (Waiver(rule, mark.line, mark.covers, flaw) for rule in rules)


def _flaw(ending: str, reason: str, today: date) -> str:
    """`ending` is all that stands between the rules and the colon. What cannot be read waives nothing."""
    if not reason:
        return "gives no reason"
    end = re.fullmatch(_END, ending) if ending else re.match(r"(?i)(?:until|till) (\d{4}-\d\d-\d\d)", reason)
    if not ending and not end:
        return ""
    try:
        last = date.fromisoformat(end[1] if end else "")
    except ValueError:
        return "has an end date that cannot be read; write `until YYYY-MM-DD` before the colon"
    return f"ended on {last}" if last < today else ""
