"""Front matter, read as leniently as the agents read it."""

import json
import re
from functools import lru_cache

from context_hooks.base import yaml_nodes
from context_hooks.base.errors import MAX_YAML_CHARS
from context_hooks.base.text import BOM, split_lines
from context_hooks.base.yaml_nodes import Node, YamlError

FIELD = r"([^\s:#\-\[{\"'][^:]*):(?:\s+(.*))?$"
_SIMPLE_LINE = r"""(?P<indent> *)(?:(?P<key>\w[\w.-]*):|-)(?: +(?:"(?P<quoted>[^"\\]*)"|(?P<plain>\S.*)))?"""
_NEEDS_YAML = r"""^[\[\]{}"'|>&*!%@`#,?-]|: |\s#|:$|[\x00-\x1f\x7f-\x9f]"""


def length(lines: list[str]) -> int:
    """How many of the first lines are front matter, with its fences. Markdown between two rules is not."""
    if not lines or lines[0].removeprefix(BOM).rstrip() != "---":
        return 0
    end = next((n for n, line in enumerate(lines[1:], 2) if line.rstrip() in ("---", "...")), 0)
    inner = [line for line in lines[1 : max(end - 1, 0)] if line.strip() and not line.startswith("#")]
    has_key = any(re.match(r"\s*[^\s:|-][^:]*:", line) for line in inner)
    return end if not inner or (has_key and not any(line.startswith("|") for line in inner)) else 0


def _simple(lines: list[str]) -> dict[str, Node] | None:
    """Reads fields that are plain text, or one list or map of it, without the slow YAML parser.

    Returns None for front matter that needs the parser.
    """
    fields: dict[str, Node] = {}
    open_key = None  # The last key, if it has no value on its own line.
    indent = None  # The indentation of the lines under that key.
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        found = re.fullmatch(_SIMPLE_LINE, line)
        if not found or re.search(_NEEDS_YAML, found["plain"] or ""):
            return None
        key, quoted = found["key"], found["quoted"]
        node = Node(yaml_nodes.scalar(found["plain"] or "") if quoted is None else quoted, number)
        if key and not found["indent"]:
            if key in fields:
                return None
            fields[key] = node
            open_key = key if line == f"{key}:" else None
            indent = None
        elif open_key and indent in (None, found["indent"]) and (grown := _nest(fields[open_key], key, node)):
            fields[open_key], indent = grown, found["indent"]
        else:
            return None
    return fields


def _nest(field: Node, key: str | None, node: Node) -> Node | None:
    """A field with one more list item, or one more key. None if that is not plainly valid."""
    if node.value is None:
        return None
    held = field.value or ({} if key else [])
    if key and isinstance(held, dict) and key not in held:
        return field._replace(value=held | {key: node})
    if not key and isinstance(held, list):
        return field._replace(value=[*held, node])
    return None


def parse(text: str) -> dict[str, Node]:
    """The fields of a file, with their lines in it. Raises YamlError for front matter that no agent reads."""
    if not text.removeprefix(BOM).startswith("---"):
        return {}
    lines = split_lines(text[: 2 * MAX_YAML_CHARS])
    # The opening fence stays as a blank line, so that line numbers are the file's.
    lines = ["", *(line.rstrip() for line in lines[1 : max(length(lines) - 1, 0)])]
    if (simple := _simple(lines)) is not None:
        return simple
    try:
        value = yaml_nodes.load("\n".join(lines)).value
    except YamlError:
        # Claude Code quotes top-level values and tries again, so `paths: **/*.ts` works.
        for number, found in enumerate([re.match(FIELD, line) for line in lines], 1):
            if found and found[2] and found[2][0] not in "\"'|>" and re.search(_NEEDS_YAML, found[2]):
                lines[number - 1] = f"{found[1]}: {json.dumps(found[2], ensure_ascii=False)}"
        value = yaml_nodes.load("\n".join(lines)).value
    return value if isinstance(value, dict) else {}


@lru_cache(maxsize=4096)
def values(text: str) -> dict[str, object]:
    """The fields of a file as plain values. Broken front matter has no fields."""
    try:
        return {key: node.plain() for key, node in parse(text).items()}
    except YamlError:
        return {}
