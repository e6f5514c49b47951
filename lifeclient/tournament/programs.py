"""The processes of a tournament: its bots, and a daemon of its own."""

import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lifeclient.connecting import Address, Disconnected
from lifeclient.shell.commands import split
from lifed.base.text import quoted
from lifed.console.arguments import UsageError
from lifed.console.files import user_path

_KEPT_BYTES = 4096  # of what a bot last wrote to its standard error
# Node and Java print a stack, and more, after the line that says what went wrong.
_ERROR_LINE = re.compile(r"^[\w.]*(?:Error|Exception)\b.*", re.MULTILINE)
_LAST_WORDS_SECONDS = 1
_LONGEST_NAME = 24


class Bot(NamedTuple):
    """A program that plays, and the name that it goes by."""

    name: str
    command: list[str]


def bots_from(arguments: Sequence[str]) -> list[Bot]:
    """Each argument is a program's file, or a command line. Names are made distinct."""
    bots: list[Bot] = []
    for argument in arguments:
        words = [argument] if user_path(argument).is_file() else split(argument)
        if not words:
            raise UsageError("a bot is a program's file or a command, and cannot be empty")
        files = [word for word in words if user_path(word).is_file()]
        name = stem = Path(files[-1] if files else words[0]).stem[:_LONGEST_NAME]
        number = 1
        while any(bot.name.casefold() == name.casefold() for bot in bots):
            number += 1
            name = f"{stem}-{number}"
        bots.append(Bot(name, [*_launcher(words[0]), *words[1:]]))
    return bots


def _launcher(program: str) -> list[str]:
    """A Python file runs on this Python, which is sure to have `lifeclient`."""
    path = user_path(program).absolute()
    if path.suffix == ".py" and path.is_file():
        return [sys.executable, str(path)]
    if found := shutil.which(str(path)) or shutil.which(program):
        return [found]
    raise UsageError(f"{quoted(program)} is neither a Python file nor a program that can be run")


def _environment() -> dict[str, str]:
    """Without the settings and secrets that are the organiser's own."""
    own = ("LIFED_", "LIFECLIENT_")
    return {name: value for name, value in os.environ.items() if not name.startswith(own)}


class BotProcess:
    """A bot's program, with whatever it starts, for one duel.

    The tournament's thread owns it. A thread of its own reads the program's standard error, so
    that writing never blocks it.
    """

    def __init__(self, bot: Bot, address: Address) -> None:
        variables = {
            "LIFECLIENT_URL": f"{address.server}/games/{address.game}",
            "LIFECLIENT_GAME": address.game,
            "LIFECLIENT_NAME": address.name,
            "LIFECLIENT_TOKEN": address.token,
            "LIFECLIENT_KEY": address.key,
        }
        self._process = subprocess.Popen(
            bot.command,
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=_environment() | {name: value for name, value in variables.items() if value},
            start_new_session=True,
        )
        self._tail = b""
        self._reader = threading.Thread(target=self._keep_tail, daemon=True)
        self._reader.start()

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def describe_end(self) -> str:
        """Its exit status and the last error that it named, or else its last line."""
        self._reader.join(_LAST_WORDS_SECONDS)
        text = self._tail.decode(errors="replace").strip()
        errors = _ERROR_LINE.findall(text)
        cause = errors[-1] if errors else text.rpartition("\n")[2]
        status = f"ended early with status {self._process.returncode}"
        return f"{status}: {cause[:200]}" if cause else status

    def close(self) -> None:
        if sys.platform == "win32":
            if not self.has_ended:
                words = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
                subprocess.run(words, capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):  # the whole group has ended
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def _keep_tail(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            while data := stream.read(2**16):
                self._tail = (self._tail + data)[-_KEPT_BYTES:]


@contextmanager
def throwaway_daemon() -> Iterator[Address]:
    """A host's address for a daemon on loopback. It has tokens, so that no bot is a host."""
    token = secrets.token_hex(16)
    with tempfile.TemporaryDirectory(prefix="lifed-") as folder, tempfile.TemporaryFile() as log:
        options = ["--host", "127.0.0.1", "--port", "0", "--data-dir", folder, "--auth"]
        options += ["--max-commands-a-second", "100000", "--exit-when-empty"]
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "lifed", *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            env=_environment() | {"LIFED_HOST_TOKEN": token},
            start_new_session=True,
        ) as daemon:
            try:
                assert daemon.stdout
                if not (announcement := daemon.stdout.readline().decode()):
                    log.seek(0)
                    cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                    raise Disconnected(f"could not start a daemon: {cause or 'it ended'}")
                yield Address.parse(announcement.split()[-1], token=token)
            finally:
                daemon.kill()  # nothing of it is kept
