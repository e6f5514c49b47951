"""Real daemons, shells and sockets."""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from websockets.sync.client import connect

ROOT = Path(__file__).parent.parent
PATIENCE = 60  # seconds: enough for a first compile on a busy machine
IS_WINDOWS = sys.platform == "win32"
# Windows signals a process only through a shared console, and wine cannot aim at one process. So
# there a daemon raises the signal itself, once a file with the signal's number appears.
_AWAIT_SIGNAL = """
import pathlib, signal, threading, time
def await_signal(folder):
    while not (files := list(folder.glob("*.signal"))):
        time.sleep(0.1)
    signal.raise_signal(int(files[0].stem))
threading.Thread(target=await_signal, args=[pathlib.Path({folder!r})], daemon=True).start()
"""


def environment(**extra):
    own = ("LIFED_", "LIFECLIENT_", "NO_COLOR", "LC_", "PROMPT_TOOLKIT")
    clean = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    return clean | {"LANG": "C.UTF-8"} | extra


def run(program, *words, stdin="", cwd=None, **variables):
    return subprocess.run(
        [sys.executable, "-m", program, *map(str, words)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",  # on Windows, standard error is in the code page
        cwd=cwd,
        env=environment(**variables),
        timeout=3 * PATIENCE,  # it may compile every kernel, beside other tests
    )


def assert_refused(done, status, cause):
    """One clear line, and no traceback."""
    assert done.returncode == status, done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert cause in done.stderr, done.stderr


def until(condition, describe=lambda: "the condition never held"):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.01)
    return value


def required(program):
    """A program's path. Without it a test is skipped, except in CI."""
    if path := shutil.which(program):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Daemon:
    forks = False  # whether to start as `tests.forking` does, which no benchmark should

    def __init__(self, folder, *options, port=0, prelude=None, **popen):
        """`prelude` is Python that runs in the daemon first, to plant a fault."""
        if IS_WINDOWS:
            self._signals = Path(tempfile.mkdtemp(dir=folder))
            prelude = _AWAIT_SIGNAL.format(folder=str(self._signals)) + (prelude or "")
        program = ["-c", f"{prelude}\nimport lifed.__main__"] if prelude else ["-m", "lifed"]
        self.data_dir = folder / "data"
        options = ("--data-dir", self.data_dir, *options)
        self.log_path = folder / "daemon.log"
        self.process = self._start([*program, "--port", str(port), *map(str, options)], popen)
        line = self.process.stdout.readline()
        assert line.startswith("lifed listening on ws"), self.log
        self.url = line.split()[-1]
        self.port = int(self.url.rpartition(":")[2])

    def _start(self, words, popen):
        if self.forks and not popen:
            from tests.forking import Forked  # Windows cannot import it

            return Forked(words, self.log_path, environment())
        with self.log_path.open("ab") as log:
            streams = {"stdout": subprocess.PIPE, "stderr": log, "text": True}
            return subprocess.Popen([sys.executable, *words], env=environment(), **streams, **popen)

    @property
    def log(self):
        return self.log_path.read_text()

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def send_signal(self, number):
        if IS_WINDOWS:
            (self._signals / f"{number:d}.signal").touch()
        else:
            self.process.send_signal(number)

    def stop(self):
        self.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Wire:
    """A client that knows nothing but JSON."""

    def __init__(self, url, **options):
        self.socket = connect(
            url, proxy=None, max_size=None, open_timeout=PATIENCE, close_timeout=1, **options
        ).__enter__()
        self.hello = self.receive()

    def send(self, **request):
        self.socket.send(json.dumps(request))

    def receive(self, *kinds):
        """The next message, or the next of these types."""
        while True:
            message = json.loads(self.socket.recv(PATIENCE))
            if not kinds or message["type"] in kinds:
                return message

    def ask(self, cmd, **fields):
        self.send(id=0, cmd=cmd, **fields)
        message = self.receive("reply", "error")
        return message.get("result", message)


def masked(payload, opcode=1):
    """A client's short message, as it goes on the wire."""
    return bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload


def bare_websocket(url, headers=""):
    """A socket just past the handshake."""
    parts = urlsplit(url)
    link = socket.create_connection((parts.hostname, parts.port))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.sendall(
        f"GET {parts.path or '/'} HTTP/1.1\r\nHost: {parts.netloc}\r\nUpgrade: websocket\r\n"
        f"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n{headers}"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
    )
    response = until(lambda: link.recv(4096, socket.MSG_PEEK).partition(b"\r\n\r\n")[0])
    assert link.recv(len(response) + 4).startswith(b"HTTP/1.1 101")
    return link


def stalled_viewer(url):
    """Asks for frames and never reads again, like a laptop whose lid has closed."""
    link = bare_websocket(url)
    link.sendall(masked(b'{"cmd":"watch"}'))
    return link
