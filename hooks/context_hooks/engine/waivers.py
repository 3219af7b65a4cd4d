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


class Waivers:
    """The waivers of one file, looked up by the finding that they cover."""

    def __init__(self, text: str, today: date) -> None:
        self._by_rule: dict[str, list[Waiver]] = defaultdict(list)
        self._by_line: dict[tuple[str, int], list[Waiver]] = defaultdict(list)
        for waiver in _read(text, today) if "context-hooks" in text else ():
            self._by_rule[waiver.rule].append(waiver)
            self._by_line[waiver.rule, waiver.covers].append(waiver)

    def covering(self, finding: Finding) -> list[Waiver]:
        if finding.rule not in self._by_rule or finding.rule in UNWAIVABLE:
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
