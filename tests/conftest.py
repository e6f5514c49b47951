import uuid

import pytest
from hypothesis import settings

from lifeclient import connect_blocking
from tests.harness import Daemon, Wire, run

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def data_home(tmp_path, monkeypatch):
    """No test touches the user's own games."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))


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
