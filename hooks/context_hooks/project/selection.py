"""Turns the names, globs and `exclude` patterns of the config into files."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from context_hooks.base.errors import InputError
from context_hooks.config import Config, Term
from context_hooks.snapshot.paths import is_outside
from context_hooks.snapshot.view import Snapshot

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class FileSelector:
    def __init__(self, snapshot: Snapshot, config: Config) -> None:
        self.snapshot, self.config = snapshot, config

    @cached_property
    def _excluded(self) -> GitIgnoreSpec:
        from pathspec import GitIgnoreSpec

        try:
            return GitIgnoreSpec.from_lines(self.config.exclude)
        except ValueError as error:
            raise InputError(f"{self.config.path}: exclude: {error}") from None

    def included(self, paths: list[str]) -> list[str]:
        """The paths that `exclude` leaves in."""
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
