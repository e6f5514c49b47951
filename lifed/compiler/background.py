"""The daemon's `Compiler`, which compiles nothing in the daemon's own process.

One process *warms*: it goes through all the kernels, on time that nobody else wants. Of the daemons
of one installation, only the one that holds a lock has it. A kernel that someone is waiting for
gets a process of its own, at once. If that fails, the daemon compiles the kernel after all.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import get_args

from lifed.base.compiling import (
    IS_IMPATIENT,
    Compiler,
    Family,
    NotCompiled,
    NotReady,
    RuleNotCompiled,
)
from lifed.base.errors import LifeError
from lifed.compiler.command import is_complete
from lifed.compiler.rehearsals import REHEARSALS
from lifed.compiler.rules import RuleCompiler
from lifed.engine.kernels import shelf

log = logging.getLogger(__name__)

_WARMING_NICENESS, AWAITED_NICENESS = 19, 5
_AWAITED_AT_ONCE = 2
_LOOK_SECONDS = 0.1
_LOCK_LOOK_SECONDS = 1
_LONGEST_KERNEL_SECONDS = 600
_PAUSE_SECONDS, _LONGEST_DEFERRAL_SECONDS = 0.05, 2

_IS_LOADING = ContextVar("is_loading", default=False)


class BackgroundCompiler(Compiler):
    """Any thread may use it."""

    def __init__(self) -> None:
        super().__init__(is_quiet=True)
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._own_threads = ThreadPoolExecutor(2 + len(get_args(Family)), "lifed-kernels")
        self._awaited_threads = ThreadPoolExecutor(_AWAITED_AT_ONCE, "lifed-compiler")
        self._rules = RuleCompiler()
        self._numba: Future[None] | None = None
        self._loading: set[Family] = set()
        self._stood_in_at = 0.0
        self._awaited: dict[Path, Future[None]] = {}
        if not is_complete():
            self.is_warming = True
            self._own_threads.submit(self._warm)

    def close(self) -> None:
        with self._lock:
            self._closing.set()
        self._awaited_threads.shutdown()
        self._own_threads.shutdown()

    def wants_stand_in(self, family: Family) -> bool:
        """Even kernels that are on disk take half a second to load, so a thread does that."""
        if family in self.loaded or _IS_LOADING.get():
            return False
        with self._lock:
            self._stood_in_at = time.monotonic()
            if family not in self._loading and not self._closing.is_set():
                self._loading.add(family)
                self._own_threads.submit(self._load, family)
        return True

    def prepare_numba(self) -> None:
        if not IS_IMPATIENT.get() or (self._numba and self._numba.done()):
            return
        with self._lock:
            self._check_open()
            self._numba = self._numba or self._own_threads.submit(_load_numba)
        raise NotReady

    def wait_for(self, missing: NotCompiled) -> bool:
        if not missing.file:
            return False
        if _IS_LOADING.get() and self.is_warming:  # nobody is waiting, so it has no precedence
            self._wait_until(lambda: not self.is_warming or _is_on_disk(missing))
            return True
        with self._lock:
            self._check_open()
            if not (compiling := self._awaited.get(missing.file)):
                compiling = self._awaited_threads.submit(self._compile, missing)
                self._awaited[missing.file] = compiling
            elif compiling.done() and not _is_on_disk(missing):
                return False
        if IS_IMPATIENT.get():
            raise missing
        self._wait_until(lambda: self.is_done_with(missing, None))
        return True

    def is_done_with(self, missing: NotReady, identity: str | None) -> bool:
        if isinstance(missing, RuleNotCompiled):
            return self._rules.is_done_with(missing, identity)
        if not isinstance(missing, NotCompiled):
            return bool(self._numba and self._numba.done())
        assert missing.file
        return self._awaited[missing.file].done() or _is_on_disk(missing)

    def _check_open(self) -> None:
        if self._closing.is_set():
            raise LifeError("cancelled", "the daemon is shutting down")

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        while not self._closing.wait(_LOOK_SECONDS) and not condition():
            pass
        self._check_open()

    def _load(self, family: Family) -> None:
        """It awaits a pause, since a stand-in crawls while another thread keeps taking the GIL."""
        _IS_LOADING.set(True)
        latest = time.monotonic() + _LONGEST_DEFERRAL_SECONDS
        try:
            self._wait_until(
                lambda: time.monotonic() > min(self._stood_in_at + _PAUSE_SECONDS, latest)
            )
            REHEARSALS[family]()
        except Exception:
            if self._closing.is_set():
                return
            log.exception("the kernels for %s could not be loaded", family)
        with self._lock:
            self.loaded |= {family}

    def _warm(self) -> None:
        try:
            file = shelf.place_for(shelf.completion_name())
            if not file:
                log.warning("no folder can keep the kernels: name one in NUMBA_CACHE_DIR")
            while file and not file.exists() and not self._closing.is_set():
                with shelf.locking(file, waits=False) as is_free:
                    if is_free:
                        self._run(None, _WARMING_NICENESS, is_wanted=lambda: True)
                        return
                self._closing.wait(_LOCK_LOOK_SECONDS)
        finally:
            self.is_warming = False

    def _compile(self, missing: NotCompiled) -> None:
        deadline = time.monotonic() + _LONGEST_KERNEL_SECONDS
        self._run(
            missing.order,
            AWAITED_NICENESS,
            is_wanted=lambda: time.monotonic() < deadline and not _is_on_disk(missing),
        )

    def _run(self, order: bytes | None, niceness: int, is_wanted: Callable[[], bool]) -> None:
        if self._closing.is_set() or not is_wanted():
            return
        try:
            process = _start(niceness)
        except OSError as error:
            log.warning("the compiler could not be started: %s", error)
            return
        assert process.stdin
        with suppress(OSError):  # it has ended already
            process.stdin.write(pickle.dumps((niceness, order)))
        while process.poll() is None and is_wanted() and not self._closing.wait(_LOOK_SECONDS):
            pass
        if process.returncode:
            log.warning("the compiler ended with status %d", process.returncode)
        process.kill()
        process.stdin.close()
        process.wait()


def _load_numba() -> None:
    from lifed.engine.kernels.jit import prepare

    prepare()


def _is_on_disk(missing: NotCompiled) -> bool:
    return bool(missing.file and os.access(missing.file, os.R_OK))


def _start(niceness: int) -> "subprocess.Popen[bytes]":
    priority = 0
    if sys.platform == "win32":
        is_warming = niceness == _WARMING_NICENESS
        priority = subprocess.CREATE_NO_WINDOW | (
            subprocess.IDLE_PRIORITY_CLASS if is_warming else subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "lifed.compiler"],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        creationflags=priority,
    )
