"""The `announcement-date-monitor` command."""

from context_hooks.checks.announcement_date_monitor import main

__all__ = ["main"]
