"""What changes when a game has hundreds of viewers, and the short ways that serve them."""

import json
from contextlib import ExitStack

import pytest

from tests.harness import PATIENCE, bare_websocket, masked, until

CROWD = 270


def messages_from(link):
    link.settimeout(PATIENCE)
    stream = link.makefile("rb")
    while True:
        kind, size = stream.read(2)
        payload = stream.read(int.from_bytes(stream.read(2)) if size == 126 else size)
        if kind == 0x81:
            yield json.loads(payload)


def next_of(messages, *kinds):
    return next(message for message in messages if message["type"] in kinds)


def test_everyone_in_a_crowd_gets_each_event_in_order_and_the_last_status(url, game):
    with ExitStack() as stack:
        links = [stack.enter_context(bare_websocket(url)) for _ in range(CROWD)]
        for link in links:
            link.sendall(masked(b'{"cmd":"watch"}'))
        until(lambda: game.status().viewers == CROWD)
        game.set([(1, 1)])
        game.speed(7)
        game.say("no frame follows this")
        for messages in map(messages_from, links):
            kinds, rate = [], None
            while len(kinds) < 3 or rate != 7:
                message = next_of(messages, "event", "status")
                if message["type"] == "event":
                    kinds.append(message["kind"])
                else:
                    rate = message["rate"]
            assert kinds == ["set", "speed", "say"]


def send_alone(link, data, other):
    """The daemon has read the bytes by the time that it has answered someone else twice."""
    link.sendall(data)
    other.status()
    other.status()


@pytest.mark.parametrize("cut", [0, 1, 2, 6, 12])
def test_an_ack_counts_whether_it_arrives_whole_or_in_two_parts(url, game, cut):
    with bare_websocket(url) as link:
        messages = messages_from(link)
        link.sendall(masked(b'{"cmd":"watch","window":1}'))
        for col in range(3):
            frame = next_of(messages, "frame")
            assert frame["population"] == col
            game.set([(0, col)])
            ack = masked(b'{"cmd":"ack","seq":%d}' % frame["seq"])
            send_alone(link, ack[:cut], game)
            link.sendall(ack[cut:])


def test_bytes_within_a_message_are_never_taken_for_an_ack(url, game):
    with bare_websocket(url) as link:
        messages = messages_from(link)
        link.sendall(masked(b'{"cmd":"watch","window":1}'))
        lookalike = masked(b'{"cmd":"ack","seq":%d}' % next_of(messages, "frame")["seq"])
        game.set([(0, 0)])
        binary = masked(lookalike, opcode=2)
        send_alone(link, binary[: -len(lookalike)], game)
        link.sendall(lookalike)
        assert next_of(messages, "frame", "error")["type"] == "error"
