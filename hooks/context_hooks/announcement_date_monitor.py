"""The `announcement-date-monitor` command."""


def main() -> None:
    from context_hooks.cli.replay import run_or_repeat

    run_or_repeat(_check)


def _check() -> None:
    from context_hooks.checks.announcement_date_monitor import CHECK
    from context_hooks.cli.hooks import run_hook

    run_hook(CHECK, limits=["--soon-days"])
