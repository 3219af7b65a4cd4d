"""The entries that make each client run `agent-hook`, and how they join the settings that are there."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.text import BOM, bom_of
from context_hooks.edits.lines import newline
from context_hooks.edits.write import Edit

_OURS = r"context.hooks(?:\.exe)?[\\'\"]* agent-hook"
_EDITS = "Edit|MultiEdit|Write"


class Client(NamedTuple):
    settings: str
    events: Mapping[str, str]
    """For each event, the tools that it is for, or "" for all."""
    approval: str = ""
    personal_settings: str = ""
    """A file that is not shared, and so may hold a path of this machine."""
    is_flat: bool = False
    """Whether an event lists its commands directly, with no groups or matchers."""


CLIENTS = {
    "claude-code": Client(
        ".claude/settings.json",
        {
            "SessionStart": "",
            "PreToolUse": _EDITS,
            "PostToolUse": f"{_EDITS}|Bash",
            "PostToolUseFailure": "Bash",
        },
        personal_settings=".claude/settings.local.json",
    ),
    "codex": Client(
        ".codex/hooks.json",
        {"SessionStart": "", "PreToolUse": _EDITS, "PostToolUse": f"{_EDITS}|Bash"},
        "Codex runs these only once you approve them with /hooks, and asks again after each change to them.",
    ),
    "gemini": Client(
        ".gemini/settings.json",
        {
            "SessionStart": "",
            "BeforeTool": "write_file|replace",
            "AfterTool": "write_file|replace|run_shell_command",
        },
        "Gemini CLI runs these in a trusted folder, and lists them in a warning at first.",
    ),
    "copilot": Client(
        ".github/hooks/context-hooks.json",
        dict.fromkeys(("sessionStart", "preToolUse", "postToolUse"), ""),
        "Copilot CLI runs these in a trusted folder.",
        is_flat=True,
    ),
}


def has_hooks(text: str) -> bool:
    return bool(re.search(_OURS, text))


def with_hooks(edit: Edit, client: Client, program: str) -> Edit:
    """Adds our entry to each event that lacks it, and keeps all else."""
    text = edit.after.removeprefix(BOM).strip() or ('{"version": 1}' if client.is_flat else "{}")
    try:
        settings: Any = json.loads(text)
        for event, tools in client.events.items():
            entries = settings.setdefault("hooks", {}).setdefault(event, [])
            _add(entries, client, tools, f"{program} agent-hook")
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise InputError(f"{edit.path}: is not plain JSON settings, so it was left alone") from None
    if settings == json.loads(text):
        return edit
    indent = re.search(r"\n([ \t]+)\S", edit.after)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    return edit._replace(after=bom_of(edit.after) + text.replace("\n", newline(edit.after)))


def _add(entries: list[Any], client: Client, tools: str, command: str) -> None:
    ours = [entry for entry in entries if has_hooks(json.dumps(entry))]
    if client.is_flat:
        if not ours:
            entries.append({"type": "command", "bash": command, "powershell": command})
        return
    covered = "|".join(entry.get("matcher") or "*" for entry in ours).split("|")
    missing = [tool for tool in tools.split("|") if tool and tool not in covered]
    hooks = [{"type": "command", "command": command}]
    if missing and "*" not in covered:
        entries.append({"matcher": "|".join(missing), "hooks": hooks})
    elif not ours:
        entries.append({"hooks": hooks})
