import os
import re
import signal
import subprocess
import sys
import uuid
from contextlib import closing

import pytest
from hypothesis import settings

from lifeclient import connect_blocking
from tests.classroom import Classroom
from tests.harness import Daemon, Wire, required, run

# Otherwise numpy starts a pool of threads, which lifed never uses, in each of hundreds of programs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each would compile lifed again
Daemon.forks = sys.platform == "linux"
# `&` and `nohup` ignore these two, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.platform != "win32":
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def data_home(tmp_path, monkeypatch):
    """No test touches the user's own games or key."""
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


@pytest.fixture(scope="session")
def daemon(tmp_path_factory):
    """Shared between tests, each of which has a game of its own."""
    shared = Daemon(tmp_path_factory.mktemp("daemon"))
    yield shared
    assert shared.stop() == 0
    assert "Traceback" not in shared.log


@pytest.fixture
def start_daemon(tmp_path):
    started = []

    def start(*options, **details):
        started.append(Daemon(tmp_path, *options, **details))
        return started[-1]

    yield start
    for each in started:
        each.kill()


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    from lifed.store.folder import Folder
    from tests.postgres import OneNodesDatabase

    with closing(Folder(tmp_path) if request.param == "sqlite" else OneNodesDatabase()) as opened:
        yield opened


@pytest.fixture
def certificate(tmp_path):
    options = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out chain.pem -subj /CN=localhost"
    command = [required("openssl"), *options.split(), "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    return str(tmp_path / "chain.pem")


@pytest.fixture
def url(daemon):
    return f"{daemon.url}/games/{uuid.uuid4().hex[:8]}"


@pytest.fixture
def game(url):
    with connect_blocking(url) as client:
        yield client


@pytest.fixture
def wire(url):
    opened = []

    def dial(address=url, **options):
        opened.append(Wire(address, **options))
        return opened[-1]

    yield dial
    for each in opened:
        each.socket.close()


@pytest.fixture
def shell(url, tmp_path):
    return lambda *words, **options: run(
        "lifeclient", "--url", url, *words, cwd=tmp_path, **options
    )


@pytest.fixture
def start_room(tmp_path):
    started = []

    def start(*options, prelude=None):
        started.append(Classroom(tmp_path, *options, prelude=prelude))
        return started[-1]

    yield start
    for each in started:
        each.close()
        assert not re.search("Traceback|secret|inv-", each.daemon.log), each.daemon.log


@pytest.fixture
def room(start_room):
    return start_room()
