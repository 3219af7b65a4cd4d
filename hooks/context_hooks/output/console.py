"""Writes to any terminal, pipe or code page without failing, and without obeying users' text."""

import codecs
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO, TypeVar

from context_hooks.base.text import printable

_T = TypeVar("_T")
_COLOURS = {"error": "\x1b[1;31m", "warning": "\x1b[33m"}
_STAND_INS = {
    "█": "#",
    "░": ".",
    "≈": "~",
    "…": "...",
    "─": "-",
    "╌": "-",
    "│": "|",
    "├": "|",
    "└": "`",
    "┤": "|",
}
_QUICK_SECONDS = 1.0


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(char) or ascii(char)[1:-1] for char in missing), error.end


codecs.register_error("context-hooks", _stand_in)


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None:
        return
    try:
        stream.write(text.encode(stream.encoding, "context-hooks").decode(stream.encoding))
        stream.flush()
    except BrokenPipeError:
        # The reader has left, as `head` does. The verdict still stands.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _inert(line: str) -> str:
    """GitHub's runner obeys a line that starts with `::`, however far it is indented."""
    return re.sub(r"^(\s*)::", r"\1\\::", printable(line))


def say(lines: Iterable[str]) -> None:
    text = "".join(f"{_inert(line)}\n" for line in lines)
    if (
        sys.stdout
        and sys.stdout.isatty()
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb"
    ):
        heads = r"(?m)(?<=\d: )(error|warning) [a-z-]+(?=: )"
        text = re.sub(heads, lambda head: f"{_COLOURS[head[1]]}{head[0]}\x1b[0m", text)
    _write(sys.stdout, text)


def complain(line: str) -> None:
    _write(sys.stderr, f"{_inert(line)}\n")


def command(lines: Iterable[str]) -> None:
    """CI commands, which the caller has escaped."""
    _write(sys.stdout, "".join(f"{line}\n" for line in lines))


def send(value: object) -> None:
    """JSON. Hangul stays readable where the stream can carry it."""
    utf8 = sys.stdout and sys.stdout.encoding.lower() == "utf-8"
    text = json.dumps(value, indent=2, ensure_ascii=not utf8)
    unsafe = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\\["
    _write(sys.stdout, re.sub(unsafe, lambda char: f"\\u{ord(char[0]):04x}", text) + "\n")


def progress(items: Sequence[_T], label: str) -> Iterator[_T]:
    """The items, with a bar on a terminal once they have taken a while."""
    import time

    started = drawn = time.monotonic()
    for done, item in enumerate(items):
        now = time.monotonic()
        if now - started > _QUICK_SECONDS and now - drawn > 0.1 and sys.stderr.isatty():
            drawn = now
            _write(sys.stderr, f"\r{label} {'█' * (30 * done // len(items)):░<30} {done:,}/{len(items):,}")
        yield item
    if drawn != started:
        _write(sys.stderr, "\r" + " " * (len(label) + 50) + "\r")
