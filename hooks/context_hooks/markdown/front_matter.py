"""Front matter, read as leniently as the agents read it."""

import json
import re
from functools import lru_cache
from typing import Any

from context_hooks.base import yaml_nodes
from context_hooks.base.errors import MAX_NESTING, MAX_YAML_CHARS
from context_hooks.base.text import BOM, split_lines
from context_hooks.base.yaml_nodes import Node, YamlError

FIELD = r"([^\s:#\-\[{\"'][^:]*):(?:\s+(.*))?$"
_SIMPLE_LINE = r"( *)(?:(\w[\w.-]*):|-)(?: +(.+))?"
_QUOTED = r"""'[^']*'|"[^"\\]*\""""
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
    """Reads maps and lists of one-line values without the slow YAML parser. Returns None for all else."""
    fields: dict[str, Node] = {}
    unclosed: list[tuple[float, Any]] = [(0, fields)]  # The maps and lists, each with its indentation.
    open_key = None  # The last key, if it has no value on its own line.
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        found = re.fullmatch(_SIMPLE_LINE, line)
        node = _value(found[3] or "", number) if found else None
        if not found or not node or len(unclosed) == MAX_NESTING:
            return None
        key, depth = found[2], float(len(found[1]))
        if not key:
            depth += 0.5  # A list may stand at the indentation of the key that it is under.
        if open_key and depth > unclosed[-1][0]:
            parent = unclosed[-1][1]
            parent[open_key] = parent[open_key]._replace(value={} if key else [])
            unclosed.append((depth, parent[open_key].value))
        while depth < unclosed[-1][0]:
            unclosed.pop()
        held = unclosed[-1][1]
        if depth != unclosed[-1][0] or (key and key in held):
            return None
        if key:
            held[key] = node
        else:
            held.append(node)
        open_key = None if found[3] else key
    return fields


def _value(text: str, line: int) -> Node | None:
    """Plain or quoted text, or a list of plain words in brackets. None for what needs the parser."""
    if re.fullmatch(_QUOTED, text):
        return Node(text[1:-1], line)
    if re.fullmatch(r"\[\w[\w ./+-]*(?:, *\w[\w ./+-]*)*\]", text):
        return Node([Node(yaml_nodes.scalar(word.strip()), line) for word in text[1:-1].split(",")], line)
    return None if re.search(_NEEDS_YAML, text) else Node(yaml_nodes.scalar(text), line)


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
