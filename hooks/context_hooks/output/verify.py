"""The output of `verify`: what vanished, what moved and how much was kept."""

from collections.abc import Iterator, Sequence

from context_hooks.base.sizes import format_size
from context_hooks.base.text import clip, join_truncated, pluralize
from context_hooks.reports.rewrite import Comparison

_MOST_LINES = 40


def comparisons(found: Sequence[Comparison], everything: bool) -> list[str]:
    """The lines for some files. Where there are too many, those about what vanished come first."""
    errors = [line for each in found for line in _vanished(each)]
    moves = [line for each in found for line in _moved(each)]
    summaries = list(map(_summary, found))
    if not everything:
        summaries = _shortened(summaries, _MOST_LINES // 4)
        moves = _shortened(moves, _MOST_LINES // 4)
        errors = _shortened(errors, _MOST_LINES - len(summaries) - len(moves) - 1)
    if errors:
        errors.append("  help: these are lines of the old version; put each back, or move it to an archive")
    return [*errors, *moves, *summaries]


def _shortened(lines: list[str], most: int) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], f"and {len(lines) - most + 1:,} more; --all lists them"]


def _vanished(each: Comparison) -> Iterator[str]:
    for fact in each.vanished:
        yield f"{each.path}:{fact.line}: error vanished: the {fact.kind} {clip(fact.text, 200)}"


def _moved(each: Comparison) -> Iterator[str]:
    for home in dict.fromkeys(each.moved.values()):
        texts = (clip(fact.text, 60) for fact in each.moved if each.moved[fact] == home)
        yield f"{each.path}: moved to {home}: {join_truncated(texts, 12)}"


def _summary(each: Comparison) -> str:
    def kept(dates: bool) -> str:
        total, lost = (
            sum(fact.kind != "rule" and (fact.kind == "date") == dates for fact in facts)
            for facts in (each.facts, each.vanished)
        )
        return f"{total - lost} of {total}"

    change = each.size_after / max(each.size_before, 1) - 1
    saving = f"{format_size(each.size_before)} to {format_size(each.size_after)}, {change:+.0%}"
    facts = f"{kept(dates=False)} terms and {kept(dates=True)} dates kept"
    return f"{each.path}: {saving}; {facts}; {pluralize(each.unloaded, 'line')} stopped loading"
