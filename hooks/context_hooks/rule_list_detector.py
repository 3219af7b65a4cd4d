"""The `rule-list-detector` command."""

from context_hooks.cli.replay import run_or_repeat
from context_hooks.snapshot.recorder import Recorder


def main() -> None:
    run_or_repeat(_check)


def _check(recorder: Recorder) -> None:
    from context_hooks.checks.rule_list_detector import CHECK
    from context_hooks.cli.hooks import run_hook

    run_hook(CHECK, recorder, limits=["--min-cases"])
