"""A real PostgreSQL server on a loopback port."""

import atexit
import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

import psycopg
import pytest

from lifed.owning import PARTS
from lifed.store.database import Database
from tests.harness import IS_WINDOWS, free_port, required, until

PASSWORD = "secret-of-the-database"


def _program(name):
    """Debian keeps the server's programs off the path."""
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return found[-1] if found else required(name)


class Postgres:
    """It refuses to run as root, so then it runs as the user `postgres`."""

    def __init__(self, *settings):
        if IS_WINDOWS:
            pytest.skip("PostgreSQL is started as on Linux")
        initdb = _program("initdb")
        self.port, self.process = free_port(), None
        self._folder = Path(tempfile.mkdtemp(prefix="lifed-postgres-"))
        self._as_user = {"user": "postgres"} if os.geteuid() == 0 else {}
        self._settings = [f"port={self.port}", "unix_socket_directories=", *settings]
        if self._as_user:
            shutil.chown(self._folder, "postgres")
        (self._folder / "password").write_text(PASSWORD)
        options = "-D data -U life -A password --pwfile password -E UTF8 --no-locale --no-sync"
        self._run(subprocess.run, [initdb, *options.split()], check=True)
        self.start()

    def url(self, database="postgres", port=None):
        return f"postgresql://life:{PASSWORD}@127.0.0.1:{port or self.port}/{database}"

    def new_database(self):
        name = f"life_{uuid.uuid4().hex}"
        ask(self.url(), f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        settings = ["listen_addresses=127.0.0.1", *self._settings]
        words = [_program("postgres"), "-D", "data", *(f"--{each}" for each in settings)]

        def answers():
            if not self.process or self.process.poll() is not None:  # its memory was still in use
                self.process = self._run(subprocess.Popen, words)
            with suppress(psycopg.OperationalError):
                return ask(self.url(), "SELECT 1")

        until(answers)

    def send_signal(self, number):
        """To every process of the server. It is stopped meanwhile, so that it starts no more."""
        first = self.process.pid
        os.kill(first, signal.SIGSTOP)
        for child in Path(f"/proc/{first}/task/{first}/children").read_text().split():
            with suppress(ProcessLookupError):
                os.kill(int(child), number)
        os.kill(first, number)

    def kill(self):
        if self.process.poll() is None:
            self.send_signal(signal.SIGKILL)
            self.process.wait()

    def close(self):
        if self.process.poll() is None:
            self.send_signal(signal.SIGCONT)
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
        shutil.rmtree(self._folder)

    def _run(self, runner, words, **more):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return runner(words, cwd=self._folder, **quiet, **self._as_user, **more)


@cache
def shared_server():
    """For the tests that do it no harm. Each takes a database of its own."""
    server = Postgres("fsync=off", "max_connections=200")
    atexit.register(server.close)
    return server


def ask(url, statement, *values):
    with psycopg.connect(url, autocommit=True, options="-c search_path=lifed") as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


class OneNodesDatabase(Database):
    """A store in PostgreSQL for a test without a daemon, which owns any game that it opens."""

    def __init__(self):
        super().__init__(shared_server().new_database(), PARTS)
        self.leases.renew("only", "", takes_games=True, is_linked=True)

    def game(self, name, whole=True):
        self.leases.claim(name)
        return super().game(name, whole)
