"""Keeps what a run looked at outside git's index, so that a later one can tell cheaply that none of it
has changed.
"""

import os
import stat

Stamps = dict[str, list[int]]

stamps: Stamps = {}
"""By absolute path: what lay there, and for a file that was read or a folder that was listed, its times."""

answers: dict[tuple[str, ...], str | None] = {}
"""What git said to the questions that neither the index nor history decides, such as a setting."""
doubts: list[str] = []
"""Whatever makes the run unfit to be repeated from memory."""

_IDENTITY = 2


def _stamp(path: str) -> list[int]:
    try:
        own = os.lstat(path)
    except (OSError, ValueError):
        return [0]
    target = os.stat(path) if stat.S_ISLNK(own.st_mode) and os.path.exists(path) else own
    return [stat.S_IFMT(own.st_mode), target.st_ino, target.st_size, target.st_mtime_ns, target.st_ctime_ns]


def look_at(path: str) -> int:
    """Records that a path was looked for, and gives its file type, or 0."""
    stamp = _stamp(path)
    stamps.setdefault(path, stamp[:_IDENTITY])
    return stamp[0]


def read_from(path: str) -> None:
    """Records that the content of a file or a folder is about to be read."""
    if len(stamps.get(path, ())) <= _IDENTITY:
        stamps[path] = _stamp(path)


def are_current(earlier: Stamps) -> bool:
    return all(_stamp(path)[: len(stamp)] == stamp for path, stamp in earlier.items())
