import dataclasses
import json
import re
import socket
import time

import pytest
from websockets.exceptions import ConnectionClosed

from lifeclient import LifeError, connect_blocking
from lifed.base.limits import Limits
from tests.harness import ROOT, masked, run, stalled_viewer, until


def metric(daemon, name):
    return float(
        re.search(rf"^{re.escape(name)} (\S+)", daemon.get("/metrics").text, re.MULTILINE)[1]
    )


def test_the_table_has_every_limit():
    table = (ROOT / "docs/hosting.md").read_text("utf-8")
    for limit in dataclasses.fields(Limits):
        assert f"| `--max-{limit.name.replace('_', '-')}` | {limit.default:,} |" in table


def test_a_board_of_16384_squared_works(game):
    game.new(rows=16384, cols=16384, edge="wrap")
    game.place("glider", at=(16381, 16381))
    assert game.step(48).population == 5
    assert (game.status().bounds.top, game.view().scale) == (9, 16)
    game.new()


@pytest.mark.parametrize("depth", [17, 100_000])
def test_json_depth(wire, depth):
    client = wire()
    client.socket.send('{"cmd":"set","cells":' + "[" * depth + "]" * depth + "}")
    assert "JSON depth limit of 16" in client.receive()["message"]


def test_sizes_and_counts(start_daemon, wire):
    limits = {"message-bytes": 999, "board-cells": 10**7, "games": 2, "views": 1, "memory-mib": 5}
    daemon = start_daemon(
        *(f"--max-{name}={most}" for name, most in limits.items()), "--max-connections=4"
    )
    first, second, other = wire(daemon.url), wire(daemon.url), wire(f"{daemon.url}/games/other")
    assert "board size limit" in first.ask("new", rows=4000, cols=4000)["message"]
    assert "code" not in first.ask("new", rows=3000, cols=3000)
    assert "memory limit of 5 MiB" in other.ask("new", rows=3000, cols=3000)["message"]
    assert "limit of 2 games" in first.ask("fork", name="third")["message"]
    assert "limit of 2 games" in wire(f"{daemon.url}/games/third").hello["message"]
    for client, rows in [(first, 1), (first, 2), (second, 2)]:
        assert "code" not in client.ask("watch", rows=rows, cols=1)
    assert "1 distinct views" in second.ask("watch", rows=3, cols=1)["message"]
    until(lambda: metric(daemon, "lifed_connections") == 3)
    with connect_blocking(daemon.url) as fourth:
        with pytest.raises(LifeError, match="limit of 4 connections"):
            connect_blocking(daemon.url)
        with pytest.raises(LifeError, match="message size limit"):
            fourth.load(text="0 0\n" * 999)
    assert metric(daemon, 'lifed_refusals_total{code="too_big"}') == 5
    assert metric(daemon, "lifed_viewers") == 2


def test_requests_in_flight_and_a_stop_that_still_gets_through(start_daemon, wire):
    client = wire(start_daemon("--max-in-flight", 3, "--edge", "wrap").url)
    client.ask("place", pattern="glider")
    for number in range(4):
        client.send(id=number, cmd="step", generations=10**15)
    refusal = client.receive()
    assert (refusal["id"], refusal["code"]) == (3, "rate_limited")
    client.send(id=4, cmd="stop")
    assert {client.receive()["id"] for _ in range(4)} == {0, 1, 2, 4}


@pytest.mark.parametrize("role", ["player", "host"])
def test_commands_a_second(start_daemon, wire, role):
    daemon = start_daemon("--max-commands-a-second", 5, f"--{role}-token", "t")
    client = wire(f"{daemon.url}?token=t")
    for _ in range(50):
        client.send(cmd="ack", seq=0)
    codes = [client.ask("status").get("code") for _ in range(50)]
    assert codes[:5] == [None] * 5
    assert ("rate_limited" in codes) == (role == "player")
    script = run("lifeclient", "--url", daemon.url, "--token=t", "script", "-", stdin="clear\n" * 7)
    assert script.stdout.count("generation 0") == 7


def test_a_stalled_viewer_is_dropped_and_a_quiet_one_is_not(start_daemon, wire):
    daemon = start_daemon("--max-stall-seconds", 2, "--rows", 300, "--cols", 300, "--rate", 100)
    quiet, player = wire(daemon.url), wire(daemon.url)
    player.ask("step")  # loading the kernel may take longer than the viewer is given
    with stalled_viewer(daemon.url), connect_blocking(daemon.url) as game:
        player.ask("play")
        until(lambda: metric(daemon, "lifed_frames_skipped_total"))
        assert next(game.frames()).running
        until(lambda: metric(daemon, "lifed_dropped_total") == 1)
    assert quiet.ask("status")["running"]
    assert metric(daemon, "lifed_tick_lateness_seconds_count") > 0


def test_a_stalled_viewer_does_not_hold_up_shutdown(start_daemon, wire):
    daemon = start_daemon("--rows", 1000, "--cols", 1000, "--max-stall-seconds", 9999)
    with stalled_viewer(daemon.url), socket.create_connection(("127.0.0.1", daemon.port)):
        wire(daemon.url).ask("play")
        until(lambda: metric(daemon, "lifed_frames_skipped_total"))
        assert daemon.stop() == 0


def test_a_slow_viewer_gets_the_newest_frame(start_daemon, wire):
    daemon = start_daemon("--rows", 1000, "--cols", 1000)
    slow, player = wire(daemon.url, max_queue=1), wire(daemon.url)
    slow.send(id=1, cmd="watch", fps=1000)
    until(lambda: player.ask("step") and metric(daemon, "lifed_frames_skipped_total") > 5)
    last = player.ask("step")["generation"]
    seen = []
    while last not in seen:
        seen.append(slow.receive("frame")["generation"])
    assert len(seen) < last


def test_a_crowd_joining_costs_few_messages(wire):
    """All sixty ask at once, and news is gathered for at least a twentieth of a second.

    One more message is allowed, because a timer may fire a little early.
    """
    first, joiners = wire(), [wire() for _ in range(60)]
    first.ask("watch")
    assert first.receive("status")["viewers"] == 1
    start = time.monotonic()
    for joiner in joiners:
        joiner.send(cmd="watch", rows=1, cols=1)
    counts = []
    while 61 not in counts:
        counts.append(first.receive("status")["viewers"])
    assert len(counts) <= 1 + (time.monotonic() - start) / 0.05


def test_a_message_cut_short_changes_nothing(wire, game):
    client = wire()
    request = json.dumps({"cmd": "set", "cells": [[0, 0]]}).encode()
    client.socket.socket.sendall(masked(request)[:-1])
    client.socket.socket.shutdown(socket.SHUT_RDWR)
    with pytest.raises(ConnectionClosed):
        client.receive()
    until(lambda: len(game.who().people) == 1)
    assert game.status().population == 0


def test_games_cannot_pass_the_memory_limit_together(start_daemon, wire):
    daemon = start_daemon("--max-memory-mib", 16)
    clients = [wire(f"{daemon.url}/games/{number}") for number in range(8)]
    for client in clients:
        client.send(cmd="new", rows=5000, cols=5000)
    assert [client.receive()["type"] for client in clients].count("reply") == 1


def test_long_identifying_holds_up_no_other_game_and_can_be_cancelled(wire, url, game):
    game.new(edge="unbounded")
    game.place("gosper-glider-gun")
    clients = [wire() for _ in range(5)]
    for client in clients:
        client.send(id=1, cmd="identify", limit=10**6, progress=True)
        assert client.receive("progress")
    assert wire(f"{url}-b").ask("identify")["kind"] == "dies out"
    clients[4].send(id=2, cmd="cancel", request=1)
    assert clients[4].receive("reply", "error")["code"] == "cancelled"


def test_identify_keeps_to_the_memory_limit(start_daemon, wire):
    client = wire(start_daemon("--max-plane-mib", 1, "--rows", 2048, "--cols", 2048).url)
    client.ask("random")
    assert client.ask("identify", rows=2048, limit=1)["code"] == "too_big"
