"""The `context-hooks` command."""

import io
import sys


def main() -> None:
    if sys.argv[1:2] == ["check"]:
        from context_hooks.cli.replay import run_or_repeat

        run_or_repeat(_run)
    elif not (sys.argv[1:2] == ["agent-hook"] and "--help" not in sys.argv and _is_quiet_event()):
        _run()


def _run(recorder: object = None) -> None:
    from context_hooks.commands import main as command

    command(prog_name="context-hooks", obj=recorder)


def _is_quiet_event() -> bool:
    """`agent-hook` runs after every tool call, so it looks at its event before anything else is imported."""
    from context_hooks.in_agent import events

    data = sys.stdin.buffer.read() if sys.stdin else b""
    sys.stdin = io.TextIOWrapper(io.BytesIO(data))
    try:
        event = events.read_event(data)
        return bool(event.session) and events.is_quiet(event)
    except Exception:  # The command meets it again, and reports it.
        return False


if __name__ == "__main__":
    main()
