"""The `memory-size` command."""

from context_hooks.cli.replay import run_or_repeat
from context_hooks.snapshot.recorder import Recorder


def main() -> None:
    run_or_repeat(_check)


def _check(recorder: Recorder) -> None:
    from context_hooks.checks.memory_size import CHECK
    from context_hooks.cli.hooks import run_hook

    run_hook(CHECK, recorder, limits=["--max-lines", "--max-size"])
