"""Measures boot sets, and the scenarios on top of them, against their budgets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from context_hooks.agents.boot_set import BootFile, BootSet
from context_hooks.base.sizes import Gauge, Size
from context_hooks.base.text import has_phrase, split_lines, utf8_size, utf16_size
from context_hooks.markdown import inline
from context_hooks.markdown.document import parse
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import parent

_BYTES_PER_TOKEN = 4  # Only for a file too large to read.


class Order(NamedTuple):
    path: str
    line: int
    target: str


class ScenarioUsage(NamedTuple):
    """A boot set with what one routine request pulls in."""

    name: str
    files: Sequence[BootFile]
    budget: Gauge
    tokens: int
    order: Order | None = None
    """For the files that a boot file orders to be read: the first such order.

    It is a guess, and never blocks.
    """


class BootSetUsage(NamedTuple):
    boot: BootSet
    budget: Gauge
    window: Gauge
    """The set's tokens, against the context window."""
    file_tokens: Sequence[int]
    soft_caps: Sequence[Gauge]
    """These two have one value for each of the set's files."""
    scenarios: Sequence[ScenarioUsage]

    @property
    def listed_tokens(self) -> int:
        return self.window.used - sum(self.file_tokens)


def gauge(project: Project, limit: Size, texts: Sequence[str], unread: int = 0) -> Gauge:
    """Measures some texts against a limit, in the limit's unit."""
    amount, unit = limit.absolute(project.config.window)
    if unit == "tokens":
        used = sum(map(project.tokens.count, texts)) + unread // _BYTES_PER_TOKEN
        return Gauge(used, amount, unit, project.tokens.exact)
    if unit == "lines":
        return Gauge(sum(len(split_lines(text)) for text in texts) + unread, amount, unit)
    return Gauge(sum(map(utf8_size if unit == "bytes" else utf16_size, texts)) + unread, amount, unit)


def measure_boot_set(project: Project, boot: BootSet) -> BootSetUsage:
    config, whole_window = project.config, Size(100, "%")

    def held(limit: Size, files: Sequence[BootFile], listed: Sequence[str] = ()) -> Gauge:
        texts = [*(file.text for file in files), *listed]
        return gauge(project, limit, texts, sum(file.source.unread for file in files))

    listed = [entry.text for entry in boot.listed]
    loaded = {file.path for file in boot.files}

    def scenario(name: str, paths: Iterable[str], total: Size | None) -> ScenarioUsage:
        sources = (project.snapshot.read(path) for path in dict.fromkeys(paths) if path not in loaded)
        extra = [BootFile(source, source.text, name) for source in sources if source]
        files = [*boot.files, *extra]
        return ScenarioUsage(
            name, extra, held(total or config.total, files, listed), held(whole_window, files, listed).used
        )

    configured = () if boot.start else config.scenarios
    scenarios = [
        scenario(each.name, project.selector.matching(each.files), each.total) for each in configured
    ]
    ordered = [
        each for path in boot.paths for each in orders(project, path, boot.start) if each.target not in loaded
    ]
    if ordered:
        scenarios.append(
            scenario("read-first", (each.target for each in ordered), None)._replace(order=ordered[0])
        )
    return BootSetUsage(
        boot,
        held(config.total, boot.files, listed),
        held(whole_window, boot.files, listed),
        [held(whole_window, [file]).used for file in boot.files],
        [held(config.per_file, [file]) for file in boot.files],
        scenarios,
    )


def largest(sets: Sequence[BootSetUsage]) -> BootSetUsage:
    return max(sets, key=lambda usage: usage.budget.used)


@cache
def boot_set_usages(project: Project) -> list[BootSetUsage]:
    """Every boot set of the run, measured against its budgets."""
    return [measure_boot_set(project, boot) for boot in project.boot_sets]


_NAME = r"(?<![\w./@~-])[\w./-]{1,200}\.md(?![A-Za-z])"
_LONGEST_LINE = 600


@cache
def orders(project: Project, path: str, start: str) -> list[Order]:
    """A line is one if it says to read, at the start, and with no condition.

    Its lead-in or heading may say so.
    """
    document = parse(project.snapshot.text(path))
    named = {
        n: found
        for n, line in enumerate(document.lines, 1)
        if (found := list(_files(project, path, start, line)))
    }
    if not named or not _says(project, "start", document.text):
        return []
    found_orders: list[Order] = []
    for number, targets in named.items():
        line = document.prose[number - 1]
        near = f"{line}\n{_lead_in(document.prose, number)}"
        wider = f"{near}\n{document.section_at(number).title}"
        if (
            line
            and _says(project, "read", wider)
            and _says(project, "start", wider)
            and not _says(project, "condition", wider)
        ):
            found_orders += (Order(path, number, target) for target in targets)
    return found_orders


def _files(project: Project, path: str, start: str, line: str) -> Iterator[str]:
    snapshot = project.snapshot
    for name in re.findall(_NAME, line[:_LONGEST_LINE]) if ".md" in line else ():
        found = (snapshot.file(snapshot.names.join(folder, name)) for folder in (parent(path), start, ""))
        yield from list(filter(None, found))[:1]


def _lead_in(lines: list[str], number: int) -> str:
    """The line that introduces the list in which a line stands."""
    if not re.match(rf"\s*{inline.LIST_MARKER}", lines[number - 1]):
        return ""
    earlier = (line for line in reversed(lines[max(number - 40, 0) : number - 1]) if line.strip())
    return next((line for line in earlier if not re.match(rf"\s|{inline.LIST_MARKER}", line)), "")


def _says(project: Project, kind: str, text: str) -> bool:
    return has_phrase(text, project.phrases["entries"][f"order_{kind}"])
