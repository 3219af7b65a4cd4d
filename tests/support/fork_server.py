"""Runs our commands in forks of one process that has imported them already.

Imports are most of a short run's time. Each run still has its own process, environment and folder.
"""

import atexit
import functools
import json
import os
import pkgutil
import subprocess
import sys
import tempfile
from importlib import import_module, metadata
from pathlib import Path


@functools.cache
def _server():
    server = subprocess.Popen(
        [sys.executable, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    atexit.register(server.communicate)
    return server


def run(argv, cwd, env, stdin):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "0").write_text(stdin or "", "utf-8")
        print(json.dumps([argv, str(cwd), env, folder]), file=_server().stdin, flush=True)
        status = int(_server().stdout.readline())
        return subprocess.CompletedProcess(
            argv, status, *(Path(folder, name).read_text("utf-8", "replace") for name in "12")
        )


def _serve():
    package = import_module("context_hooks")
    for module in pkgutil.walk_packages(package.__path__, "context_hooks."):
        import_module(module.name)
    for library in ("pyromark", "ruamel.yaml"):
        import_module(library)
    scripts = {script.name: script.load() for script in metadata.distribution("context-hooks").entry_points}
    for request in sys.stdin:
        if child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            continue
        sys.argv, cwd, env, folder = json.loads(request)
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        for stream in range(3):
            os.dup2(os.open(f"{folder}/{stream}", os.O_RDWR | os.O_CREAT), stream)
        sys.exit(scripts[os.path.basename(sys.argv[0])]())


if __name__ == "__main__":
    _serve()
