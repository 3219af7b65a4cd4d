"""Starts git. It gets the environment untouched, since that says which index to read."""

from __future__ import annotations

import os
import re
import subprocess
from functools import cache

from context_hooks.base.errors import InputError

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
