"""Finds the tool's own files: the config, the baseline and users' languages."""

from context_hooks.base.cache import Cache
from context_hooks.base.errors import InputError
from context_hooks.base.text import Source, decode
from context_hooks.config import FILE_NAME, Config
from context_hooks.snapshot.paths import is_outside
from context_hooks.snapshot.recorder import FileKind
from context_hooks.snapshot.view import Mode, Snapshot


def read_tool_file(files: Snapshot, path: str) -> Source | None:
    """Reads one of our own files from the snapshot, or from disk while it is untracked or under --rev.

    One that the next commit removes is gone.
    """
    path = files.names.join("", path)
    if (source := files.read(path)) and not files.commit:
        return source
    absolute = files.names.absolute(path)
    real = files.recorder.real(absolute)
    links_out = files.recorder.kind(absolute) == FileKind.LINK and is_outside(files.names.name(real))
    if files.recorder.kind(real) != FileKind.FILE or (links_out and not files.local):
        return source
    if files.mode == Mode.INDEX and files.git and files.git.is_removed(path):
        return None
    try:
        data = files.recorder.read(real)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    return decode(path, data) if isinstance(data, bytes) else Source(path, "", "is too large to read", data)


def config_source(files: Snapshot, given: str | None) -> Source | None:
    path = files.names.typed(given) if given else FILE_NAME
    source = read_tool_file(files, path)
    if source is None and given:
        raise InputError(f"{given}: no such config file")
    if source is None and files.kind(path):
        raise InputError(f"{path}: is not a file inside the repository")
    if source is None and read_tool_file(files, ".context-hooks.yml"):
        raise InputError(f".context-hooks.yml: is not read; rename it to {FILE_NAME}")
    return source


def read_config(source: Source | None, store: Cache) -> Config:
    if source is None:
        return Config()
    from context_hooks.config import keys

    return keys.read_config(source.path, source.checked(), store)
