"""Writes users' files so that no failure, at any point, loses text."""

import contextlib
import glob
import hashlib
import os
import stat
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.text import BOM, decode
from context_hooks.snapshot import disk
from context_hooks.snapshot.view import Snapshot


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

    @property
    def sha256(self) -> str:
        """The hash of the file's bytes as they were read."""
        return hashlib.sha256((self.before or "").encode(self.encoding)).hexdigest()


def begin(snapshot: Snapshot, path: str) -> Edit:
    """Reads the file on disk that a path leads to, as an edit that changes nothing yet."""
    names = snapshot.names
    absolute = os.path.realpath(names.absolute(path))
    name = names.name(absolute)
    if not os.path.lexists(absolute):
        if snapshot.git and name in snapshot.git.index:
            raise InputError(
                f"{name}: git tracks it, but it is not on disk; restore it, or widen the sparse checkout"
            )
        return Edit(name, None, "")
    data = disk.read(absolute) if disk.kind(absolute) == disk.FileKind.FILE else None
    if not isinstance(data, bytes):
        raise InputError(f"{path}: " + ("is too large to edit" if data else "is not a file"))
    source = decode(name, data)
    if source.checked().encode(source.encoding) != data:  # Python writes a BOM little-endian.
        source = source._replace(text=BOM + source.text, encoding=f"{source.encoding}-be")
    return Edit(name, source.text, source.text, source.encoding, stat.S_IMODE(os.stat(absolute).st_mode))


def apply(snapshot: Snapshot, edits: Sequence[Edit]) -> None:
    """Writes the edits in order. List a file that gains text before the one that loses it."""
    edits = [edit for edit in edits if edit.changes]
    for edit in edits:
        _ensure_unchanged(snapshot, edit)
        if edit.before is not None and os.stat(snapshot.names.absolute(edit.path)).st_nlink > 1:
            raise InputError(f"{edit.path}: is a hard link, which a write would part; make it a symlink")
    for edit in edits:
        try:
            _replace(snapshot, edit)
        except OSError as error:
            raise InputError(
                f"{edit.path}: cannot be written ({error.strerror}); nothing is lost, run it again"
            ) from None


def _ensure_unchanged(snapshot: Snapshot, edit: Edit) -> None:
    if begin(snapshot, edit.path).before != edit.before:
        raise InputError(f"{edit.path}: changed while this command ran; nothing is lost, run it again")


def _replace(snapshot: Snapshot, edit: Edit) -> None:
    path = snapshot.names.absolute(edit.path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    os.umask(umask := os.umask(0))
    folder = os.path.dirname(path)
    for left_behind in glob.glob(".context-hooks-*.draft", root_dir=folder):  # By a run that was killed.
        with contextlib.suppress(OSError):
            os.remove(os.path.join(folder, left_behind))
    handle, draft = tempfile.mkstemp(dir=folder, prefix=".context-hooks-", suffix=".draft")
    try:
        with open(handle, "wb") as file:
            file.write(edit.after.encode(edit.encoding))
            file.flush()
            os.fsync(file.fileno())
        os.chmod(draft, 0o666 & ~umask if edit.mode is None else edit.mode)
        _ensure_unchanged(snapshot, edit)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)
