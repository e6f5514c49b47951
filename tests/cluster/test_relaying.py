"""Through a relay, all is as on a lone daemon. The tests share one cluster, with a game each."""

import json
import time

import pytest
from websockets.sync.client import connect

from tests.cluster.machines import Cluster, ending_of, metric
from tests.harness import bare_websocket, masked, until
from tests.released import test_transcripts as released


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    cluster.owner = cluster.node("owner")
    cluster.front = cluster.relay()
    yield cluster
    assert "Traceback" not in cluster.close()


def test_the_released_transcript(shared, wire):
    released.test_transcript(lambda: shared.front, wire)


@pytest.mark.parametrize("ending", [{"cmd": "stop"}, {"cmd": "cancel", "request": 1}])
def test_a_long_step_tells_its_progress_and_can_be_ended(shared, ending):
    wire = shared.join(shared.front, ending["cmd"])
    wire.ask("new", rows=1024, cols=1024, edge="wrap")
    wire.ask("random")
    wire.send(id=1, cmd="step", generations=10**9, progress=True)
    assert wire.receive("progress")["total"] == 10**9
    wire.send(id=2, **ending)
    assert wire.receive("reply")["result"]["completed"] is False
    assert wire.receive("reply")["id"] == 2


def test_a_full_window_holds_frames_back_and_then_sends_the_newest(shared):
    slow, quick = shared.join(shared.front, "window"), shared.join(shared.front, "window")
    slow.ask("watch", window=1)
    first = slow.receive("frame")
    quick.ask("watch")
    for generation in (1, 2, 3):
        quick.send(cmd="step")
        until(lambda generation=generation: quick.receive("frame")["generation"] == generation)
    slow.send(id=1, cmd="status")
    assert slow.receive("frame", "reply")["type"] == "reply"
    slow.send(cmd="ack", seq=first["seq"])
    assert slow.receive("frame")["generation"] == 3


def test_removal_and_deletion_keep_their_close_codes(shared):
    ann, bob = (shared.join(shared.front, "doomed", name=name) for name in ("Ann", "Bob"))
    bob.ask("remove", person="Ann")
    assert ending_of(ann)[1] == 4002
    shared.join(shared.front, "elsewhere").ask("delete", name="doomed")
    assert ending_of(bob)[1] == 4001


def test_the_longest_request_is_carried_out_and_a_longer_one_closes(shared):
    wire = shared.join(shared.front, "long")
    request = json.dumps({"id": 1, "cmd": "set", "cells": [[1, 1]]})
    wire.socket.send(request.ljust(2**24))
    assert wire.receive()["result"]["population"] == 1
    with bare_websocket(f"{shared.front.url}/games/long") as link:
        link.sendall(b"\x81\xff" + (2**24 + 1).to_bytes(8) + bytes(4))
        assert b"\x03\xf1" in b"".join(iter(lambda: link.recv(4096), b""))  # 1009


def test_a_frame_crosses_nats_once_however_many_watch(shared):
    player = shared.join(shared.owner, "crowd")
    viewers = [shared.join(shared.front, "crowd") for _ in range(40)]
    for viewer in viewers:
        viewer.ask("watch", window=4)
        viewer.receive("frame")
    before, start = shared.nats.report("varz")["in_msgs"], time.monotonic()
    for generation in range(1, 21):
        player.ask("step")
        for viewer in viewers:
            frame = viewer.receive("frame")
            assert frame["generation"] == generation
            viewer.send(cmd="ack", seq=frame["seq"])
    messages = shared.nats.report("varz")["in_msgs"] - before
    idle = 30 * (time.monotonic() - start)  # echoes, beacons and the like
    assert 20 <= messages < 4 * 20 + idle  # for 800 frames and as many acks
    assert metric(shared.front, "relayed_viewers") >= 40


def test_views_that_nobody_watches_any_more_leave_no_subscription(shared):
    wire = shared.join(shared.front, "panning")
    wire.ask("watch")
    wire.receive("frame")
    before = shared.nats.report("varz")["subscriptions"]
    for top in range(100):
        wire.send(id=top, cmd="watch", top=top % 30, rows=5)
    until(lambda: wire.receive("reply")["id"] == 99)
    wire.receive("frame")
    until(lambda: shared.nats.report("varz")["subscriptions"] <= before)


def test_a_reader_that_stalls_in_large_replies_is_dropped_and_holds_up_nobody(shared):
    relay = shared.relay("strict", "--max-stall-seconds", 2)
    wire = shared.join(relay, "stalled")
    wire.ask("new", rows=1024, cols=1024)
    with bare_websocket(f"{relay.url}/games/stalled") as link:
        link.sendall(masked(b'{"cmd":"watch"}') + masked(b'{"id":1,"cmd":"view"}') * 100)
        until(lambda: wire.ask("status") and metric(relay, "dropped_total"))
        assert metric(relay, "nats_received_bytes") < 20 << 20  # of the 100 MiB that it asked for
    until(lambda: len(wire.ask("who")["people"]) == 1)


def test_the_page_and_a_shared_link_are_the_relays(shared):
    assert shared.front.get("/games/any").text == shared.owner.get("/games/any").text
    [link, *_] = shared.join(shared.front, "linked").ask("share")["links"]
    assert link["url"] == f"http://127.0.0.1:{shared.front.port}/games/linked"


def test_a_binary_or_broken_request_gets_the_owners_own_answer(shared):
    answers = []
    for node in (shared.owner, shared.front):
        with connect(f"{node.url}/games/broken", proxy=None) as socket:
            socket.recv()
            for request in (b"\xff\x00", "{", '{"cmd":"é"}'):
                socket.send(request)
            answers.append([socket.recv() for _ in range(3)])
    assert answers[0] == answers[1] and all('"error"' in each for each in answers[0])
