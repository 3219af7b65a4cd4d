"""`context-hooks agent-hook`: Claude Code sends an event as JSON and reads JSON back."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import click

from context_hooks.agents.loader import dig
from context_hooks.base.errors import InputError, describe
from context_hooks.base.findings import Finding
from context_hooks.base.text import clip, printable
from context_hooks.checks import boot_budget, memory_size, rule_list_detector
from context_hooks.checks.registry import CHECKS
from context_hooks.cli import options, runner
from context_hooks.engine.run import run_checks
from context_hooks.output import console, text
from context_hooks.project import guarded_files
from context_hooks.project.context import Project

_AFTER_AN_EDIT = {
    "over-budget",
    "file-soft-cap",
    "truncated",
    "over-limit",
    "near-limit",
    "read-only",
    "case-list",
    "new-case",
}
_AT_START = ("due", "truncated", "over-budget", "over-limit", "soon", "near-budget", "near-limit")
_MOST_AT_START = 8
_MOST_CHARACTERS = 9000  # Claude Code passes on at most 10,000 whole.


class _NeverBlocks(click.Command):
    """To Claude Code, status 2 means "stop". Not even a mistyped flag may say that."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            runner.report_error("agent-hook", error)
            ctx.exit(runner.Exit.PASSED)


@click.command("agent-hook", cls=_NeverBlocks, params=options.shared())
def command(**given: Any) -> None:
    """Warn inside Claude Code, after an edit and at session start."""
    try:
        event = _event()
        name = event.get("hook_event_name")
        if name not in ("PostToolUse", "SessionStart"):
            return
        os.chdir(event.get("cwd") or os.curdir)
        edited = dig(event, "tool_input", "file_path")
        edited = os.path.abspath(edited) if edited else None
        os.chdir(os.environ.get("CLAUDE_PROJECT_DIR") or os.curdir)
        project = Project.open(options.request(given, worktree=True, local=True))
        lines = list(_at_start(project) if name == "SessionStart" else _after_edit(project, edited))
    except Exception as error:
        runner.report_error("agent-hook", error)
        return
    if lines:
        message = "\n".join(map(printable, ["context-hooks:", *lines]))[:_MOST_CHARACTERS]
        console.print_json(
            {
                "systemMessage": message,
                "hookSpecificOutput": {"hookEventName": name, "additionalContext": message},
            }
        )


def _event() -> dict[str, Any]:
    try:
        return dict(json.loads(sys.stdin.buffer.read()))
    except (ValueError, TypeError):
        raise InputError("standard input is not a Claude Code hook event in JSON") from None


def _at_start(project: Project) -> Iterator[str]:
    results, causes = run_checks(
        [check for check in CHECKS if check is not rule_list_detector.CHECK], project
    )
    findings = [finding for result in results for finding in result.findings if finding.rule in _AT_START]
    findings.sort(key=lambda finding: _AT_START.index(finding.rule))
    yield from (clip(text.headline(finding), 200) for finding in findings[:_MOST_AT_START])
    if findings[_MOST_AT_START:]:
        command = project.shell.command("check", "--worktree", "--local")
        yield f"and {len(findings) - _MOST_AT_START} more: {command}"
    yield from map(describe, causes)


def _after_edit(project: Project, edited: str | None) -> Iterator[str]:
    path = project.snapshot.file(project.snapshot.names.typed(edited)) if edited else None
    listed = [entry.path for boot in project.boot_sets for entry in boot.listed] if path else []
    if not path or path not in {
        *guarded_files.sized_files(project),
        *guarded_files.rule_files(project),
        *listed,
    }:
        return

    def concerns(finding: Finding) -> bool:
        about = path in (finding.path, *finding.also_in) or (finding.rule == "over-budget" and path in listed)
        # Text added to one file can push a later one past a shared cap.
        shares_cap = finding.rule == "truncated" and any(
            {path, finding.path} <= {file.path for file in boot.files if file.cut}
            for boot in project.boot_sets
        )
        return finding.rule in _AFTER_AN_EDIT and (about or shares_cap)

    results, causes = run_checks([memory_size.CHECK, boot_budget.CHECK, rule_list_detector.CHECK], project)
    for result in results:
        yield from text.findings(result._replace(findings=list(filter(concerns, result.findings))))
    yield from map(describe, causes)
