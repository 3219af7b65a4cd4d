"""All that a report shows, gathered once for the terminal, JSON and the page."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from context_hooks.base.findings import Result
from context_hooks.cli import runner
from context_hooks.project import guarded_files
from context_hooks.project.boot_sets import boot_sets
from context_hooks.project.budgets import Weighed, weigh
from context_hooks.project.context import Project
from context_hooks.reports.savings import Saving, savings


class Survey(NamedTuple):
    project: Project
    sets: Sequence[Weighed]
    """One for each agent, started in the working folder."""
    results: Sequence[Result]
    savings: Sequence[Saving]
    problems: Sequence[str]
    """What kept a check from running."""


def survey(project: Project, checks: Sequence[runner.Check]) -> Survey:
    here = project.snapshot.names.name(os.path.realpath(os.getcwd()))
    sets = [weigh(project, boot) for boot in boot_sets(project, here)]
    memories = guarded_files.sure_memory_files(project)
    found = savings(project, [*(file.path for weighed in sets for file in weighed.boot.files), *memories])
    results, problems = runner.attempt(checks, project)
    return Survey(project, sets, results, found, problems)
