"""The shape of a check, and of the summary that it gives beside its findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from context_hooks.base.findings import Finding
from context_hooks.project.context import Project

if TYPE_CHECKING:
    from context_hooks.project.budgets import BootSetUsage
    from context_hooks.trackers.verdicts import Item


class Summary(NamedTuple):
    """What a check measured, whether or not anything is wrong."""

    line: str
    notes: Sequence[str] = ()
    boot: Sequence[BootSetUsage] | None = None
    items: Sequence[Item] | None = None


class Check(NamedTuple):
    name: str
    """The hook's id, which is also its command."""
    purpose: str
    find: Callable[[Project], Iterable[Finding]]
    summarize: Callable[[Project, Sequence[Finding]], Summary]
    """Takes the findings that no waiver covers."""
    merge: Callable[[Project, Sequence[Finding]], list[Finding]] | None = None
    """Joins findings after waivers, so that the parts and the whole can each be waived."""
