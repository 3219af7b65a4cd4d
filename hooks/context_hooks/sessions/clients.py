"""One adapter for each client: its event in, and its own form of reply out. No one form suits them all."""

import json
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

START, BEFORE, AFTER = "start", "before", "after"

Reply = dict[str, object]

_MOMENTS = {
    "SessionStart": START,
    "PreToolUse": BEFORE,
    "BeforeTool": BEFORE,
    "PostToolUse": AFTER,
    "PostToolUseFailure": AFTER,
    "AfterTool": AFTER,
}
_EDITING_TOOLS = ("edit", "multiedit", "write", "apply_patch", "write_file", "replace", "create")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$"


class Event(NamedTuple):
    moment: str
    """START, BEFORE or AFTER, or "" for an event that is none of ours."""
    session: str
    folder: str
    edited: list[str]
    """The absolute paths that an editing tool names. A shell command names none."""
    tell: Callable[[str], Reply]
    deny: Callable[[str], Reply]


def read_event(data: bytes) -> Event:
    """Raises ValueError for anything but a JSON object."""
    raw = json.loads(data)
    if not isinstance(raw, dict):
        raise ValueError("not an object")
    if "hook_event_name" not in raw:
        return _copilot(raw)
    event = _claude_code_or_codex(raw)
    if raw["hook_event_name"] == "BeforeTool":  # Gemini CLI
        return event._replace(deny=lambda text: {"decision": "deny", "reason": text})
    if "COPILOT_PROJECT_DIR" in os.environ:  # It runs the entries in Claude Code's settings too.
        return event._replace(tell=_tell_copilot)
    return event


def _claude_code_or_codex(raw: dict[str, Any]) -> Event:
    name, folder = str(raw["hook_event_name"]), _folder(raw)

    def reply(**fields: str) -> Reply:
        return {"hookSpecificOutput": {"hookEventName": name, **fields}}

    return Event(
        _MOMENTS.get(name, ""),
        str(raw.get("session_id", "")),
        folder,
        _edited(raw.get("tool_name"), raw.get("tool_input"), folder),
        tell=lambda text: {"systemMessage": text, **reply(additionalContext=text)},
        deny=lambda text: reply(permissionDecision="deny", permissionDecisionReason=text),
    )


def _copilot(raw: dict[str, Any]) -> Event:
    """Its own events do not carry their name."""
    moment = (
        AFTER if "toolResult" in raw else BEFORE if "toolName" in raw else START if "source" in raw else ""
    )
    given, folder = raw.get("toolArgs"), _folder(raw)
    given = json.loads(given) if isinstance(given, str) and given.startswith("{") else given
    return Event(
        moment,
        str(raw.get("sessionId", "")),
        folder,
        _edited(raw.get("toolName"), given, folder),
        tell=_tell_copilot,
        deny=lambda text: {"permissionDecision": "deny", "permissionDecisionReason": text},
    )


def _tell_copilot(text: str) -> Reply:
    return {"additionalContext": text}


def _folder(raw: dict[str, Any]) -> str:
    return os.path.abspath(str(raw.get("cwd") or os.curdir))


def _edited(tool: object, given: object, folder: str) -> list[str]:
    if str(tool).lower() not in _EDITING_TOOLS:
        return []
    fields = given if isinstance(given, dict) else {"command": given}
    named = fields.get("file_path") or fields.get("path")
    names = [str(named)] if named else re.findall(_PATCHED_FILE, str(fields.get("command")))
    return [os.path.normpath(os.path.join(folder, name)) for name in names]
