import ssl

import pytest

from tests.harness import until
from tests.relay import Relay

SIDE = 1500
RATE = 1_000_000  # bytes a second, so that an export takes over twice the daemon's deadline


@pytest.fixture(params=["ws", "wss"])
def slow_link(request, start_daemon, wire, tmp_path):
    """A daemon, a relay to it, and a client behind the relay that sends no pings."""
    options, details = ["--max-stall-seconds", 1, "--rows", SIDE, "--cols", SIDE], {}
    if request.param == "wss":
        certificate = request.getfixturevalue("certificate")
        options += ["--tls-cert", certificate, "--tls-key", tmp_path / "key.pem"]
        context = ssl.create_default_context(cafile=certificate)
        # The threaded client reads and writes one TLS socket at once. Under TLS 1.3 it sometimes
        # loses its request, because the server's session tickets arrive just as that is written.
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        details = {"ssl": context, "server_hostname": "localhost"}
    daemon = start_daemon(*options)
    with Relay(daemon.port, RATE) as relay:
        url = f"{request.param}://127.0.0.1:{relay.port}"
        yield daemon, relay, wire(url, ping_interval=None, **details)


def test_a_steady_slow_reader_gets_all_of_a_long_reply_in_order(slow_link):
    daemon, _, client = slow_link
    client.ask("set", cells=[[SIDE - 1, SIDE - 1]])
    client.send(id=1, cmd="export", format="lab")
    client.send(id=2, cmd="status")
    pong = client.socket.ping()
    export, status = client.receive("reply"), client.receive("reply")
    assert len(export["result"]["text"]) > SIDE * SIDE
    assert status["result"]["population"] == 1
    assert pong.wait(1)
    assert "stalled" not in daemon.log


def test_a_reader_that_stops_in_a_long_reply_is_dropped(slow_link):
    daemon, relay, client = slow_link
    client.send(id=1, cmd="export", format="lab")
    until(lambda: relay.carried > RATE / 10)
    relay.cut()
    until(lambda: "dropping 1 stalled" in daemon.log)
    assert "Traceback" not in daemon.log
