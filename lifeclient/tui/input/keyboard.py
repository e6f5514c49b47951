"""The terminal's input, read through our own parser.

prompt_toolkit's parser hands on a sequence that it does not know, or that comes in two parts,
as single keys. Its input is kept for the rest: raw mode, and waiting for something to read.
"""

import asyncio
import os
import select
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from lifeclient.tui.input.key_parser import KeyParser
from lifeclient.tui.input.sequences import PASTE_END, PASTE_START
from lifed.console.arguments import UsageError
from lifed.console.files import user_path

_IS_WINDOWS = sys.platform == "win32"
_READ_BYTES = 4096


def check_not_keyboard(file_name: str) -> None:
    """Refuse a file to read that is the keyboard: the game would freeze while it was read."""
    path = user_path(file_name)
    try:
        is_this_terminal = os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    except (OSError, ValueError):
        is_this_terminal = False
    if is_this_terminal or path in (Path("-"), Path("/dev/tty")):
        raise UsageError(f"{file_name} is the keyboard here: name a file, or paste the pattern")


def reparsed(keys: Iterable[KeyPress], parser: KeyParser, now: float) -> list[KeyPress]:
    """Parse again what prompt_toolkit has read. A Windows console has no bytes to read instead."""
    parsed = []
    for key in keys:
        data = key.data.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
        if key.key is Keys.WindowsMouseEvent:
            parsed.append(key)
        elif key.key is Keys.BracketedPaste:
            parsed += parser.feed(PASTE_START + data + PASTE_END, now)
        else:
            parsed += parser.feed(data, now)
    return parsed


class Keyboard(Input):
    """The application's input. The event loop owns it."""

    def __init__(self) -> None:
        self._input = create_input()
        self._parser = KeyParser("utf-8" if _IS_WINDOWS else sys.stdin.encoding)
        self._is_closed = False
        self._on_ready: Callable[[], None] = lambda: None

    def read_keys(self) -> list[KeyPress]:
        if _IS_WINDOWS:
            return reparsed(self._input.read_keys(), self._parser, time.monotonic())
        return self._parser.feed(self._read_bytes(), time.monotonic())

    def flush_keys(self) -> list[KeyPress]:
        """The application calls this once, a pause after each read."""
        now = time.monotonic()
        keys = reparsed(self._input.flush_keys(), self._parser, now) + self._parser.pause(now)
        if self._parser.is_in_doubt:
            asyncio.get_running_loop().call_soon(self._on_ready)  # so that it calls again
        return keys

    def _read_bytes(self) -> bytes:
        if not select.select([self.fileno()], [], [], 0)[0]:
            return b""
        try:
            data = os.read(self.fileno(), _READ_BYTES)
        except BlockingIOError:
            return b""
        except OSError:  # the terminal is gone
            data = b""
        self._is_closed = not data
        return data

    @property
    def closed(self) -> bool:
        return self._is_closed

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        self._on_ready = input_ready_callback
        return self._input.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._input.detach()

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._input.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._input.cooked_mode()

    def fileno(self) -> int:
        return self._input.fileno()

    def typeahead_hash(self) -> str:
        return self._input.typeahead_hash()
