"""Starting a daemon for someone who just wants to play."""

import asyncio
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit

from lifeclient.client import Client, join
from lifeclient.connecting import Address, Disconnected, GameUnavailable
from lifed.console.files import data_home

Folders = Mapping[str, Path]  # by the daemon's option that takes each, such as --rules


async def join_or_start(address: Address, folders: Folders) -> tuple[Client, bool]:
    """A client, and whether a daemon had to be started for it."""
    try:
        return await join(address), False
    except GameUnavailable:  # a cluster has answered
        raise
    except Disconnected:
        failure = await asyncio.to_thread(_start, address, folders)
    try:
        # Even after a failure: another terminal may have started one at the same moment.
        return await join(address), not failure
    except Disconnected:
        if failure:
            raise Disconnected(f"could not start a daemon: {failure}") from None
        raise


def _start(address: Address, folders: Folders) -> str | None:
    """Wait until the daemon listens, or return its last words."""
    server = urlsplit(address.server)
    options = ["--host", str(server.hostname), "--port", str(server.port), "--exit-when-empty"]
    options += ["--fresh", "--data-dir", str(data_home() / "solo")]
    for option, folder in folders.items():
        options += [option, str(folder)]
    with tempfile.TemporaryFile() as log:
        daemon = _start_detached([sys.executable, "-P", "-m", "lifed", *options], log)
        assert daemon.stdout
        if daemon.stdout.readline():
            return None
        daemon.wait()
        log.seek(0)
        return log.read().decode(errors="replace").strip().rpartition("\n")[2] or "it ended"


def _start_detached(command: list[str], log: IO[bytes]) -> subprocess.Popen[bytes]:
    """Start a program that outlives this terminal, since others may still be playing."""

    def start(**options: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, **options
        )

    if sys.platform == "win32":
        # It gets a hidden console. With none, a virtual environment's launcher would open a window.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            return start(creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # this terminal's job lets no process leave it
            return start(creationflags=flags)
    return start(start_new_session=True)
