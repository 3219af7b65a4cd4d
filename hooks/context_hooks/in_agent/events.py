"""Reads each client's event and gives its own form of reply, and remembers a session between events."""

import contextlib
import json
import os
import re
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from context_hooks.base import cache
from context_hooks.base.errors import InputError
from context_hooks.snapshot.recorder import FileStates, are_unchanged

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
_COPILOT_MOMENTS = {"toolResult": AFTER, "toolName": BEFORE, "source": START}
_EDITING_TOOLS = ("edit", "multiedit", "write", "apply_patch", "write_file", "replace", "create")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$"
_KEPT_SECONDS = 7 * 24 * 60 * 60


class Event(NamedTuple):
    moment: str
    """START, BEFORE or AFTER, or "" for an event that is none of ours."""
    session: str
    folder: str
    edited: list[str]
    """The absolute paths that an editing tool names. A shell command names none."""
    tell: Callable[[str], Reply]
    deny: Callable[[str], Reply]


class State(NamedTuple):
    files: FileStates
    """All that the last check looked at."""
    read_only: list[str]
    """Real, absolute paths."""
    reported: dict[str, int]
    """The findings that the agent has heard of, by identity, with their amounts."""
    texts: dict[str, str]
    """The guarded files as they were then."""


def read_event(data: bytes) -> Event:
    """Raises InputError for anything but a JSON object."""
    with contextlib.suppress(ValueError):
        if isinstance(raw := json.loads(data), dict):
            return _event(raw)
    raise InputError("standard input is not a hook event in JSON")


def _event(raw: dict[str, Any]) -> Event:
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
    """An event of Copilot CLI, which does not carry its name."""
    moment = next((moment for field, moment in _COPILOT_MOMENTS.items() if field in raw), "")
    given, folder = raw.get("toolArgs"), _folder(raw)
    if isinstance(given, str) and given.startswith("{"):
        given = json.loads(given)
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


def project_folder(event: Event) -> str:
    """The repository around the folder that the event names, which may be a worktree; else the project's."""
    folder = event.folder
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return os.environ.get("CLAUDE_PROJECT_DIR") or event.folder
        folder = os.path.dirname(folder)
    return folder


def _path(event: Event) -> str:
    key = json.dumps([event.session, project_folder(event), sys.argv[1:]]).encode()
    return os.path.join(cache.user_folder(), "sessions", f"{zlib.crc32(key):08x}{zlib.adler32(key):08x}")


def load(event: Event) -> State | None:
    with contextlib.suppress(OSError, ValueError, TypeError), open(_path(event), "rb") as file:
        return State(*json.loads(file.read()))
    return None


def save(event: Event, state: State) -> None:
    """Stores the state where only its user can read it, and clears away old sessions."""
    path = _path(event)
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        cache.store(path, json.dumps(state).encode())
        for entry in list(os.scandir(os.path.dirname(path))):
            if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                os.remove(entry.path)


def is_quiet(event: Event) -> bool:
    """Whether there is surely nothing to say, so that the checks need not even be imported."""
    if not event.moment or (event.moment == BEFORE and not event.edited):
        return True
    state = load(event) if event.moment in (BEFORE, AFTER) else None
    if not state or not are_unchanged(state.files):
        return False
    paths = [os.path.realpath(path) for path in event.edited]
    if event.moment == BEFORE:
        return not any(path in state.read_only for path in paths)
    # A file named like AGENTS.md may be new, in a folder that nothing has looked at.
    return not any(
        path.endswith(".md") and os.path.basename(path)[:4].isupper() and path not in state.files
        for path in paths
    )
