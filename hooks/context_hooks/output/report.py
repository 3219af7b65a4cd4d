"""The report, for a terminal."""

from collections.abc import Iterator, Sequence

from context_hooks.agents import PROFILES
from context_hooks.agents.boot_set import BootFile, BootSet
from context_hooks.base.sizes import Gauge, show, show_tokens
from context_hooks.base.text import clip, count, show_span
from context_hooks.output.layout import bar, columns
from context_hooks.output.text import headline, window_share
from context_hooks.project.budgets import Weighed
from context_hooks.reports.report import Report

_MOST_CUTS = 6
_MOST_LISTED = 10
_ASIDES = ("dead-import", "always-loaded", "missing-file", "truncated", "over-limit", "near-limit")


def client(boot: BootSet) -> str:
    return PROFILES[boot.agent].client if boot.agent in PROFILES else "your own list"


def report(seen: Report) -> Iterator[str]:
    for weighed in seen.sets:
        yield from _boot_set(seen, weighed)
        yield ""
    if not seen.sets:
        yield from ("No agent files found here. --agent NAME shows what one would load.", "")
    shown = {file.path for weighed in seen.sets for file in weighed.boot.files if file.cut and file.cut.bites}
    findings = (each for result in seen.results for each in result.findings if each.rule in _ASIDES)
    asides = [headline(each) for each in findings if each.rule != "truncated" or each.path not in shown]
    notes = dict.fromkeys([*seen.problems, *(note for each in seen.sets for note in each.boot.notes)])
    asides = [
        *asides[:_MOST_LISTED],
        *(f"Announcements: {result.summary.line}" for result in seen.results if result.summary.items),
        *(f"note: {note}" for note in notes),
    ]
    yield from [*asides, ""] if asides else ()
    yield "Best next cuts:" if seen.savings else "Best next cuts: none stands out."
    for saving in seen.savings[:_MOST_CUTS]:
        yield f"  {show(saving.size):>8}  {saving.path}:{saving.spans[0][0]}  {saving.evidence}"
        yield from [f"{'':12}{saving.command}"] if saving.command else ()


def _gauge(name: str, gauge: Gauge) -> list[str]:
    return [name, bar(gauge.share, 20, "░"), f"{gauge.share:.0%}", gauge.against()]


def _boot_set(seen: Report, weighed: Weighed) -> Iterator[str]:
    boot, window = weighed.boot, weighed.window
    tokens = f"{show_tokens(window.used, window.exact)} tokens, {window_share(window)}"
    yield f"{boot.label} ({client(boot)}): {show(boot.size)}, {tokens}"
    yield from columns(list(_tree(seen, weighed)), "<>><")
    cuts = [(file.path, file.cut) for file in boot.files if file.cut]
    gauges = [
        _gauge("budget", weighed.budget),
        *(_gauge(f"scenario {load.name}", load.budget) for load in weighed.scenarios),
        *(_gauge(f"cap on {path}", gauge) for path, cut in cuts for gauge in cut.gauges),
    ]
    yield ""
    yield from columns(gauges, "<<><")
    for path, cut in cuts:
        if cut.bites:
            lost = "all of it" if cut.dropped else ", ".join(map(show_span, cut.lost))
            yield f"  lost: {path}, {lost}: {cut.rule}"
    yield from (f"  not loaded: {path}: {reason}" for path, reason in boot.idle)


def _tree(seen: Report, weighed: Weighed) -> Iterator[list[str]]:
    boot, exact = weighed.boot, weighed.window.exact
    branches = _branches(boot.files, bool(boot.listed))
    for branch, file, tokens in zip(branches, boot.files, weighed.file_tokens, strict=True):
        about = [file.via if file.via != "start" else "", clip(seen.descriptions[file.path], 50)]
        yield [
            branch + file.path,
            show(file.size),
            show_tokens(tokens, exact),
            "; ".join(filter(None, about)),
        ]
    if boot.listed:
        name = f"└─ {count(len(boot.listed), 'description')}"
        yield [name, show(boot.listed_size), show_tokens(weighed.listed_tokens, exact), "always listed"]
    for entry in sorted(boot.listed, key=lambda entry: -entry.size)[:_MOST_LISTED]:
        yield [f"      {clip(entry.name, 40)}", show(entry.size), "", clip(entry.text.partition(": ")[2], 50)]


def _branches(files: Sequence[BootFile], more_follows: bool) -> list[str]:
    """The lines of the tree before each file. An import hangs under the file that brings it in."""
    depths: list[int] = []
    known: dict[str, int] = {}
    for file in files:
        known[file.path] = known[file.importer] + 1 if file.importer in known else 0
        depths.append(known[file.path])
    branches = []
    continuing = {0} if more_follows else set()
    for depth in reversed(depths):
        trunk = "".join("│  " if level in continuing else "   " for level in range(depth))
        branches.append(trunk + ("├─ " if depth in continuing else "└─ "))
        continuing = {level for level in continuing if level < depth} | {depth}
    return branches[::-1]
