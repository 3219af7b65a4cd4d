"""The `context-hooks` command. Each subcommand is a module, imported only when it is needed."""

from importlib import import_module

import click

from context_hooks.cli import runner

_NAMES = (
    "check",
    "report",
    "history",
    "explain",
    "fold",
    "plan",
    "apply",
    "verify",
    "prune",
    "move",
    "undo",
    "track",
    "baseline",
    "init",
    "agent-hook",
)
_MENDING = ("fold", "plan", "apply", "prune", "move", "undo")


class _Commands(runner.Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _NAMES:
            return None
        package = "commands.mend" if cmd_name in _MENDING else "cli.commands"
        package = "commands" if cmd_name == "track" else package
        command: click.Command = import_module(
            f"context_hooks.{package}.{cmd_name.replace('-', '_')}"
        ).command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args or ["--help"])


main = runner.with_version_flag(
    _Commands("context-hooks", help="Show what your agents load, and mend what the hooks find.")
)
