"""The `rule-list-detector` command."""

from context_hooks.checks.rule_list_detector import main

__all__ = ["main"]
