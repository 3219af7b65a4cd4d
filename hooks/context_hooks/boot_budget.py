"""The `boot-budget` command."""

from context_hooks.checks.boot_budget import main

__all__ = ["main"]
