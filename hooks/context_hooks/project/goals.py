"""The limits that bear on one file, each with the size at which the file is healthy."""

import math
from typing import NamedTuple

from context_hooks.base.sizes import Gauge
from context_hooks.project import guarded_files
from context_hooks.project.budgets import boot_set_usages, largest
from context_hooks.project.context import Project


class Goal(NamedTuple):
    name: str
    gauge: Gauge
    target: int
    """The most that the gauge may show without a warning."""

    @property
    def excess(self) -> int:
        return max(self.gauge.used - self.target, 0)


def cap_goals(project: Project, path: str) -> list[Goal]:
    """The goals that come from an agent's cut of the file, and from its declared limits."""
    goals = []
    for limit in (each for each in guarded_files.file_limits(project) if each.path == path):
        for gauge in limit.cut.gauges:
            target = _below_warning(project, gauge)
            if gauge.unit == "lines" and limit.cut.goal_lines:
                target = min(target, limit.cut.goal_lines)
            goals.append(Goal(f"{'limit' if limit.declared else 'cap'} of {path}", gauge, target))
    return list(dict.fromkeys(goals))


def all_goals(project: Project, path: str) -> list[Goal]:
    """Those, and for a boot file the soft cap and the budget of the largest set that loads it."""
    goals = cap_goals(project, path)
    if sets := [usage for usage in boot_set_usages(project) if path in usage.boot.paths]:
        usage = largest(sets)
        soft_cap = usage.soft_caps[usage.boot.paths.index(path)]
        goals.append(Goal(f"soft cap of {path}", soft_cap, soft_cap.limit))
        goals.append(
            Goal(f"budget of {usage.boot.label}", usage.budget, _below_warning(project, usage.budget))
        )
    return goals


def _below_warning(project: Project, gauge: Gauge) -> int:
    return math.ceil(gauge.limit * project.config.warn_at / 100) - 1
