"""Where compiled kernels are kept: a file for each, written whole. Nothing here imports numba.

They are read from any of several folders, and written to the first that allows it. So an
installation that is read-only is used for what it has, and the rest is kept elsewhere.
"""

import os
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from lifed.base.files import replace_file

_ENGINE = Path(__file__).parent.parent
_LOCK_RETRY_SECONDS = 0.1


@cache
def _edition() -> str:
    """It changes with numba and with any file of the engine, from which a kernel may draw."""
    numba = find_spec("numba")
    assert numba and numba.origin
    files = [*sorted(_ENGINE.rglob("*.py")), Path(numba.origin).with_name("_version.py")]
    checksum = zlib.crc32(b"".join(file.read_bytes() for file in files))
    return f"{sys.implementation.cache_tag}-{checksum:08x}"


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, f"lifed-{_edition()}")
        return
    yield _ENGINE / "__pycache__" / _edition()
    from platformdirs import user_cache_path  # most installations never need it

    yield user_cache_path("lifed", appauthor=False) / _edition()
    if data := os.environ.get("LIFED_DATA_DIR"):
        yield Path(data, "kernels", _edition())
    if sys.platform != "win32":
        with suppress(OSError):
            own = Path(tempfile.gettempdir(), f"lifed-kernels-{os.getuid()}")
            own.mkdir(0o700, exist_ok=True)
            found = own.lstat()
            if found.st_uid == os.getuid() and not found.st_mode & 0o077:  # a kernel is code
                yield own / _edition()


def _can_write_to(folder: Path) -> bool:
    probe = folder / f"probe-{os.urandom(8).hex()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


def copies_of(name: str) -> Iterator[Path]:
    """The files of that name, as far as the folder that is written to."""
    for folder in _folders():
        with suppress(OSError):
            if (folder / name).exists():
                yield folder / name
        if _can_write_to(folder):
            return


def place_for(name: str) -> Path | None:
    return next((folder / name for folder in _folders() if _can_write_to(folder)), None)


def save(file: Path, content: bytes) -> None:
    """A file that cannot be written costs only another compilation."""
    with suppress(OSError):
        replace_file(file, content)


def completion_name() -> str:
    """Of the file that says that every kernel has been compiled for a processor like this one."""
    features = import_module("numpy._core._multiarray_umath").__cpu_features__
    chosen = [os.environ.get(f"NUMBA_CPU_{part}") for part in ("NAME", "FEATURES")]
    return f"complete-{zlib.crc32(repr([features, chosen]).encode()):08x}"


@contextmanager
def locking(file: Path | None, waits: bool = True) -> Iterator[bool]:
    """Whether this process may work on a file. Where there are no locks, every process may."""
    with ExitStack() as stack:
        is_free = True
        with suppress(OSError):
            if file:
                lock = stack.enter_context(file.with_suffix(".lock").open("ab"))
                while not (is_free := _take(lock.fileno())) and waits:
                    time.sleep(_LOCK_RETRY_SECONDS)
        yield is_free


def _take(descriptor: int) -> bool:
    """The lock ends with the descriptor, and so with the process."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
