"""Messages of the first release. In the transcript `→` is sent and `←` received."""

import json
from pathlib import Path

from tests.released.matching import holds


def test_transcript(start_daemon, wire):
    client = wire(f"{start_daemon().url}/?name=ada")
    unread = [client.hello]
    lines = Path(__file__).with_name("protocol.txt").read_text("utf-8").splitlines()
    assert len(lines) > 100
    for line in lines:
        if line.startswith("→"):
            client.socket.send(line[2:])
            continue
        recorded = json.loads(line[2:])
        if recorded["type"] in ("reply", "error"):
            while (message := client.receive())["type"] not in ("reply", "error"):
                unread.append(message)
            assert holds(message, recorded), (line, message)
            continue
        while not any(holds(message, recorded) for message in unread):
            unread.append(client.receive())
