"""`context-hooks check`: all four hooks in one process."""

from context_hooks.checks.registry import CHECKS
from context_hooks.cli import options
from context_hooks.cli.hooks import check_command

command = check_command("check", CHECKS, "Run all four hooks in one process.", options.LIMITS)
