"""Everything that a check may look at: the files, the config and today's date."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from context_hooks import snapshot
from context_hooks.base.cache import Cache
from context_hooks.base.errors import InputError
from context_hooks.base.findings import Finding
from context_hooks.base.text import split_lines
from context_hooks.config import Config, Declared, Term
from context_hooks.config.files import config_source, own_file, read_config
from context_hooks.markdown import front_matter
from context_hooks.project.shell import Shell
from context_hooks.snapshot import Snapshot
from context_hooks.snapshot.changes import Change, change
from context_hooks.snapshot.paths import is_outside

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from context_hooks.agents.boot_set import BootSet
    from context_hooks.dates.grammar import Grammar
    from context_hooks.languages import Vocabulary
    from context_hooks.tokens import Counter


class Request(NamedTuple):
    """What the command line asks for."""

    paths: Sequence[str] = ()
    worktree: bool = False
    rev: str | None = None
    local: bool = False
    config: str | None = None
    today: date | None = None
    exact_tokens: bool = False
    overrides: Mapping[str, Any] = {}
    """Fields of `Config`."""
    flags: Sequence[str] = ()
    """The same, as they were typed, for the commands that messages suggest."""


class Project:
    def __init__(
        self, files: Snapshot, settings: Config, request: Request, paths: Sequence[str], store: Cache
    ) -> None:
        self.snapshot, self.config, self.request, self.cache = files, settings, request, store
        self.paths = list(paths)
        """The files named on the command line."""
        self.today = request.today or (files.commit.day if files.commit else date.today())
        self.shell = Shell(files.names, request.flags)

    @classmethod
    def open(cls, request: Request) -> Project:
        named_on_disk = bool(request.paths) and not snapshot.committing()
        files = snapshot.take(request.worktree or named_on_disk, request.rev, request.local)
        store = Cache(files.git.folder if files.git else None)
        settings = read_config(config_source(files, request.config), store)._replace(**request.overrides)
        files.local = request.local or settings.local
        typed = [files.names.typed(path) for path in request.paths]
        files = snapshot.admit(files, typed)
        return cls(files, settings, request, snapshot.named(files, typed), store)

    def seeing(self, files: Snapshot, settings: Config | None = None) -> Project:
        """The same run over another version of the files."""
        paths = [path for path in self.paths if files.file(path)]
        other = Project(files, settings or self.config, self.request, paths, self.cache)
        other.today = self.today
        return other

    # Which files

    @cached_property
    def _excluded(self) -> GitIgnoreSpec:
        from pathspec import GitIgnoreSpec

        try:
            return GitIgnoreSpec.from_lines(self.config.exclude)
        except ValueError as error:
            raise InputError(f"{self.config.path}: exclude: {error}") from None

    def included(self, paths: list[str]) -> list[str]:
        if not self.config.exclude:
            return paths
        return [path for path in paths if is_outside(path) or not self._excluded.match_file(path)]

    def matching(self, terms: Iterable[Term]) -> list[str]:
        """The real files that configured names and globs stand for. `exclude` thins out globs only."""
        found = []
        for term in terms:
            paths = self.snapshot.glob(term.text)
            found += paths if paths == [term.text] else self.included(paths)
        return self.snapshot.real_files(found)

    def missing(self, terms: Iterable[Term]) -> list[Finding]:
        """A configured file that is gone must not make a check pass."""
        findings = []
        for term in () if self.paths else terms:
            unseen = is_outside(self.snapshot.names.join("", term.text)) and not self.snapshot.local
            if not unseen and not self.snapshot.glob(term.text):
                advice = "correct the name here, or add the file to git"
                message = f"{term.text} matches no file"
                findings.append(Finding("missing-file", self.config.path, term.line, message, advice))
        return findings

    @cached_property
    def configured(self) -> dict[str, dict[str, Any]]:
        """What `files` in the config says, by file."""
        fields: dict[str, dict[str, Any]] = {}
        for term, given in self.config.files.items():
            for path in self.matching([term]):
                fields.setdefault(path, {}).update(given)
        return fields

    def declared(self, path: str) -> Declared:
        """What a file's front matter says about it, with the config on top."""
        text = self.snapshot.text(path)
        lines = split_lines(text) if text.startswith(("---", "\ufeff---")) else []
        own: dict[str, Any] = {}
        if any(
            line.lstrip("\"'{ ").startswith(Declared._fields) for line in lines[: front_matter.length(lines)]
        ):
            from context_hooks.config.keys import read_declared

            own = read_declared(path, text)
        return Declared(**own | self.configured.get(path, {}))

    @cached_property
    def detected_sets(self) -> list[BootSet]:
        from context_hooks.project.boot_sets import boot_sets

        return boot_sets(self)

    @cached_property
    def boot_sets(self) -> list[BootSet]:
        from context_hooks.project.boot_sets import custom_set

        return [custom_set(self.snapshot, self.paths, "argument")] if self.paths else self.detected_sets

    @cached_property
    def change(self) -> Change | None:
        return change(self.snapshot)

    # What is slow to load, and so loaded on first use

    @cached_property
    def tokens(self) -> Counter:
        from context_hooks.tokens import Counter

        settings = self.config
        sizes = [settings.total, settings.per_file, settings.max_size]
        sizes += [scenario.total for scenario in settings.scenarios]
        sizes += [size for path in self.configured for size in self.declared(path).limit]
        needed = self.request.exact_tokens or any(size and size.unit in ("tokens", "%") for size in sizes)
        vocabulary = settings.vocabulary and self.snapshot.names.absolute(settings.vocabulary)
        return Counter(settings.encoding, vocabulary, needed, self.cache)

    @cached_property
    def own_languages(self) -> dict[str, str]:
        sources = {term: own_file(self.snapshot, term.text) for term in self.config.languages}
        for term, source in sources.items():
            if source is None:
                raise InputError(f"{self.config.path}:{term.line}: languages: there is no {term.text}")
        return {source.path: source.checked() for source in sources.values() if source}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        from context_hooks import languages

        shelf = self.cache.shelf("vocabulary", str(self.own_languages))
        return dict(shelf.memo("all", lambda: languages.load(self.own_languages)))

    @cached_property
    def grammar(self) -> Grammar:
        from context_hooks.dates.grammar import Grammar

        return Grammar(self.vocabulary["dates"])
