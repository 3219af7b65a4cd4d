"""How Claude Code reads one file: what it strips, and which `@path` it takes for an import."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from context_hooks.agents.imports import Flaw, needs_dot
from context_hooks.base.text import BOM, JS_SPACE
from context_hooks.markdown import inline, parser
from context_hooks.snapshot.paths import name_of

_IMPORT = r"(?:^|(?<=\s)|(?P<opener>(?<=[(\"'])))@(?P<target>(?:[^\s\\]|\\ ){1,1024}+)(?![^\s\\])"
_PUNCTUATION = ".,;:!?)]}"
_NEEDS_SPACE = ("@ must follow a space", "put a space before the @")
_UNDER_A_TAG = ("it is in an HTML block", "put a blank line between the tag and the import")
_TEXT_KINDS = (
    "md txt text rst adoc org tex json yaml yml toml ini cfg conf env csv xml html htm css scss"
    " lock log diff patch js mjs cjs jsx ts tsx py pyi go rs rb java kt swift c h cpp hpp cs php"
    " sh bash ps1 sql graphql proto vue svelte"
)


class Stripped(NamedTuple):
    text: str
    lines: Sequence[int]
    """For each of its lines, the line of the file."""


class Import(NamedTuple):
    line: int
    target: str
    flaw: Flaw | None
    """Why it is no import although it looks like one, and what to do."""


def _body(text: str) -> tuple[str, int]:
    """The text after front matter, and the lines dropped. It ends at the first `---`, even mid-line."""
    opening = re.match(r"\ufeff?---[^\S\n]*\n", text)
    close = text.find("---", opening.end()) if opening else -1
    if close < 0:
        return text, 0
    body = text[close + 3 :].lstrip(JS_SPACE)
    return body, text.count("\n", 0, len(text) - len(body))


def trim(text: str, lines: Sequence[int] | None = None) -> Stripped:
    lines = lines or range(1, text.count("\n") + 2)
    skipped = text.count("\n", 0, len(text) - len(text.lstrip(JS_SPACE)))
    text = text.strip(JS_SPACE)
    return Stripped(text, lines[skipped : skipped + text.count("\n") + 1])


@lru_cache(maxsize=256)
def strip(text: str) -> Stripped:
    """The text that Claude Code sends: trimmed, without front matter and top-level block comments."""
    body, dropped = _body(text)
    numbers = range(dropped + 1, text.count("\n") + 2)
    if "<!--" not in body:
        return trim(body, numbers)
    lines = body.replace("\r\n", "\n").split("\n")
    kept: dict[int, str] = dict(zip(numbers, lines, strict=True))
    stripped_any = False
    for block in parser.blocks(body.replace(BOM, "x", 1)):
        source = "\n".join(lines[block.first - 1 : block.last])
        if block.kind != "html" or not source.lstrip().startswith("<!--") or "-->" not in source:
            continue
        stripped_any = True
        for number in range(block.first, block.last + 1):
            del kept[dropped + number]
        if (rest := inline.without_comments(source).replace("\n", "")).strip():
            kept[dropped + block.last] = rest
            continue
        following = dropped + block.last + 1
        while kept.get(following) == "":
            del kept[following]
            following += 1
    if not stripped_any:
        return trim(body, numbers)
    return trim("\n".join(kept[number] for number in sorted(kept)), sorted(kept))


@lru_cache(maxsize=256)
def imports(text: str) -> list[Import]:
    if "@" not in text:
        return []
    body, dropped = _body(text)
    # Claude Code's parser allows an underscore in the name of a tag, and CommonMark does not.
    body = re.sub(r"(?m)^ {0,3}</?\w[\w-]*", lambda tag: tag[0].replace("_", "-"), body.removeprefix(BOM))
    found = []
    for run in [*parser.runs(body), *_html_lines(body)]:
        # In a list item, Claude Code also searches the raw text, so backticks protect less.
        if run.kind not in ("text", "block") and not run.listed:
            continue
        for match in re.finditer(_IMPORT, run.source):
            is_glued = match["opener"] is not None
            target = match["target"].partition("#")[0].replace("\\ ", " ")
            bare = target.rstrip(_PUNCTUATION + "\"'" if is_glued else _PUNCTUATION)
            if bare.endswith(".md"):
                target = bare
            if target and (run.kind == "text" or not is_glued):
                cause = _UNDER_A_TAG if run.kind == "block" else None
                found.append(Import(dropped + run.line, target, _NEEDS_SPACE if is_glued else cause))
    return list(dict.fromkeys(found))


def _html_lines(body: str) -> Iterator[parser.Run]:
    """The lines of HTML blocks, without comments and preformatted text."""
    if not re.search(r"(?m)^ {0,3}<[^!]", body):
        return
    lines = body.split("\n")
    for block in parser.blocks(body):
        if block.kind == "html" and not re.match(r"\s*<(?:!|pre\b)", lines[block.first - 1]):
            for number in range(block.first, block.last + 1):
                if "<!--" not in lines[number - 1]:
                    yield parser.Run("block", lines[number - 1], number, False)


def flaw(target: str) -> Flaw | None:
    """Why the import of a file that exists is not followed, and what to do."""
    stem, _, kind = name_of(target.rstrip("/")).rpartition(".")
    if not re.match(r"~/|[/A-Za-z0-9._-]", target):
        return needs_dot(target)
    if target[-1] in _PUNCTUATION:
        return "punctuation is dropped only after .md", "put a space before the punctuation"
    if stem and kind.lower() not in _TEXT_KINDS.split():
        return f"Claude Code does not import .{kind} files", "rename it to .md, or link to it instead"
    return None
