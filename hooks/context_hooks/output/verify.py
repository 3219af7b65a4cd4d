"""The output of `verify`: what vanished, what moved and how much was kept."""

from collections.abc import Iterator

from context_hooks.base.sizes import format_size
from context_hooks.base.text import clip, join_truncated
from context_hooks.reports.rewrite import Comparison


def comparison(each: Comparison) -> Iterator[str]:
    for fact in each.vanished:
        yield f"{each.path}:{fact.line}: error vanished: the {fact.kind} {clip(fact.text, 200)}"
    if each.vanished:
        yield "  help: these are lines of the old version; put each back, or move it to an archive"
    for home in dict.fromkeys(each.moved.values()):
        texts = (clip(fact.text, 60) for fact in each.moved if each.moved[fact] == home)
        yield f"{each.path}: moved to {home}: {join_truncated(texts, 12)}"

    def kept(dates: bool) -> str:
        total, lost = (
            sum(fact.kind != "rule" and (fact.kind == "date") == dates for fact in facts)
            for facts in (each.facts, each.vanished)
        )
        return f"{total - lost} of {total}"

    change = each.size_after / max(each.size_before, 1) - 1
    saving = f"{format_size(each.size_before)} to {format_size(each.size_after)}, {change:+.0%}"
    yield f"{each.path}: {saving}; {kept(dates=False)} terms and {kept(dates=True)} dates kept"
