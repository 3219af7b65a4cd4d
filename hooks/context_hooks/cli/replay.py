"""Repeats a check's last answer when nothing that it depended on has changed, before click loads.

The index is HEAD plus what is staged. So only the paths of the commits in between can differ,
and those whose staged entries differ. When in doubt, the check runs in full.
"""

import gc
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple, NoReturn
from zlib import crc32

from context_hooks.base import inputs
from context_hooks.base.cache import Cache, CacheFile
from context_hooks.base.errors import InputError
from context_hooks.output import console
from context_hooks.snapshot import lookups
from context_hooks.snapshot.git import GONE, Difference, Git
from context_hooks.snapshot.paths import MARKDOWN, down_to

_VARIABLES = r"CONTEXT_HOOKS_|GIT_|(?:HOME|USERPROFILE|PATH|PRE_COMMIT|NO_COLOR|TERM)$|.*_(?:HOME|DIR)$"
_PASSING = r"GIT_(?:AUTHOR|COMMITTER|EDITOR|INDEX_FILE|REFLOG)"
"""These differ from one commit to the next, and only their presence counts."""


class Run(NamedTuple):
    """What one run read, and what it answered."""

    head: str
    staged: list[Difference]
    lookups: list[Any]
    stamps: inputs.Stamps
    answers: list[tuple[tuple[str, ...], str | None]]
    printed: list[tuple[bool, str]]
    status: int


def run_or_repeat(check: Callable[[], object]) -> None:
    """Exits as `check` does, or as it did the last time."""
    gc.set_threshold(100_000)  # Imports make few cycles.
    git = position = None
    if not any(word.startswith(("--base", "--rev", "--help", "--version")) for word in sys.argv[1:]):
        with suppress(InputError, OSError):
            git = Git.find(os.getcwd())
            position = git and git.head_and_staged()
    if not git or not position:
        check()
        return
    memory = _memory(git)
    last = None
    with suppress(InputError):
        if (stored := memory.get("run")) and _still_holds(git, Run(*stored), *position):
            last = Run(*stored)
    if last:
        _repeat(last)
    inputs.answers.clear()
    lookups.collected = []
    try:
        check()
    except SystemExit as ending:
        if ending.code in (0, 1) and console.printed and not inputs.doubts:
            answers = list(inputs.answers.items())
            memory.put(
                "run",
                Run(*position, _all_lookups(), inputs.stamps, answers, console.printed, int(ending.code)),
            )
            memory.save()
        raise


def _repeat(last: Run) -> NoReturn:
    console.prepare()
    try:
        console.print_again(last.printed)
    except InputError as error:
        console.print_error(f"{os.path.basename(sys.argv[0])}: {error}")
        sys.exit(2)
    gc.freeze()  # Spares the collection at exit.
    sys.exit(last.status)


def _memory(git: Git) -> CacheFile:
    """The file for this command. Its checksum covers the build, and all else that must be equal."""
    command = repr([sys.argv, os.getcwd(), "GIT_INDEX_FILE" in os.environ, "PRE_COMMIT" in os.environ])
    variables = [
        (name, value)
        for name, value in sorted(os.environ.items())
        if re.match(_VARIABLES, name) and not re.match(_PASSING, name)
    ]
    stream = sys.stdout and (sys.stdout.isatty(), sys.stdout.encoding)
    settings = repr([command, variables, stream, date.today(), git.root, git.shallow, sys.executable])
    return Cache(git.folder).file(f"run-{crc32(ascii(command).encode()):08x}", settings)


def _all_lookups() -> list[Any]:
    collected = lookups.collected or []
    return [
        list({path for each in collected for path in each.asked}),
        list({path for each in collected for path in each.absent}),
        list({path for each in collected for path in each.read}),
        list({search for each in collected for search in each.searched}),
    ]


def _still_holds(git: Git, last: Run, head: str, staged: list[Difference]) -> bool:
    looked = lookups.Lookups()
    looked.asked, looked.absent, looked.read = map(set, last.lookups[:3])
    looked.searched = {(folder, tuple(endings)) for folder, endings in last.lookups[3]}
    return (
        not any(_matters(looked, *difference) for difference in _differences(git, last, head, staged))
        and inputs.are_current(last.stamps)
        and all(git.ask(*arguments) == answer for arguments, answer in last.answers)
    )


def _differences(git: Git, last: Run, head: str, staged: list[Difference]) -> Iterator[Difference]:
    was_staged = {(path, before, after) for path, before, after in last.staged}
    yield from set(staged) - was_staged
    committed = git.between(last.head, head) if head != last.head else []
    is_forward = all(GONE not in each for each in committed) or git.descends(head, last.head)
    for path, before, after in committed:
        yield from [(path, before, after)] if is_forward else [(path, before, after), (path, after, before)]
    for path, before, after in was_staged.difference(staged, committed if is_forward else ()):
        yield from ((path, before, after), (path, after, before))


def _matters(looked: lookups.Lookups, path: str, before: str, after: str) -> bool:
    is_plain = all(entry == GONE or entry.startswith("100") for entry in (before, after))
    if not is_plain or path.endswith(MARKDOWN) or path in looked.read:
        return True
    if GONE not in (before, after):
        return False
    # A new file brings the folders that were absent, and a deleted one may take any with it.
    folders = looked.absent if before == GONE else looked.asked
    return not path.isascii() or looked.concerns(path) or not folders.isdisjoint(down_to(path.lower())[1:])
