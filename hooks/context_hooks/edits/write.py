"""Writes users' files so that no failure, at any point, loses text."""

import contextlib
import os
import stat
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.text import BOM, decode
from context_hooks.snapshot import disk
from context_hooks.snapshot.paths import PathResolver


class Edit(NamedTuple):
    path: str
    before: str | None
    """None for a file that does not exist yet."""
    after: str
    encoding: str = "utf-8"
    mode: int | None = None
    """For a new file. One that exists keeps its own."""

    @property
    def changes(self) -> bool:
        return self.after != self.before


def begin(names: PathResolver, path: str) -> Edit:
    """Reads the file on disk that a path leads to, as an edit that changes nothing yet."""
    absolute = os.path.realpath(names.absolute(path))
    if not os.path.lexists(absolute):
        return Edit(names.name(absolute), None, "")
    data = disk.read(absolute) if disk.kind(absolute) == disk.FileKind.FILE else None
    if not isinstance(data, bytes):
        raise InputError(f"{path}: " + ("is too large to edit" if data else "is not a file"))
    source = decode(names.name(absolute), data)
    if source.checked().encode(source.encoding) != data:  # Python writes a BOM little-endian.
        source = source._replace(text=BOM + source.text, encoding=f"{source.encoding}-be")
    return Edit(
        source.path, source.checked(), source.text, source.encoding, stat.S_IMODE(os.stat(absolute).st_mode)
    )


def apply(names: PathResolver, edits: Sequence[Edit]) -> None:
    """Writes the edits in order. List a file that gains text before the one that loses it."""
    edits = [edit for edit in edits if edit.changes]
    for edit in edits:
        _ensure_unchanged(names, edit)
    for edit in edits:
        try:
            _replace(names, edit)
        except OSError as error:
            raise InputError(
                f"{edit.path}: cannot be written ({error.strerror}); nothing is lost, run it again"
            ) from None


def _ensure_unchanged(names: PathResolver, edit: Edit) -> None:
    if begin(names, edit.path).before != edit.before:
        raise InputError(f"{edit.path}: changed while this command ran; nothing is lost, run it again")


def _replace(names: PathResolver, edit: Edit) -> None:
    path = names.absolute(edit.path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    os.umask(umask := os.umask(0))
    handle, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".context-hooks-")
    try:
        with open(handle, "wb") as file:
            file.write(edit.after.encode(edit.encoding))
            file.flush()
            os.fsync(file.fileno())
        os.chmod(draft, 0o666 & ~umask if edit.mode is None else edit.mode)
        _ensure_unchanged(names, edit)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)
