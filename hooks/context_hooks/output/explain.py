"""The text of `explain`, and the page of the manual that has the same words for each rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from context_hooks.base.rules import RULES, UNWAIVABLE
from context_hooks.base.text import clip, format_span

if TYPE_CHECKING:
    from context_hooks.reports.explain import Answer, Route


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
