"""Starts git. It gets the environment untouched, since that says which index to read."""

from __future__ import annotations

import atexit
import contextlib
import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import IO

from context_hooks.base.errors import MAX_FILE_BYTES, InputError

OLDEST = (2, 25)


def start_git(folder: str, *arguments: str, stderr: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(["git", *arguments], cwd=folder, stdin=pipe, stdout=pipe, stderr=stderr)
    except OSError as error:
        raise InputError(f"git: cannot run it ({error.strerror}); install git or add it to PATH") from None


def output_of(process: subprocess.Popen[bytes]) -> str:
    output, complaint = process.communicate()
    if process.returncode:
        lines = os.fsdecode(complaint).strip().splitlines() or [f"exit status {process.returncode}"]
        raise InputError(f"git: {lines[0].removeprefix('fatal: ')}")
    return os.fsdecode(output)


@cache
def locate(start: str) -> tuple[str, str, bool] | None:
    """The root, the common folder, and whether the clone is shallow. The two questions run side by side."""
    asking = start_git(start, "rev-parse", "--show-toplevel", "--git-common-dir", "--is-shallow-repository")
    with asking:
        version = re.search(r"(\d+)\.(\d+)", output_of(start_git(start, "--version")))
        if version and (int(version[1]), int(version[2])) < OLDEST:
            raise InputError(
                f"git: version {version[0]} is too old; {OLDEST[0]}.{OLDEST[1]} or newer is needed"
            )
        try:
            root, folder, shallow = output_of(asking).rsplit("\n", 3)[:3]
        except InputError:
            above = [start[:end] for end in range(len(start) + 1) if start[end : end + 1] in ("", os.sep)]
            if "GIT_DIR" in os.environ or any(os.path.isfile(f"{path}/.git/HEAD") for path in above):
                raise
            return None
    return root, os.path.realpath(os.path.join(start, folder)), shallow == "true"


_FEW = 50  # Requests that fit any platform's pipe, so that writing them cannot block.


class BlobReader:
    def __init__(self, root: str) -> None:
        self.root = root

    @cached_property
    def _reader(self) -> tuple[IO[bytes], IO[bytes]]:
        process = start_git(self.root, "cat-file", "--batch", stderr=subprocess.DEVNULL)
        assert process.stdin
        assert process.stdout
        atexit.register(_close, process)
        return process.stdin, process.stdout

    def read(self, ids: Sequence[str]) -> Iterator[bytes | int | None]:
        """Each blob's bytes; only the size of one that is over the limit; None for one that git lacks."""
        asked = "".join(f"{blob}\n" for blob in ids).encode()
        if len(ids) > _FEW:
            yield from self._stream(asked, len(ids))
        elif ids:
            requests, replies = self._reader
            requests.write(asked)
            requests.flush()
            # All are taken before any is handed out, since the caller may ask for more.
            yield from [_reply(replies) for _ in ids]

    def _stream(self, asked: bytes, number: int) -> Iterator[bytes | int | None]:
        """Reads blobs through a process of its own, which unpacks ahead while the caller works."""
        with start_git(self.root, "cat-file", "--batch", "--buffer", stderr=subprocess.DEVNULL) as process:
            assert process.stdin
            assert process.stdout
            _widen(process.stdout)
            threading.Thread(target=_feed, args=(process.stdin, asked), daemon=True).start()
            for _ in range(number):
                yield _reply(process.stdout)


def _widen(pipe: IO[bytes]) -> None:
    """Lets git run a megabyte ahead, where the platform allows it."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1024 * 1024)


def _feed(stream: IO[bytes], data: bytes) -> None:
    with contextlib.suppress(OSError, ValueError), stream:
        stream.write(data)


def _reply(stream: IO[bytes]) -> bytes | int | None:
    header = stream.readline().split()
    if len(header) != 3:
        return None
    size = int(header[2])
    if size <= MAX_FILE_BYTES:
        return stream.read(size + 1)[:-1]
    for start in range(0, size + 1, MAX_FILE_BYTES):
        stream.read(min(MAX_FILE_BYTES, size + 1 - start))
    return size


def _close(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        process.communicate()
