import asyncio
import tracemalloc

import pytest

from lifed.base.budget import MemoryBusy
from lifed.base.errors import LifeError
from lifed.formats.reading import read_pattern
from lifed.game.cancellation import CancelToken
from lifed.server.games import memory as memory_module
from lifed.server.games.memory import Loan, Memory
from tests.harness import PATIENCE, bare_websocket, masked

MIB = 2**20
HUGE_RUN = "x=1,y=1\n16000000o!"


def loans(memory, count):
    return [Loan(memory, plane_bytes=MIB) for _ in range(count)]


def test_boards_and_requests_share_one_limit():
    memory = Memory(100 * MIB)
    first, second = loans(memory, 2)
    memory.record("main", 40 * MIB)
    with pytest.raises(LifeError, match=r"about 61 MiB.*limit of 100 MiB"):
        first.claim("cells", 61 * MIB)
    first.claim("cells", 20 * MIB)
    first.claim("text", 11 * MIB)
    assert memory.reserve("other", 0) == 29 * MIB
    with pytest.raises(MemoryBusy):  # what is left is kept for boards
        second.claim("cells", MIB)
    first.keep_only(0)
    second.claim("cells", 60 * MIB)


def test_a_small_request_does_not_wait_behind_large_ones():
    memory = Memory(256 * MIB)
    *exports, late, stroke = loans(memory, 17)
    for export in exports:
        export.claim("reply", 9 * MIB)
    with pytest.raises(MemoryBusy):
        late.claim("reply", 9 * MIB)
    stroke.claim("cells", MIB)
    assert memory.reserve("main", 0) == (256 - 15 * 9 - 1) * MIB


async def test_a_wait_for_memory_ends(monkeypatch):
    first, second = loans(Memory(10 * MIB), 2)
    first.claim("cells", 9 * MIB)
    monkeypatch.setattr(memory_module, "_LONGEST_WAIT_SECONDS", 0)
    with pytest.raises(LifeError, match="try again soon"):
        await asyncio.wait_for(second.wait_for(2 * MIB, CancelToken(), is_read=True), PATIENCE)


def test_a_huge_run_is_refused_before_it_is_allocated():
    [loan] = loans(Memory(256 * MIB), 1)
    tracemalloc.start()
    with pytest.raises(LifeError, match="memory limit"):
        loan.run(lambda: read_pattern(HUGE_RUN))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16_000_000  # not a byte for each of its cells


def test_a_preview_has_its_own_limit(wire):
    refusal = wire().ask("inspect", text=HUGE_RUN)
    assert refusal["message"] == "16,000,000 cells are over the limit of 262,144 cells in a preview"


def test_unread_exports_make_the_next_wait_but_not_the_game(start_daemon, wire):
    daemon = start_daemon("--max-memory-mib", 108, "--rows", 4000, "--cols", 4000)
    with bare_websocket(daemon.url) as slow:
        slow.sendall(masked(b'{"cmd":"export","format":"lab"}'))
        received = b""
        while b'"text"' not in received:
            received += slow.recv(1000)
        waiting, player = wire(daemon.url), wire(daemon.url)
        waiting.send(id=1, cmd="export", format="lab")
        assert player.ask("set", cells=[[0, 0]])["population"] == 1
        assert player.ask("export", format="lab", rows=1, cols=2)["text"] == "0\nX.\n"
    assert waiting.receive()["result"]["text"].startswith("0\nX.")  # so it was made afterwards


def test_macrocell_files_keep_to_the_planes_limit(start_daemon, wire, game):
    game.new(rows=2048, cols=2048)
    game.random(0.02)
    client = wire(start_daemon("--max-plane-mib", 1, "--rows", 2048, "--cols", 2048).url)
    client.ask("random", density=0.02)
    for refusal in (
        client.ask("export", format="macrocell"),
        client.ask("load", text=game.export("macrocell").text),
    ):
        assert "plane memory limit of 1 MiB" in refusal["message"]
