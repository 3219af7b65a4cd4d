"""The `memory-size` command."""

from context_hooks.checks.memory_size import main

__all__ = ["main"]
