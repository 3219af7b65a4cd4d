"""Claude Code's instruction files and rules, with their imports."""

import re
from collections.abc import Iterator

from context_hooks.agents import imports
from context_hooks.agents.boot_set import Cut
from context_hooks.agents.claude_code import syntax
from context_hooks.agents.loader import Loader, strings
from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.base.sizes import Gauge, format_limit
from context_hooks.base.text import Source, clip, split_lines, utf8_size
from context_hooks.base.yaml_nodes import YamlError
from context_hooks.markdown import front_matter
from context_hooks.snapshot import paths
from context_hooks.snapshot.paths import is_outside, is_within, parent

_OTHER_TOOLS_KEYS = ("globs", "glob", "applyto", "paths", "path")


class Instructions:
    """Loads instruction files with their imports. The first visit to a file wins."""

    def __init__(self, loader: Loader, excludes: list[str], is_home: bool) -> None:
        """With `is_home`, the repository is `~/.claude` itself."""
        self._is_home = is_home
        self._loader, self._snapshot = loader, loader.snapshot
        self._excludes = list(map(paths.matcher, excludes))

    def load(self, path: str, via: str, trusted: bool = False) -> bool:
        """Loads a file with its imports, and says whether that added anything.

        Only a `trusted` file may import from outside the starting folder.
        """
        before = len(self._loader.files)
        if source := self._open(path):
            self._add(source, via, "")
            self._follow(source, 0, trusted)
        return len(self._loader.files) > before

    def load_rules(self, folder: str, trusted: bool = False) -> None:
        loader = self._loader
        for path in self._snapshot.walk(folder):
            real = self._snapshot.file(path) or path
            if not path.endswith(".md"):
                loader.mark_not_loaded(path, "only rule files that end in .md load")
            elif is_outside(real) and not is_outside(folder):
                loader.mark_not_loaded(path, "a rule that links out of the repository does not load")
            elif not _is_lazy(self._snapshot.text(real)):
                if self.load(path, "rules", trusted):
                    loader.findings += _loads_by_mistake(real, self._snapshot.text(real))
            elif source := self._open(path):
                before = len(loader.files)
                self._follow(source, 0, trusted)
                loader.seen.discard(real)
                for file in loader.files[before:]:
                    if file.importer == real:
                        message = f"this rule loads on demand, but its import {file.path} loads every time"
                        line = int(file.via.rpartition(":")[2])
                        loader.findings.append(
                            Finding("always-loaded", real, line, message, "link to it instead")
                        )

    def _open(self, path: str) -> Source | None:
        real = self._snapshot.file(path)
        if real and self._excludes:
            absolute = {self._snapshot.names.absolute(name).replace("\\", "/") for name in (path, real)}
            if any(matches(name) for matches in self._excludes for name in absolute):
                self._loader.mark_not_loaded(real, "claudeMdExcludes names it")
                return None
        return self._loader.read_once(path)

    def _add(self, source: Source, via: str, importer: str) -> None:
        size = Gauge(source.unread or utf8_size(source.text), self._loader.caps["file_bytes"], "bytes")
        if size.over:
            rule = f"Claude Code skips a file of over {format_limit(size.limit)}, and tells nobody"
            cut = Cut(rule, (size,), ((1, max(len(split_lines(source.text)), 1)),), dropped=True)
            self._loader.add(source, via, None, importer, cut)
        else:
            self._loader.add(source, via, syntax.strip(source.text).text, importer)

    def _follow(self, source: Source, depth: int, trusted: bool) -> None:
        loader, snapshot, importer = self._loader, self._snapshot, source.path
        if len(source.text) > loader.caps["file_bytes"]:
            return
        for line, target, flaw in syntax.imports(source.text):
            is_own = self._is_home and target.startswith("~/.claude/")
            real = snapshot.file(
                snapshot.names.join(
                    *(("", target.removeprefix("~/.claude/")) if is_own else (parent(importer), target))
                )
            )
            if real is None and target.startswith("~/") and not is_own and not is_outside(importer):
                loader.findings.append(_personal_import(importer, line, target))
            elif real is None:
                loader.findings += () if flaw else imports.not_found(snapshot, importer, line, target)
            elif real in loader.seen:
                continue
            elif flaw := flaw or syntax.flaw(target):
                loader.findings.append(imports.dead(importer, line, target, *flaw))
            elif not trusted and not is_within(real, loader.start):
                loader.mark_not_loaded(
                    real, f"{importer} imports it from outside the starting folder, which needs approval"
                )
                if target.startswith("~/") and not is_outside(importer):
                    loader.findings.append(_personal_import(importer, line, target))
                elif is_within(importer, loader.start):
                    reason = (
                        f"it lies outside {loader.start or 'the project'}, so each user must approve it first"
                    )
                    loader.findings.append(
                        imports.dead(importer, line, target, reason, "move the file inside")
                    )
            elif depth >= min(loader.caps["import_depth"], 100):
                loader.findings.append(imports.too_deep(importer, line, target, depth))
            elif imported := self._open(real):
                self._add(imported, f"{importer}:{line}", importer)
                self._follow(imported, depth + 1, trusted)


def _personal_import(importer: str, line: int, target: str) -> Finding:
    message = f"@{clip(target)} is not counted: it loads only for a user who has it and approves the import"
    advice = "if everyone needs it, move it into the repository"
    return Finding("dead-import", importer, line, message, advice, level=Severity.NOTE)


def _is_lazy(text: str) -> bool:
    patterns = [
        part.strip() for path in strings(front_matter.values(text).get("paths")) for part in path.split(",")
    ]
    return any(pattern not in ("", "**") for pattern in patterns)


def _loads_by_mistake(path: str, text: str) -> Iterator[Finding]:
    """The finding, if any, for a rule file that loads at start although it was meant not to."""
    example = 'begin the file with `---`, `paths: ["src/**"]`, `---`'
    head = text[:4000]
    key = re.search(rf"(?im)^({'|'.join(_OTHER_TOOLS_KEYS)})\s*:", head)
    if not key or not re.search(r"(?m)^\ufeff?---", head[: key.start()]):
        return
    line = head.count("\n", 0, key.start()) + 1
    try:
        fields = front_matter.parse(text)
    except YamlError:
        cause = "its front matter is not valid YAML; a pattern that starts with * needs quotes"
    else:
        if "paths" in fields:
            cause = "its `paths` names no files, or all of them"
        elif key[1] in fields and front_matter.values(text).get("alwaysApply") is not True:
            cause = f"Claude Code reads `paths`, not `{key[1]}`"
        elif not fields and re.match(r"(?s)\ufeff?\s*(?:<!--.*?-->\s*)?---", head):
            cause = "its front matter does not start on line 1"
        else:
            return
    yield Finding("always-loaded", path, line, f"this rule loads in every session: {cause}", example)
