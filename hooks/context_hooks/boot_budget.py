"""The `boot-budget` command."""


def main() -> None:
    from context_hooks.cli.replay import run_or_repeat

    run_or_repeat(_check)


def _check() -> None:
    from context_hooks.checks.boot_budget import CHECK
    from context_hooks.cli.hooks import run_hook

    run_hook(CHECK, limits=["--max-total", "--max-file"])
