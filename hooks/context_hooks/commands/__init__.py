"""The subcommands of `context-hooks`. Each has its flags, work and text in one place, imported on demand."""

from importlib import import_module

import click

from context_hooks.cli import runner

_MODULES = {
    "check": "check",
    "report": "overview.report",
    "history": "overview.history",
    "explain": "explain",
    "fold": "mend.fold",
    "plan": "mend.plan",
    "apply": "mend.apply",
    "verify": "verify",
    "prune": "mend.prune",
    "move": "mend.move",
    "restore": "mend.restore",
    "undo": "mend.undo",
    "track": "track",
    "baseline": "baseline",
    "init": "init",
    "agent-hook": "agent_hook",
}


class _Commands(runner.Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(f"context_hooks.commands.{_MODULES[cmd_name]}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args or ["--help"])


main = runner.with_version_flag(
    _Commands("context-hooks", help="Show what your agents load, and mend what the hooks find.")
)
