"""The `rule-list-detector` command."""


def main() -> None:
    from context_hooks.cli.replay import run_or_repeat

    run_or_repeat(_check)


def _check() -> None:
    from context_hooks.checks.rule_list_detector import CHECK
    from context_hooks.cli.hooks import run_hook

    run_hook(CHECK, limits=["--min-cases"])
