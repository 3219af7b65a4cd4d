"""Runs one of our commands inside the test process, which spares the imports that dominate a short run.

The command gets its own arguments, environment, folder and streams, and it starts the real git. Whatever
would have ended with its process is reset afterwards.
"""

import contextlib
import functools
import gc
import io
import os
import pkgutil
import signal
import subprocess
import sys
from importlib import import_module, metadata
from pathlib import Path
from unittest import mock

import context_hooks

SCRIPTS = metadata.distribution("context-hooks").entry_points.select(group="console_scripts")


def run(argv, cwd, env, stdin):
    main = SCRIPTS[Path(argv[0]).stem].load()
    given, out, err = io.BytesIO((stdin or "").encode()), io.BytesIO(), io.BytesIO()
    given.name = "<stdin>"
    streams = {
        "stdin": io.TextIOWrapper(given, "utf-8"),
        "stdout": io.TextIOWrapper(out, "utf-8", write_through=True),
        "stderr": io.TextIOWrapper(err, "utf-8", "backslashreplace", write_through=True),
    }
    with (
        _as_a_new_process(),
        contextlib.chdir(cwd),
        mock.patch.dict(os.environ, env, clear=True),
        mock.patch.multiple(sys, argv=argv, **streams),
    ):
        status = _exit_status(main)
    return subprocess.CompletedProcess(argv, status, _text(out), _text(err))


def _exit_status(main):
    try:
        main()
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0


def _text(buffer):
    """What was written, with its line ends translated as `subprocess` does."""
    return io.TextIOWrapper(io.BytesIO(buffer.getvalue()), "utf-8", "replace").read()


@contextlib.contextmanager
def _as_a_new_process():
    """Keeps a run's memoized results, signal handler and garbage collector settings from any other run."""
    handler = signal.getsignal(signal.SIGTERM)
    gc.disable()  # All that the run makes stays in the youngest generation, which is quick to collect.
    try:
        with mock.patch.multiple(gc, freeze=lambda: None, set_threshold=lambda *_: None):
            yield
    finally:
        signal.signal(signal.SIGTERM, handler)
        for function in _memoized_functions():
            function.cache_clear()
        gc.collect(0)  # This ends the git processes that the run left open.
        gc.enable()


@functools.cache
def _memoized_functions():
    found = set()
    for module in pkgutil.walk_packages(context_hooks.__path__, "context_hooks."):
        values = vars(import_module(module.name)).values()
        found.update(value for value in values if hasattr(value, "cache_clear"))
    return found
