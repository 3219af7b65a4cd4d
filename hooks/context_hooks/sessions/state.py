"""What is remembered of one session in one project, between the events of its agent."""

import contextlib
import json
import os
import sys
import time
import zlib
from typing import NamedTuple

from context_hooks.base import cache, inputs
from context_hooks.sessions.clients import AFTER, BEFORE, Event

_KEPT_SECONDS = 7 * 24 * 60 * 60


class State(NamedTuple):
    stamps: inputs.Stamps
    """All that the last check looked at."""
    read_only: list[str]
    """Real, absolute paths."""
    told: dict[str, int]
    """The findings that the agent has heard of, by identity, with their amounts."""
    texts: dict[str, str]
    """The guarded files as they were then."""


def project_folder(event: Event) -> str:
    """The repository around the folder that the event names, which may be a worktree; else the project's."""
    folder = event.folder
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return os.environ.get("CLAUDE_PROJECT_DIR") or event.folder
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
    if not state or not inputs.are_current(state.stamps):
        return False
    paths = [os.path.realpath(path) for path in event.edited]
    if event.moment == BEFORE:
        return not any(path in state.read_only for path in paths)
    # A file named like AGENTS.md may be new, in a folder that nothing has looked at.
    return not any(
        path.endswith(".md") and os.path.basename(path)[:4].isupper() and path not in state.stamps
        for path in paths
    )
