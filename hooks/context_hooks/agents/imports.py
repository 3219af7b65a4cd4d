"""`@path` imports: why one is not followed, and the plain syntax that Gemini and Copilot share."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from context_hooks.agents.loader import Loader
from context_hooks.base.findings import Finding
from context_hooks.base.text import clip
from context_hooks.markdown import inline
from context_hooks.snapshot.paths import is_outside, parent
from context_hooks.snapshot.view import Snapshot

_LONGEST_PATH = 1024
_DOCUMENT = r"(?i)^\.\.?/.*\w|[\w*]\.(?:md|mdx|mdc|markdown|txt|rst|json|ya?ml|toml)$"


def dead(importer: str, line: int, target: str, reason: str, advice: str) -> Finding:
    """The finding for an import that will not be followed."""
    return Finding("dead-import", importer, line, f"@{clip(target)} will not load: {reason}", advice)


def not_found(snapshot: Snapshot, importer: str, line: int, target: str) -> Iterator[Finding]:
    """Explains an import that leads to no file, unless it is a mention such as @alice or @types/node."""
    path = snapshot.names.join(parent(importer), target)
    glued = re.match(r".*?\.[A-Za-z0-9]{1,8}(?=[^A-Za-z0-9/.]|\.$)", target)
    if glued and snapshot.file(snapshot.names.join(parent(importer), glued[0])):
        reason = f"{target[glued.end() :]!r} is read as part of the name"
        yield dead(importer, line, target, reason, f"put a space after {glued[0]}")
    elif not re.search(_DOCUMENT, target):
        return
    elif is_outside(path) and not is_outside(importer):
        yield dead(importer, line, target, "it lies outside the project", "move the file into the repository")
    elif snapshot.in_submodule(path):
        yield dead(
            importer, line, target, "it is in a submodule, which may be absent", "count it with --local"
        )
    elif snapshot.resolve(path) is not None or "*" in target:
        yield dead(importer, line, target, "folders and globs are not imported", "import each file by name")
    elif parent(importer) and snapshot.file(target):
        right = snapshot.names.relative(target, parent(importer))
        yield dead(importer, line, target, "the path is taken from the importing file", f"write @{right}")
    else:
        yield dead(
            importer, line, target, f"there is no {clip(path)}", "correct the path, or add the file to git"
        )


def needs_dot(importer: str, line: int, target: str) -> Finding:
    return dead(importer, line, target, f"a path cannot start with {target[0]!r}", f"write @./{target}")


def too_deep(importer: str, line: int, target: str, depth: int) -> Finding:
    reason = f"imports stop after {depth} levels"
    return dead(importer, line, target, reason, "import it from a file nearer the top")


@lru_cache(maxsize=256)
def plain_imports(text: str) -> list[tuple[int, str]]:
    """Each `@` word outside backticks, with its line."""
    if "@" not in text:
        return []
    lines = inline.without(text, inline.code_spans(text), "`").split("\n")
    return [
        (number, target)
        for number, line in enumerate(lines, 1)
        for target in re.findall(r"(?<![^ \t\r])@([^ \t\r]+)", line)
        if len(target) < _LONGEST_PATH
    ]


def follow(loader: Loader, path: str, via: str, *, depth: int, repeats: bool, first: str) -> None:
    """Loads a file and its imports, depth first. `first` is the pattern of a path's first character."""
    snapshot = loader.snapshot
    top = loader.read_once(path)
    pending = [(top, via, tuple[str, ...]())] if top else []
    while pending:
        source, via, chain = pending.pop()
        loader.add(source, via, importer=chain[-1] if chain else "")
        chain = (*chain, source.path)
        imported = []
        for (line, target), times in Counter(plain_imports(source.text)).items():
            real = snapshot.file(snapshot.names.join(parent(source.path), target))
            if real is None or (is_outside(real) and not is_outside(chain[0])):
                loader.findings += not_found(snapshot, source.path, line, target)
            elif not re.match(first, target):
                loader.findings.append(needs_dot(source.path, line, target))
            elif len(chain) > depth:
                loader.findings.append(too_deep(source.path, line, target, depth))
            elif real not in chain and (found := loader.read_once(real) or (repeats and snapshot.read(real))):
                imported += [(found, f"{source.path}:{line}", chain)] * (times if repeats else 1)
        pending += reversed(imported)
