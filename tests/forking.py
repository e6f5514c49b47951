"""Starting Python programs by forking a process that has loaded the libraries already.

A daemon is still a process of its own, which imports lifed afresh, but it starts in a third of
the time.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from contextlib import suppress
from importlib import import_module

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.preloaded", "tests.forking"])


class Forked:
    """As much of a `subprocess.Popen` as tests use. `words` begin with -m or -c."""

    def __init__(self, words, log_path, variables):
        reader, writer = _CONTEXT.Pipe(duplex=False)
        with reader, writer:
            arguments = words, writer, log_path, variables
            self._process = _CONTEXT.Process(target=_run, args=arguments, daemon=True)
            self._process.start()
            self.stdout = os.fdopen(os.dup(reader.fileno()))
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(f"process {self.pid}", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):  # its end has yet to be reported
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(words, output, log_path, variables):
    with output, log_path.open("ab") as log:
        os.dup2(output.fileno(), 1)
        os.dup2(log.fileno(), 2)
    os.environ.clear()
    os.environ.update(variables)
    # Among busy tests, a compiler of low priority could outlast their patience.
    import_module("lifed.compiler.background").AWAITED_NICENESS = 0
    kind, *sys.argv = words
    if kind == "-m":
        runpy.run_module(sys.argv[0], run_name="__main__")
    else:
        exec(sys.argv[0], {"__name__": "__main__"})
