"""A plan: which lines of one file are folded, archived or moved. This reads one from YAML or JSON."""

import re
from enum import StrEnum
from typing import Any, NamedTuple

from context_hooks.base import yaml_nodes
from context_hooks.base.errors import InputError
from context_hooks.base.text import BOM, Span
from context_hooks.base.yaml_nodes import Node, YamlError
from context_hooks.config.validators import TEXT, Shape, number, record

VERSION = 1


class Action(StrEnum):
    FOLD = "fold"
    ARCHIVE = "archive"
    MOVE = "move"


class Step(NamedTuple):
    action: Action
    spans: tuple[Span, ...]
    text: str = ""
    """The principle or the summary."""
    to: str = ""
    into: int = 0
    """The line of the clause that takes the dates of a fold."""
    leaves_line: bool = True
    """False where the text needs no pointer: it keeps loading, or the file links to the archive already."""


class Plan(NamedTuple):
    file: str
    sha256: str
    steps: tuple[Step, ...]


def read_plan(name: str, text: str) -> Plan:
    """Parses a plan. `name` is its file, for messages."""
    # The list of entries in the comments may be longer than the YAML that we are willing to parse.
    text = re.sub(r"(?m)^#.*", "", text.removeprefix(BOM))
    try:
        root = yaml_nodes.load(text)
        version = root.value.get("version") if isinstance(root.value, dict) else None
        if version and version.value != VERSION:
            raise YamlError(version.line, f"has format version {version.value}, and only {VERSION} is known")
        fields = _PLAN.read(root, "")
        if missing := [key for key in ("version", "file", "sha256", "steps") if key not in fields]:
            raise YamlError(1, f"has no `{missing[0]}`; start from what `context-hooks plan FILE` prints")
    except YamlError as error:
        raise InputError(f"{name}:{error.line}: {error}") from None
    return Plan(fields["file"], fields["sha256"].lower(), fields["steps"])


def _read_spans(node: Node, key: str) -> tuple[Span, ...]:
    value = node.plain()
    pairs = value if isinstance(value, list) and all(isinstance(each, list) for each in value) else None
    if not pairs or not all(
        len(pair) == 2 and all(type(n) is int for n in pair) and 1 <= pair[0] <= pair[1] for pair in pairs
    ):
        raise YamlError(
            node.line, f"{key}: needs ranges of lines, each [first, last], as in [[5, 7], [12, 12]]"
        )
    return tuple((first, last) for first, last in pairs)


def _read_line(node: Node, key: str) -> str:
    return "" if node.value in (None, "") else " ".join(TEXT.read(node, key).split())


def _read_step(node: Node) -> Step:
    keys = node.value if isinstance(node.value, dict) else {}
    actions = [action for action in Action if action in keys]
    if len(actions) != 1:
        raise YamlError(node.line, "a step needs exactly one of `fold`, `archive` and `move`")
    (action,) = actions
    fields: dict[str, Any] = record({action: Shape(_read_spans, {})} | _OPTIONS[action]).read(node, "")
    text = fields.get("principle") or fields.get("summary") or ""
    if action == Action.FOLD and bool(text) == ("into" in fields):
        raise YamlError(node.line, "a fold needs either a `principle` or an `into`")
    if action == Action.MOVE and "to" not in fields:
        raise YamlError(node.line, "a move needs a `to`")
    return Step(
        action, fields[action], text, fields.get("to", ""), fields.get("into", 0), "into" not in fields
    )


def _read_steps(node: Node, key: str) -> tuple[Step, ...]:
    if not isinstance(node.value, list) or not node.value:
        raise YamlError(node.line, f"{key}: needs a list of at least one step")
    return tuple(map(_read_step, node.value))


_LINE = Shape(_read_line, {})
_OPTIONS = {
    Action.FOLD: {"principle": _LINE, "into": number(1)},
    Action.ARCHIVE: {"summary": _LINE},
    Action.MOVE: {"to": TEXT, "summary": _LINE},
}
_PLAN = record({"version": number(1), "file": TEXT, "sha256": TEXT, "steps": Shape(_read_steps, {})})
