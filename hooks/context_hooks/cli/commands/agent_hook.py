"""`context-hooks agent-hook`: an agent's client sends an event as JSON, and reads JSON back."""

import os
import sys
from collections.abc import Iterator
from typing import Any

import click

from context_hooks.base.errors import InputError
from context_hooks.base.text import clip, printable
from context_hooks.cli import options, runner
from context_hooks.output import console, text
from context_hooks.project.context import Project
from context_hooks.reports import session
from context_hooks.sessions import clients, state
from context_hooks.sessions.clients import Event, Reply

_MOST_AT_START = 8
_MOST_CHARACTERS = 4000  # Claude Code passes on about 10,000 UTF-16 units whole.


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
            os.chdir(state.project_folder(event))
            if reply := _reply(event, Project.open(options.request(given, worktree=True, local=True))):
                console.print_json(reply)
    except Exception as error:
        runner.report_error("agent-hook", error)


def _event() -> Event:
    try:
        return clients.read_event(sys.stdin.buffer.read())
    except ValueError:
        raise InputError("standard input is not a hook event in JSON") from None


def _reply(event: Event, project: Project) -> Reply | None:
    earlier = state.load(event) if event.session else None
    if event.moment == clients.BEFORE:
        now = session.remembered(project)
        if event.session and not earlier:
            state.save(event, now)
        locked = [
            project.snapshot.names.name(path)
            for path in map(os.path.realpath, event.edited)
            if path in now.read_only
        ]
        return (
            event.deny(printable(f"context-hooks: {locked[0]} was not changed: {session.ASK_THE_USER}"))
            if locked
            else None
        )
    if event.moment == clients.START:
        news = session.at_start(project)
        lines = list(_headlines(project, news))
    else:
        news = session.after_a_tool(project, earlier, event.edited)
        lines = [line for result in news.results for line in text.findings(result, cut_errors=True)]
    if event.session:
        state.save(event, news.state)
    if lines := [*lines, *news.problems]:
        return event.tell("\n".join(map(printable, ["context-hooks:", *lines]))[:_MOST_CHARACTERS])
    return None


def _headlines(project: Project, news: session.News) -> Iterator[str]:
    findings = [finding for result in news.results for finding in result.findings]
    yield from (clip(text.headline(finding), 200) for finding in findings[:_MOST_AT_START])
    if findings[_MOST_AT_START:]:
        yield (
            f"and {len(findings) - _MOST_AT_START} more:"
            f" {project.shell.command('check', '--worktree', '--local')}"
        )
