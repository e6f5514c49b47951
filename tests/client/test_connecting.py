import os
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lifeclient import Disconnected, cli, connect_blocking, connecting, proxies
from tests.harness import free_port, until
from tests.relay import Relay

PROXY = "http://127.0.0.1:3128"
RATE = 1_000_000  # bytes a second


@pytest.fixture(autouse=True)
def no_settings_of_the_users(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("LIFECLIENT_"):
            monkeypatch.delenv(name)


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.20", "169.254.7.7", "100.64.0.1"),
        *("[::1]", "[fe80::1]", "[fd00::1]", "[::ffff:192.168.1.20]"),
        *("localhost", "teacher-pc", "Teacher.LOCAL", "teacher.local.", "life.localhost"),
    ],
)
def test_a_classroom_address_goes_direct(monkeypatch, host):
    monkeypatch.setenv("https_proxy", PROXY)
    assert proxies.proxy_for(f"ws://{host}:3323") is None


@pytest.mark.parametrize("host", ["life.example.org", "local.example", "172.32.0.1", "[2a00::1]"])
def test_another_address_takes_the_proxy_unless_it_is_bypassed(monkeypatch, host):
    monkeypatch.setenv("https_proxy", PROXY)
    assert proxies.proxy_for(f"wss://{host}") == PROXY
    monkeypatch.setenv("no_proxy", host.strip("[]"))
    assert proxies.proxy_for(f"wss://{host}") is None


class RefusingProxy(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture
def refusing_port():
    with HTTPServer(("127.0.0.1", 0), RefusingProxy) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.mark.parametrize(
    ("scheme", "listens", "cause"),
    [
        ("http://", True, "403"),
        ("http://", False, "connection refused"),
        ("socks5://", False, "SOCKS"),
        ("", True, "not like http://HOST:PORT"),
    ],
)
def test_a_failing_proxy_is_named_with_a_way_past_it(
    monkeypatch, capsys, url, refusing_port, scheme, listens, cause
):
    place = f"127.0.0.1:{refusing_port if listens else free_port()}"
    monkeypatch.setenv("https_proxy", f"{scheme}ada:secret@{place}")
    monkeypatch.setattr(proxies, "is_classroom_host", lambda host: False)
    monkeypatch.setattr(sys, "argv", ["lifeclient", "--url", url, "status"])
    assert cli.main() == 3
    [line] = capsys.readouterr().err.splitlines()
    assert f"the proxy {scheme}{place} " in line and cause in line
    assert "secret" not in line and "start one" not in line
    monkeypatch.setenv(*line.rpartition(" set ")[2].split("="))
    assert cli.main() == 0


def test_a_server_that_hangs_up_is_no_daemon():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=lambda: listener.accept()[0].close(), daemon=True).start()
        with pytest.raises(Disconnected, match=r"no daemon answers at \S+ \(\S.*\)"):
            connect_blocking(f"127.0.0.1:{listener.getsockname()[1]}")


@pytest.fixture
def relay(daemon, monkeypatch):
    """The client's patience is a third of what the transfers below take."""
    monkeypatch.setattr(connecting, "PING_SECONDS", 0.25)
    with Relay(daemon.port, RATE) as slow:
        yield slow


@pytest.fixture
def slow_game(relay, daemon, url):
    with connect_blocking(url.replace(f":{daemon.port}/", f":{relay.port}/")) as client:
        yield client


def test_a_long_reply_arrives_over_a_slow_link(slow_game):
    slow_game.new(rows=1250, cols=1250)
    assert len(slow_game.export(format="lab").text) > 1.5 * RATE


def test_a_long_request_arrives_over_a_slow_link(slow_game):
    comments = f"#C {'long ' * 20}\n" * 15_000
    assert slow_game.load(text=f"{comments}x = 3, y = 1\n3o!").population == 3


def test_a_quiet_daemon_is_kept(relay, slow_game):
    before = relay.carried
    ping_and_pong_bytes = 8
    until(lambda: relay.carried >= before + 4 * ping_and_pong_bytes)
    assert slow_game.status().population == 0


@pytest.mark.parametrize("size", [1, 12_000_000])
def test_a_daemon_that_is_gone_is_noticed_even_with_a_request_half_sent(relay, slow_game, size):
    relay.cut()
    with pytest.raises(Disconnected, match="lost the daemon"):
        slow_game.load(text="." * size)
