"""`context-hooks agent-hook`: an agent's client sends an event as JSON, and reads JSON back."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import click

from context_hooks.base.errors import InputError, describe
from context_hooks.base.findings import Finding
from context_hooks.base.text import clip, printable
from context_hooks.checks import announcement_date_monitor, boot_budget, memory_size, rule_list_detector
from context_hooks.checks.read_only import violations
from context_hooks.cli import options, runner
from context_hooks.engine.compare import identified
from context_hooks.engine.run import Result, apply_waivers, run_checks
from context_hooks.in_agent import events
from context_hooks.in_agent.events import Event, Reply, State
from context_hooks.output import console, text
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import is_outside, is_within, parent
from context_hooks.snapshot.sources import Change

_MOST_AT_START = 8
_MOST_CHARACTERS = 4000  # Claude Code passes on about 10,000 UTF-16 units whole.


class News(NamedTuple):
    results: Sequence[Result]
    """With only the findings to tell, the gravest first."""
    problems: Sequence[str]
    state: State


class _NeverBlocks(click.Command):
    """To a client, status 2 means "stop". Not even a mistyped flag may say that."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            runner.report_error("agent-hook", error)
            ctx.exit(runner.Exit.PASSED)


@click.command("agent-hook", cls=_NeverBlocks, params=options.shared())
def command(**given: Any) -> None:
    """Guard the files while Claude Code, Codex, Gemini CLI or Copilot CLI works."""
    try:
        event = _event()
        if event.moment:
            os.chdir(events.project_folder(event))
            if reply := _reply(event, Project.open(options.request(given, worktree=True, local=True))):
                console.print_json(reply)
    except Exception as error:
        runner.report_error("agent-hook", error)


def _event() -> Event:
    try:
        return events.read_event(sys.stdin.buffer.read())
    except ValueError:
        raise InputError("standard input is not a hook event in JSON") from None


def _reply(event: Event, project: Project) -> Reply | None:
    earlier = events.load(event) if event.session else None
    if event.moment == events.BEFORE:
        now = remembered(project)
        if event.session and not earlier:
            events.save(event, now)
        locked = [
            project.snapshot.names.name(path)
            for path in map(os.path.realpath, event.edited)
            if path in now.read_only
        ]
        return (
            event.deny(printable(f"context-hooks: {locked[0]} was not changed: {ASK_THE_USER}"))
            if locked
            else None
        )
    if event.moment == events.START:
        news = at_start(project)
        lines = list(_headlines(project, news))
    else:
        news = after_a_tool(project, earlier, event.edited)
        lines = [line for result in news.results for line in text.findings(result, cut_errors=True)]
    if event.session:
        events.save(event, news.state)
    if lines := [*lines, *news.problems]:
        return event.tell("\n".join(map(printable, ["context-hooks:", *lines]))[:_MOST_CHARACTERS])
    return None


def _headlines(project: Project, news: News) -> Iterator[str]:
    findings = [finding for result in news.results for finding in result.findings]
    yield from (clip(text.headline(finding), 200) for finding in findings[:_MOST_AT_START])
    if findings[_MOST_AT_START:]:
        yield (
            f"and {len(findings) - _MOST_AT_START} more:"
            f" {project.shell.command('check', '--worktree', '--local')}"
        )


ASK_THE_USER = "its owner keeps it read-only, so ask your user, and do not change it any other way"

_AT_START = ("due", "truncated", "over-budget", "over-limit", "soon", "near-budget", "near-limit")
_AFTER_AN_EDIT = (
    "wiped",
    "read-only",
    "truncated",
    "over-limit",
    "over-budget",
    "case-list",
    "new-case",
    "near-limit",
    "file-soft-cap",
)


def at_start(project: Project) -> News:
    results, errors = run_checks([memory_size.CHECK, boot_budget.CHECK], project)
    state = remembered(project)  # Taken now, since the monitor reads all the markdown.
    dates, more = run_checks([announcement_date_monitor.CHECK], project)
    findings = [each for result in [*results, *dates] for each in result.findings if each.rule in _AT_START]
    findings.sort(key=lambda finding: _AT_START.index(finding.rule))
    state.told.update((_key(finding), finding.amount) for finding in findings)
    return News(
        [result._replace(findings=findings) for result in [*results, *dates][:1]],
        list(map(describe, errors + more)),
        state,
    )


def after_a_tool(project: Project, earlier: State | None, edited: Collection[str]) -> News:
    """What the guarded files' changes since the last event have brought. With no such event, since HEAD."""
    snapshot, texts = project.snapshot, _texts(project)
    read_only, head = read_only_files(project), project.change
    # These are judged against HEAD, or a merge or a restore would count as a change.
    forbidden = [identified(project, each) for each in apply_waivers(project, violations(project))[0]]
    if earlier:
        gone = {path: snapshot.text(path) for path in earlier.texts}
        changed = {path for path, text in (gone | texts).items() if text != earlier.texts.get(path)}
        old = {path: head.before.text(path) if head else "" for path in changed} | earlier.texts
        before = snapshot.drafted({path: old[path] for path in changed})
        project = project.at(snapshot, Change(before, frozenset(changed)))
    elif edited:
        changed = {snapshot.file(snapshot.names.typed(path)) or "" for path in edited}
    else:
        changed = {
            path
            for path in texts
            if is_outside(path) or not project.change or project.change.before.text(path) != texts[path]
        }
    results, errors = run_checks([memory_size.CHECK, boot_budget.CHECK, rule_list_detector.CHECK], project)
    results = [
        result._replace(
            findings=[each for each in result.findings if each.rule != "read-only"]
            + (forbidden if result.hook == memory_size.CHECK.name else [])
        )
        for result in results
    ]
    standing = {_key(finding) for result in results for finding in result.findings}
    told = {key: amount for key, amount in (earlier.told if earlier else {}).items() if key in standing}
    news = []
    for result in results:
        found = [
            each
            for each in result.findings
            if each.rule in _AFTER_AN_EDIT and _is_about(project, each, changed)
        ]
        found = [each for each in found if each.amount > told.get(_key(each), -1)]
        told.update((_key(each), each.amount) for each in found)
        found = [
            each._replace(help=f"undo it; {ASK_THE_USER}") if each.rule == "read-only" else each
            for each in found
        ]
        news.append(result._replace(findings=sorted(found, key=lambda each: _AFTER_AN_EDIT.index(each.rule))))
    problems = list(map(describe, errors)) if changed & texts.keys() else []
    return News(news, problems, State(dict(project.snapshot.recorder.files), read_only, told, texts))


def remembered(project: Project) -> State:
    texts, read_only = _texts(project), read_only_files(project)
    return State(dict(project.snapshot.recorder.files), read_only, {}, texts)


def read_only_files(project: Project) -> list[str]:
    """The files to which an edit is denied, by the disk or by HEAD.

    Never memory, as the note would be lost.
    """
    memories = guarded_files.sure_memory_files(project)
    folders = [parent(path) for path in memories if "memor" in parent(path).rpartition("/")[2]]
    found = set()
    for version in filter(None, (project, project.before)):
        for path in guarded_files.sized_files(version):
            with suppress(InputError):
                found |= {path} if version.declared(path).read_only else set()
    return [
        project.snapshot.names.absolute(path)
        for path in sorted(found.difference(memories))
        if not (project.is_unlocked(path) or any(is_within(path, folder) for folder in folders))
    ]


def _key(finding: Finding) -> str:
    return f"{finding.rule} {finding.identity}"


def _texts(project: Project) -> dict[str, str]:
    paths = [*guarded_files.sized_files(project), *guarded_files.rule_files(project)]
    paths += (entry.path for boot in project.boot_sets for entry in boot.listed if entry.description)
    return {path: project.snapshot.text(path) for path in paths}


def _is_about(project: Project, finding: Finding, changed: set[str]) -> bool:
    if not changed.isdisjoint((finding.path, *finding.also_in)):
        return True
    sets = [boot for boot in project.boot_sets if finding.path in boot.paths]
    if finding.rule == "truncated":  # Text added to one file can push a later one past a shared cap.
        return any(file.cut and file.path in changed for boot in sets for file in boot.files)
    return finding.rule == "over-budget" and any(
        entry.path in changed for boot in sets for entry in boot.listed
    )
